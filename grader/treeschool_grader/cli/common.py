"""What the commands share: the application, their usual options, and warnings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

if TYPE_CHECKING:
    from treeschool_grader.books import Outcome
    from treeschool_grader.course import Course

# `--help` lists the commands by who needs them, in the order of a term.
SECTIONS = {
    "For students": ["lab", "progress"],
    "For instructors, before the term": ["demo", "init", "build", "release", "site", "gradescope"],
    "For each lab": ["grade", "mark", "export"],
    "For exams": ["exam", "viva", "problems"],
    "When something comes up": [
        "dates",
        "teams",
        "join",
        "remove",
        "why",
        "adjust",
        "waive",
        "undo",
    ],
    "Over the term, and after it": ["term", "upgrade", "next-term"],
}


class Sections(TyperGroup):
    """The list of commands, under the headings of `SECTIONS`."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in SECTIONS.items():
            with formatter.section(heading):
                summaries = (self.commands[name].get_short_help_str(limit=200) for name in names)
                formatter.write_dl(
                    [(n.ljust(width), s) for n, s in zip(names, summaries, strict=True)]
                )


app = typer.Typer(
    cls=Sections,
    help="Labs on tree models, and their autograder. LAB is 1, 01 or 01_entropy.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

CourseOption = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course folder.")]
OutOption = Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")]
LabArgument = Annotated[str, typer.Argument(metavar="LAB")]
StudentArgument = Annotated[str, typer.Argument(metavar="STUDENT")]
UndoOption = Annotated[bool, typer.Option("--undo", help="Take it back.")]
HERE = Path()


def course_at(folder: Path) -> "Course":
    from treeschool_grader.course import Course

    return Course.at(folder)


def labs_to_learn(folder: Path) -> tuple["Course", Path]:
    """Return the labs and the learner's `work/`. A learner on their own needs no course folder."""
    from treeschool_grader.authoring.creation import installed_course
    from treeschool_grader.learner.place import learners_folder

    home = learners_folder(installed_course()) if folder == HERE else folder
    is_alone = folder == HERE and not (home / "course.toml").exists()
    return installed_course() if is_alone else course_at(home), home.resolve() / "work"


def labs_named(course: "Course", words: list[str]) -> list[str]:
    names = [name for word in words for name in word.replace(",", " ").split()] or [""]
    return list(dict.fromkeys(map(course.lab_named, names)))


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)


def say(outcome: "Outcome", moves: bool = True) -> None:
    """Print what a command did, with the grades that it moved, and then its warnings."""
    from treeschool_grader.books.publishing import move_lines

    typer.echo("\n".join([*outcome.lines, *(move_lines(outcome.moves) if moves else ())]))
    warn(outcome.warnings)
