"""The commands that give the grades out."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from treeschool_grader.cli.common import (
    HERE,
    CourseOption,
    OutOption,
    app,
    course_at,
    labs_named,
    say,
)


class Platform(StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"


@app.command()
def export(
    labs: Annotated[list[str], typer.Argument(metavar="LAB...")],
    to: Annotated[Platform, typer.Option(case_sensitive=False, help="The kind of sheet.")],
    out: OutOption,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own export, to be filled in.")
    ] = None,
    feedback: Annotated[
        Path | None, typer.Option(metavar="ZIP", help="Also write the platform's zip of feedback.")
    ] = None,
    provisional: Annotated[
        bool, typer.Option("--provisional", help="Also give the grades that wait, as they stand.")
    ] = False,
    folder: CourseOption = HERE,
) -> None:
    """Write the settled grades as a CSV, or into your platform's sheet. LAB may be all."""
    from treeschool_grader.commands.export import export

    course = course_at(folder)
    names = ["all"] if [lab.lower() for lab in labs] == ["all"] else labs_named(course, labs)
    say(export(course, names, to.value, sheet, out, feedback, provisional), moves=False)


@app.command()
def term(folder: CourseOption = HERE) -> None:
    """Write one page of students by labs, with their final grades."""
    from treeschool_grader.commands.export import term

    say(term(course_at(folder)), moves=False)
