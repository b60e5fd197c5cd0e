"""The `treeschool` command. Each command imports its own work, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeschool_grader.errors import GraderError, UsageError

if TYPE_CHECKING:
    from treeschool_grader.course import Course

app = typer.Typer(
    help="Labs on tree models, and their autograder. LAB is 1, 01 or 01_entropy.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

CourseOption = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course folder.")]
HERE = Path()


def _course(folder: Path) -> "Course":
    from treeschool_grader.course import Course

    return Course.at(folder)


@app.command()
def build(
    labs: Annotated[list[str] | None, typer.Argument(metavar="[LAB]...")] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail if stale.")] = False,
    run: Annotated[bool, typer.Option("--run", help="Also store the solutions' outputs.")] = False,
    folder: CourseOption = HERE,
) -> None:
    """Regenerate notebooks/ and the public checks from solutions/."""
    from treeschool_grader.building.build import build, store_outputs

    course = _course(folder)
    if check and run:
        raise UsageError("--check writes nothing, so it cannot go with --run.")
    names = [course.lab_named(lab) for lab in labs] if labs else course.labs()
    stale = build(course, names, write=not check)
    for path in stale:
        typer.echo(f"{'stale' if check else 'wrote'}: {path.resolve().relative_to(course.root)}")
    if check and stale:
        raise GraderError("Run `treeschool build` to bring these up to date.")
    for lab in names if run else ():
        store_outputs(course, lab)
        typer.echo(f"ran: {lab}")


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    try:
        app()
    except (UsageError, GraderError, OSError) as error:
        typer.echo(f"treeschool: {error}", err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)
