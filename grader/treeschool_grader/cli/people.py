"""Commands that change who is who, and when they handed in."""

from pathlib import Path
from typing import Annotated

import typer

from treeschool_grader.cli.common import (
    HERE,
    CourseOption,
    UndoOption,
    app,
    course_at,
    labs_named,
    say,
)
from treeschool_grader.errors import UsageError

FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]


@app.command()
def teams(
    file: FileArgument,
    labs: Annotated[str, typer.Option(metavar="LAB,...", help="The labs done in teams, or all.")],
    folder: CourseOption = HERE,
) -> None:
    """Take in a sheet with the columns student and team."""
    from treeschool_grader.commands.lists import take_teams

    course = course_at(folder)
    names = course.labs() if labs.lower() == "all" else labs_named(course, [labs])
    say(take_teams(course, file, names))


@app.command()
def dates(
    file: FileArgument,
    lab: Annotated[
        str | None, typer.Option("--lab", metavar="LAB", help="For rows that name no lab.")
    ] = None,
    folder: CourseOption = HERE,
) -> None:
    """Take in a sheet of submission times and extensions.

    Its columns are student, lab, and handed in, until or days.
    """
    from treeschool_grader.commands.lists import take_dates

    course = course_at(folder)
    say(take_dates(course, file, course.lab_named(lab) if lab else None))


@app.command()
def join(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[KEPT OTHER]")] = None,
    listed: Annotated[
        bool, typer.Option("--listed", help="Join all ids that a roster shows to be one student's.")
    ] = False,
    undo: UndoOption = False,
    folder: CourseOption = HERE,
) -> None:
    """Make two ids one student, who goes by the first."""
    from treeschool_grader.commands import membership

    if len(ids or ()) != (0 if listed else 2) or (listed and undo):
        raise UsageError("Name two ids, the one to keep first; or give --listed alone.")
    course, pair = course_at(folder), (ids[0], ids[1]) if ids else None
    say(membership.part(course, *pair) if pair and undo else membership.join(course, pair))


@app.command()
def remove(
    students: Annotated[list[str], typer.Argument(metavar="STUDENT...")],
    undo: UndoOption = False,
    folder: CourseOption = HERE,
) -> None:
    """Leave a student out of reports and exports. Their files and marks stay."""
    from treeschool_grader.commands import membership

    say(membership.remove(course_at(folder), students, undo))
