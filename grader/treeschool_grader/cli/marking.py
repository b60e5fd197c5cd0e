"""Commands for marking written answers."""

from pathlib import Path
from typing import Annotated

import typer

from treeschool_grader.cli.common import HERE, CourseOption, LabArgument, app, course_at, say
from treeschool_grader.errors import UsageError


@app.command()
def mark(
    lab: LabArgument,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...")] = None,
    markers: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="Share the answers among these people.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a page for each marker here.")
    ] = None,
    take: Annotated[
        bool, typer.Option("--take", help="Take in the marks in each FILE, a sheet.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="With --take: overrule marks given before.")
    ] = False,
    folder: CourseOption = HERE,
) -> None:
    """Make pages for marking written answers, or take the marks in."""
    course = course_at(folder)
    name = course.lab_named(lab)
    if take and files and out is None and markers is None:
        from treeschool_grader.marking.take import take_marks

        say(take_marks(course, name, files, replace=replace))
    elif out is not None and not (take or files or replace):
        from treeschool_grader.marking.pages import write_pages

        names = [each.strip() for each in (markers or "").split(",") if each.strip()]
        say(write_pages(course, name, names or ["marker"], out), moves=False)
    else:
        raise UsageError(
            "Use `mark LAB [--markers A,B,C] --out DIR` to make the pages, "
            "or `mark LAB --take FILE... [--replace]` to take the marks in."
        )
