"""Grades out: as a plain CSV, or in the instructor's own Canvas or Moodle sheet."""

from treeschool_grader.export.command import export

__all__ = ["export"]
