"""A course: its folder, settings, deadlines, gradebook, and where each student stands."""

from treeschool_grader.course.folder import Course

__all__ = ["Course"]
