"""Running a student's code in a confined process. This file imports nothing."""
