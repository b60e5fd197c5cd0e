"""nbgrader's gradebook.db, written with SQLite alone.

Importing nbgrader's own API takes 3 s, and it commits once for each grade. Tests hold the two to
the same schema and the same rows. The SQL needs no more than SQLite 3.31, since Python on Linux
uses the system's.
"""

from treeschool_grader.course.gradebook.book import CellRow, Edit, Gradebook, Submission

__all__ = ["CellRow", "Edit", "Gradebook", "Submission"]
