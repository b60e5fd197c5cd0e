"""nbgrader's settings for this course. Put your own below the call."""

from pathlib import Path

from treeschool_grader.nbgrader_settings import configure

c = get_config()  # noqa: F821 (nbgrader supplies it)
configure(c, Path(__file__).resolve().parent)
