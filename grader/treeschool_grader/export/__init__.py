"""Grades out: as a plain CSV, or as a learning platform's sheet and zip of feedback."""

from treeschool_grader.export.command import export

__all__ = ["export"]
