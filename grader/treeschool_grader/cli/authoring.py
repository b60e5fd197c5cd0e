"""Commands that build labs and hand them out."""

from pathlib import Path
from typing import Annotated

import typer

from treeschool_grader.cli.common import (
    HERE,
    CourseOption,
    LabArgument,
    OutOption,
    app,
    course_at,
    labs_named,
    warn,
)
from treeschool_grader.errors import GraderError, UsageError


@app.command()
def release(
    destination: Annotated[Path, typer.Argument(metavar="DIR")],
    labs: Annotated[str, typer.Option(metavar="LAB,...", help="The labs to hand out.")],
    colab: Annotated[
        bool, typer.Option("--colab", help="Write each lab as one notebook that needs no install.")
    ] = False,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Write the solved labs, for after the deadline.")
    ] = False,
    folder: CourseOption = HERE,
) -> None:
    """Make the students' package: these labs and the toolkit, and no hidden test."""
    from treeschool_grader.authoring.lab_history import note_handed_out
    from treeschool_grader.release.handout import release

    course = course_at(folder)
    revealed, warnings = release(
        course, labs_named(course, [labs]), destination, colab=colab, solutions=solutions
    )
    typer.echo("\n".join([*revealed, f"Wrote {destination}"]))
    warn(warnings)
    note_handed_out(course, labs_named(course, [labs]))


@app.command()
def gradescope(lab: LabArgument, out: OutOption, folder: CourseOption = HERE) -> None:
    """Make a Gradescope autograder zip. It holds the answers: keep it from students."""
    from treeschool_grader.release.gradescope import write_autograder

    course = course_at(folder)
    write_autograder(course, course.lab_named(lab), out)
    typer.echo(f"Wrote {out}")


@app.command()
def build(
    labs: Annotated[list[str] | None, typer.Argument(metavar="[LAB]...")] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail if stale.")] = False,
    run: Annotated[bool, typer.Option("--run", help="Also store the solutions' outputs.")] = False,
    folder: CourseOption = HERE,
) -> None:
    """Regenerate notebooks/ and the public checks from solutions/."""
    from treeschool_grader.authoring.build import build, store_outputs

    course = course_at(folder)
    if check and run:
        raise UsageError("--check writes nothing, so it cannot go with --run.")
    names = labs_named(course, labs) if labs else course.labs()
    notes: list[str] = []
    stale = build(course, names, write=not check, tell=notes.append)
    for path in stale:
        done = "stale" if check else "wrote" if path.exists() else "removed"
        typer.echo(f"{done}: {path.resolve().relative_to(course.root)}")
    for note in () if check else notes:
        typer.echo(f"Note: {note}")
    if check and stale:
        raise GraderError("Run `treeschool build` to bring these up to date.")
    for lab in names if run else ():
        store_outputs(course, lab)
        typer.echo(f"ran: {lab}")
