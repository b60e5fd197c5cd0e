"""The commands that grade a class."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeschool_grader.cli.common import HERE, CourseOption, LabArgument, app, course_at, warn
from treeschool_grader.errors import GraderError

if TYPE_CHECKING:
    from treeschool_grader.commands.summary import Summary


@app.command()
def demo() -> None:
    """Grade a made-up class, in a temporary folder of its own."""
    import tempfile

    from treeschool_grader.authoring.creation import init
    from treeschool_grader.commands.grade import grade
    from treeschool_grader.made_up import demo_class

    course = init(Path(tempfile.mkdtemp(prefix="treeschool-demo-")))
    demo_class(course, course.root / "download")
    done = grade(course, "01_entropy", [course.root / "download"])
    _show(done, as_json=False)


@app.command()
def grade(
    lab: LabArgument,
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...")] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A platform's grade sheet, or a plain list.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work again.")] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes; one a core by default.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    folder: CourseOption = HERE,
) -> None:
    """Grade notebooks, folders or zips; with no PATH, what is in submitted/."""
    from treeschool_grader.commands.grade import grade

    course = course_at(folder)
    name = course.lab_named(lab)
    done = grade(
        course, name, paths or [], roster=roster, force=force, jobs=jobs, scheduler=scheduler
    )
    _show(done, as_json)


def _show(run: "Summary", as_json: bool) -> None:
    import json

    warn(run.outcome.warnings)
    typer.echo(json.dumps(run.as_json(), indent=1) if as_json else run.table())
    if run.faults:
        causes = "".join(f"\n  {student}: {cause}" for student, cause in run.faults.items())
        raise GraderError(f"The grader failed on these, and left their points alone:{causes}")
