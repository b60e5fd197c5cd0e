"""Commands that grade a class."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeschool_grader.cli.common import HERE, CourseOption, LabArgument, app, course_at, warn
from treeschool_grader.errors import GraderError

if TYPE_CHECKING:
    from treeschool_grader.grading.summary import Summary


@app.command()
def demo() -> None:
    """Grade a made-up class, in a temporary folder of its own."""
    import tempfile

    from treeschool_grader.authoring.creation import init
    from treeschool_grader.grading.run import grade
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
        Path | None, typer.Option(metavar="FILE", help="A Canvas or Moodle sheet, or a plain list.")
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
    from treeschool_grader.grading import run

    course = course_at(folder)
    name = course.lab_named(lab)
    done = run.grade(
        course, name, paths or [], roster=roster, force=force, jobs=jobs, scheduler=scheduler
    )
    _show(done, as_json)


def _show(run: "Summary", as_json: bool) -> None:
    import json

    from treeschool_grader.reports.table import table

    warn(run.warnings)
    typer.echo(json.dumps(run.as_json(), indent=1) if as_json else table(run))
    if run.faults:
        causes = "".join(f"\n  {student}: {cause}" for student, cause in run.faults.items())
        raise GraderError(f"The grader failed on these, and left their points alone:{causes}")


@app.command()
def why(
    lab: LabArgument,
    student: Annotated[str, typer.Argument(metavar="STUDENT")],
    exercise: Annotated[str | None, typer.Argument(metavar="[EXERCISE]")] = None,
    folder: CourseOption = HERE,
) -> None:
    """Show why a student lost points, with each failing case as code that runs."""
    from treeschool_grader.grading.why import why

    course = course_at(folder)
    script, warnings = why(course, course.lab_named(lab), student, exercise)
    warn(warnings)
    typer.echo(script)


@app.command()
def waive(
    lab: LabArgument,
    exercise: Annotated[str, typer.Argument(metavar="EXERCISE")],
    undo: Annotated[bool, typer.Option("--undo", help="Let it count again.")] = False,
    folder: CourseOption = HERE,
) -> None:
    """Give everyone an exercise's full points, and grade the lab again."""
    from treeschool_grader.course.course_lab import load_lab
    from treeschool_grader.course.waivers import set_waived
    from treeschool_grader.grading import run
    from treeschool_grader.grading.why import lab_exercise
    from treeschool_grader.intake.submitted import students_with_work

    course = course_at(folder)
    name = course.lab_named(lab)
    exercise = lab_exercise(load_lab(course, name), exercise)
    with course.lock():
        set_waived(course, name, exercise, not undo)
    if students_with_work(course, name):
        _show(run.grade(course, name), as_json=False)
    typer.echo(f"{exercise} {'counts again' if undo else 'is waived'}.")


@app.command()
def term(folder: CourseOption = HERE) -> None:
    """Write one page of students by labs, with final grades and who is falling behind."""
    from treeschool_grader.reports.term_page import write_term_page

    path, rows, warnings = write_term_page(course_at(folder))
    warn(warnings)
    typer.echo(f"Falling behind: {sum(row.is_behind for row in rows)} of {len(rows)}.")
    typer.echo(f"Wrote {path}")
