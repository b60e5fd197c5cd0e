"""Taking students' work in, from loose files, folders and learning platforms' downloads."""

from treeschool_grader.intake.submitted import Submission, submissions_of
from treeschool_grader.intake.taking import Intake, take_in

__all__ = ["Intake", "Submission", "submissions_of", "take_in"]
