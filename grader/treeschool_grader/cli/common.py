"""What the commands share: the application, their usual options, and warnings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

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
OutOption = Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")]
LabArgument = Annotated[str, typer.Argument(metavar="LAB")]
HERE = Path()


def course_at(folder: Path) -> "Course":
    from treeschool_grader.course import Course

    return Course.at(folder)


def labs_to_learn(folder: Path) -> "Course":
    """Return the course, or the installed labs: a learner on their own needs no course folder."""
    from treeschool_grader.authoring.creation import installed_course

    is_alone = folder == HERE and not (folder / "course.toml").exists()
    return installed_course() if is_alone else course_at(folder)


def labs_named(course: "Course", words: list[str]) -> list[str]:
    names = [name for word in words for name in word.replace(",", " ").split()] or [""]
    return list(dict.fromkeys(map(course.lab_named, names)))


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)
