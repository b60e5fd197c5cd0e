"""A course as it is stored: its folder, labs, settings, record of events and gradebook."""

from treeschool_grader.course.folder import Course

__all__ = ["Course"]
