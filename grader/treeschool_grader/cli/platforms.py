"""Commands that give grades back to a learning platform."""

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
    warn,
)


class Platform(StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"


@app.command()
def export(
    labs: Annotated[list[str], typer.Argument(metavar="LAB...")],
    to: Annotated[Platform, typer.Option(case_sensitive=False, help="The kind of sheet.")],
    out: OutOption,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own export, to be filled in.")
    ] = None,
    folder: CourseOption = HERE,
) -> None:
    """Write the grades as a CSV, or into your Canvas or Moodle sheet."""
    from treeschool_grader.export import export

    course = course_at(folder)
    warn(export(course, labs_named(course, labs), to.value, sheet, out))
    typer.echo(f"Wrote {out}")
