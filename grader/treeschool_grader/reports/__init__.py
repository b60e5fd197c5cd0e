"""What people read after grading: the table, feedback pages and the class report."""
