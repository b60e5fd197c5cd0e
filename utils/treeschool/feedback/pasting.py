"""What a student is told about their own answers from earlier labs, which they paste in."""

from __future__ import annotations

from treeschool.feedback.wording import Feedback
from treeschool.notebook.lab import Lab

GRADER_USES_OURS = "The grader uses our version, so a mistake in yours costs no points in this lab."


def with_pasting_advice(lab: Lab, feedback: Feedback, cause: str = "") -> Feedback:
    """Reword feedback on a pasted function, or on an exercise whose `cause` of failure is one."""
    name = feedback.name
    if feedback.state == "held_up" and cause in lab.pasted:
        feedback.remark = f"It calls `{cause}`. {where_to_paste(lab, cause)} {GRADER_USES_OURS}"
    elif name in lab.pasted and feedback.state == "not_attempted":
        feedback.remark = (
            f"Paste your own `{name}` from {lab.pasted[name]} into its cell, and run that cell. "
            + GRADER_USES_OURS
        )
    elif name in lab.pasted and feedback.state != "passed":
        advice = f"This is your own function from {lab.pasted[name]}. Other cells here need it."
        feedback.remark = " ".join(filter(None, [feedback.remark, advice, GRADER_USES_OURS]))
    return feedback


def where_to_paste(lab: Lab, name: str) -> str:
    """Return a sentence on where a pasted function belongs, or nothing for any other name."""
    if name not in lab.pasted:
        return ""
    return (
        f"Paste your own `{name}` from {lab.pasted[name]} into its cell above, and run that cell "
        "until its check passes."
    )
