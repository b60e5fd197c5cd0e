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
    show_answers: Annotated[
        str | None,
        typer.Option(
            metavar="LAB,...",
            help="Labs whose answers given cells may show, such as those that your course skips.",
        ),
    ] = None,
    folder: CourseOption = HERE,
) -> None:
    """Make the students' package: these labs and the toolkit, and no hidden test."""
    from treeschool_grader.release.handout import release

    course = course_at(folder)
    lines, warnings = release(
        course,
        labs_named(course, [labs]),
        destination,
        colab=colab,
        solutions=solutions,
        show_answers=labs_named(course, [show_answers]) if show_answers else (),
    )
    typer.echo("\n".join([*lines, f"Wrote {destination}"]))
    warn(warnings)


@app.command()
def gradescope(
    lab: LabArgument,
    out: OutOption,
    memory: Annotated[
        int, typer.Option(metavar="MB", help="The memory of the assignment's container.")
    ] = 768,
    folder: CourseOption = HERE,
) -> None:
    """Make a Gradescope autograder zip. It holds the answers: keep it from students."""
    from treeschool_grader.release.gradescope import write_autograder

    course = course_at(folder)
    advice = write_autograder(course, course.lab_named(lab), out, memory)
    typer.echo(f"Wrote {out}\n{advice}")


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
    for line in _summary(course.root, stale, "stale" if check else "updated"):
        typer.echo(line)
    if check and stale:
        raise GraderError("Run `treeschool build` to bring these up to date.")
    for lab in names if run else ():
        store_outputs(course, lab)
        typer.echo(f"ran: {lab}")
    for note in () if check else notes:
        typer.echo(f"Note: {note}")


def _summary(root: Path, paths: list[Path], verb: str) -> list[str]:
    """Return a line for each lab that these files belong to, or one line if there are none."""
    by_lab: dict[str, list[Path]] = {}
    for path in (each.resolve().relative_to(root) for each in paths):
        lab = path.parent.name if path.parts[0] == "utils" else path.parts[1]
        by_lab.setdefault(lab, []).append(path)
    lines = []
    for lab, files in by_lab.items():
        named = [path.as_posix() for path in files if path.suffix == ".ipynb"]
        if n_others := len(files) - len(named):
            named.append(f"{n_others} file{'s' if n_others > 1 else ''} of checks or data")
        lines.append(f"{verb}: {lab} ({', '.join(named)})")
    return lines or ["The labs are up to date."]
