"""Commands that change who is who, and when they handed in."""

from pathlib import Path
from typing import Annotated

import typer

from treeschool_grader.cli.common import HERE, CourseOption, app, course_at, labs_named, warn
from treeschool_grader.errors import UsageError

FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]
UndoOption = Annotated[bool, typer.Option("--undo", help="Take it back.")]


@app.command()
def teams(
    file: FileArgument,
    labs: Annotated[str, typer.Option(metavar="LAB,...", help="The labs done in teams, or all.")],
    folder: CourseOption = HERE,
) -> None:
    """Take in teams from a sheet with the columns student and team."""
    from treeschool_grader.intake.lists import take_teams

    course = course_at(folder)
    names = course.labs() if labs.lower() == "all" else labs_named(course, [labs])
    found = take_teams(course, file, names)
    lines = [f"{team}: {', '.join(sorted(found[team]))}" for team in sorted(found)]
    typer.echo("\n".join(lines) or "There are no teams now.")


@app.command()
def dates(
    file: FileArgument,
    lab: Annotated[
        str | None, typer.Option("--lab", metavar="LAB", help="For rows that name no lab.")
    ] = None,
    folder: CourseOption = HERE,
) -> None:
    """Take in a sheet with the columns student, lab, and handed in, until or days."""
    from treeschool_grader.intake.lists import take_dates

    course = course_at(folder)
    lines, warnings = take_dates(course, file, course.lab_named(lab) if lab else None)
    warn(warnings)
    typer.echo("\n".join(sorted(lines)))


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
    from treeschool_grader.intake import membership

    if len(ids or ()) != (0 if listed else 2) or (listed and undo):
        raise UsageError("Name two ids, the one to keep first; or give --listed alone.")
    course, pair = course_at(folder), (ids[0], ids[1]) if ids else None
    if pair and undo:
        typer.echo(membership.part(course, *pair))
        return
    lines, warnings = membership.join(course, pair)
    warn(warnings)
    typer.echo("\n".join(lines))


@app.command()
def remove(
    students: Annotated[list[str], typer.Argument(metavar="STUDENT...")],
    undo: UndoOption = False,
    folder: CourseOption = HERE,
) -> None:
    """Leave a student out of grading, reports and exports. Their files and marks stay."""
    from treeschool_grader.intake import membership

    for label in membership.remove(course_at(folder), students, undo):
        typer.echo(f"{label} is back." if undo else f"Removed {label}. Their files and marks stay.")
