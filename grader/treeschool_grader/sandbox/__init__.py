"""Running a student's code in a process of its own. This file imports nothing."""
