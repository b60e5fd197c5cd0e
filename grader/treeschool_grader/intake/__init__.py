"""Importing students' work from loose files, folders and learning platforms' downloads."""

from treeschool_grader.intake.download import Intake, take_in
from treeschool_grader.intake.submission import Submission
from treeschool_grader.intake.submitted import submissions_of

__all__ = ["Intake", "Submission", "submissions_of", "take_in"]
