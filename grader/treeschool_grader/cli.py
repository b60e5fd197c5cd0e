"""The `treeschool` command. Each command imports its own work, so that `--help` is quick."""

import io
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeschool_grader.errors import GraderError, UsageError

if TYPE_CHECKING:
    from treeschool_grader.course import Course
    from treeschool_grader.grading.summary import Summary

app = typer.Typer(
    help="Labs on tree models, and their autograder. LAB is 1, 01 or 01_entropy.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

CourseOption = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course folder.")]
OutOption = Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")]
LabArgument = Annotated[str, typer.Argument(metavar="LAB")]
HERE = Path()


def _course(folder: Path) -> "Course":
    from treeschool_grader.course import Course

    return Course.at(folder)


def _labs(course: "Course", words: list[str]) -> list[str]:
    names = [name for word in words for name in word.replace(",", " ").split()] or [""]
    return list(dict.fromkeys(map(course.lab_named, names)))


@app.command("lab")
def open_lab(
    lab: Annotated[str | None, typer.Argument(metavar="[LAB]")] = None,
    folder: CourseOption = HERE,
) -> None:
    """Open JupyterLab on your own copy of the labs, in work/."""
    import subprocess

    from treeschool_grader.course.creation import installed_course, own_copy

    # A learner on their own needs no course folder.
    alone = folder == HERE and not (folder / "course.toml").exists()
    course = installed_course() if alone else _course(folder)
    name = course.lab_named(lab or course.labs()[0])
    work = folder.resolve() / "work"
    own_copy(course, work)
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={work}"]
    command.append(f"--LabApp.default_url=/lab/tree/{name}/{name}.ipynb")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    typer.echo(f"Your work is kept in {work}. To stop JupyterLab, press Ctrl-C twice.")
    with subprocess.Popen(command, cwd=work) as server:
        while server.returncode is None:
            try:
                server.wait()
            except KeyboardInterrupt:
                continue  # JupyterLab gets it too, and asks whether to stop.
    raise typer.Exit(server.returncode)


@app.command()
def demo() -> None:
    """Grade a made-up class, in a temporary folder of its own."""
    import tempfile

    from treeschool_grader.course.creation import init
    from treeschool_grader.grading.run import grade
    from treeschool_grader.made_up import demo_class

    course = init(Path(tempfile.mkdtemp(prefix="treeschool-demo-")))
    demo_class(course, course.root / "download")
    _show(grade(course, "01_entropy", [course.root / "download"]), as_json=False)


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a course folder, or add to one what it lacks."""
    from treeschool_grader.course import creation

    course = creation.init(folder)
    typer.echo(f"{course.root} is a course of {len(course.labs())} labs.")
    typer.echo("Set its time zone and due dates in course.toml.")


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

    course = _course(folder)
    name = course.lab_named(lab)
    done = run.grade(
        course, name, paths or [], roster=roster, force=force, jobs=jobs, scheduler=scheduler
    )
    _show(done, as_json)


def _show(run: "Summary", as_json: bool) -> None:
    import json

    from treeschool_grader.reports.table import table

    _warn(run.warnings)
    typer.echo(json.dumps(run.as_json(), indent=1) if as_json else table(run))
    if run.faults:
        causes = "".join(f"\n  {student}: {cause}" for student, cause in run.faults.items())
        raise GraderError(f"The grader failed on these, and left their points alone:{causes}")


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)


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

    course = _course(folder)
    _warn(export(course, _labs(course, labs), to.value, sheet, out))
    typer.echo(f"Wrote {out}")


@app.command()
def release(
    destination: Annotated[Path, typer.Argument(metavar="DIR")],
    labs: Annotated[str, typer.Option(metavar="LAB,...", help="The labs to hand out.")],
    folder: CourseOption = HERE,
) -> None:
    """Make the students' package: these labs and the toolkit, and no hidden test."""
    from treeschool_grader.release.handout import release

    course = _course(folder)
    revealed, warnings = release(course, _labs(course, [labs]), destination)
    typer.echo("\n".join([*revealed, f"Wrote {destination}"]))
    _warn(warnings)


@app.command()
def gradescope(lab: LabArgument, out: OutOption, folder: CourseOption = HERE) -> None:
    """Make a Gradescope autograder zip. It holds the answers: keep it from students."""
    from treeschool_grader.release.gradescope import write_autograder

    course = _course(folder)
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

    course = _course(folder)
    if check and run:
        raise UsageError("--check writes nothing, so it cannot go with --run.")
    names = _labs(course, labs) if labs else course.labs()
    stale = build(course, names, write=not check)
    for path in stale:
        typer.echo(f"{'stale' if check else 'wrote'}: {path.resolve().relative_to(course.root)}")
    if check and stale:
        raise GraderError("Run `treeschool build` to bring these up to date.")
    for lab in names if run else ():
        store_outputs(course, lab)
        typer.echo(f"ran: {lab}")


def main() -> None:
    # The work is spread by process, so NumPy's own threads would only compete.
    if "lab" not in sys.argv[1:2]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except (UsageError, GraderError, OSError) as error:
        typer.echo(f"treeschool: {error}", err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)
