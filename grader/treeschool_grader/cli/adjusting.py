"""The commands that explain a grade, change it, and take a change back."""

from typing import Annotated

import typer

from treeschool_grader.cli.common import (
    HERE,
    CourseOption,
    LabArgument,
    StudentArgument,
    UndoOption,
    app,
    course_at,
    say,
    warn,
)


@app.command()
def why(
    lab: LabArgument,
    student: StudentArgument,
    exercise: Annotated[str | None, typer.Argument(metavar="[EXERCISE]")] = None,
    folder: CourseOption = HERE,
) -> None:
    """Show a student's attempts, and why they lost points."""
    from treeschool_grader.commands.why import why

    course = course_at(folder)
    script, warnings = why(course, course.lab_named(lab), student, exercise)
    warn(warnings)
    typer.echo(script)


@app.command()
def adjust(
    lab: LabArgument,
    student: StudentArgument,
    exercise: Annotated[
        str | None, typer.Option(metavar="NAME", help="The exercise or question to give --points.")
    ] = None,
    points: Annotated[float | None, typer.Option(metavar="N", help="Its points.")] = None,
    extra: Annotated[
        float | None, typer.Option(metavar="N", help="Extra points, in place of any given before.")
    ] = None,
    excuse: Annotated[bool, typer.Option("--excuse", help="The lab does not count.")] = False,
    attempt: Annotated[
        int | None, typer.Option(metavar="K", help="Count this attempt; 1 is the earliest.")
    ] = None,
    why: Annotated[str, typer.Option(metavar="TEXT", help="The reason. The student sees it.")] = "",
    undo: UndoOption = False,
    folder: CourseOption = HERE,
) -> None:
    """Set a student's points, excuse them, or choose an attempt."""
    from treeschool_grader.commands.adjust import adjust

    course = course_at(folder)
    say(
        adjust(
            course,
            course.lab_named(lab),
            student,
            exercise=exercise,
            points=points,
            extra=extra,
            excuse=excuse,
            attempt=attempt,
            why=why,
            undo=undo,
        )
    )


@app.command()
def waive(
    lab: LabArgument,
    exercise: Annotated[str, typer.Argument(metavar="EXERCISE")],
    undo: UndoOption = False,
    folder: CourseOption = HERE,
) -> None:
    """Give everyone an exercise's full points."""
    from treeschool_grader.commands.adjust import waive

    course = course_at(folder)
    say(waive(course, course.lab_named(lab), exercise, undo))


@app.command()
def undo(
    only_list: Annotated[
        bool, typer.Option("--list", help="Only show what can be taken back, the latest first.")
    ] = False,
    folder: CourseOption = HERE,
) -> None:
    """Take back the latest command that changed grades or marks."""
    from treeschool_grader.commands.adjust import undo, undo_list

    if only_list:
        typer.echo("\n".join(undo_list(course_at(folder))))
    else:
        say(undo(course_at(folder)))
