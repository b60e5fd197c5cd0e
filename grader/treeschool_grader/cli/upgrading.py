"""Commands that carry a course on to newer labs, or to a new term."""

from pathlib import Path
from typing import Annotated

import typer

from treeschool_grader.cli.common import HERE, CourseOption, app, course_at, labs_named
from treeschool_grader.errors import UsageError


@app.command()
def upgrade(
    labs: Annotated[list[str] | None, typer.Argument(metavar="[LAB]...")] = None,
    check: Annotated[bool, typer.Option("--check", help="Only show what would change.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the version before.")] = False,
    folder: CourseOption = HERE,
) -> None:
    """Bring the installed labs into this course, and keep your edits."""
    from treeschool_grader.authoring import upgrade
    from treeschool_grader.authoring.creation import installed_course

    course, packaged = course_at(folder), installed_course()
    if course.root == packaged.root.resolve():
        raise UsageError("These are the installed labs themselves. Run this in a course folder.")
    if undo:
        if check or not labs:
            raise UsageError("--undo needs the labs to take back, and cannot go with --check.")
        typer.echo("\n".join(upgrade.undo(course, labs_named(course, labs))))
        return
    asked = labs_named(packaged, labs) if labs else []
    done = upgrade.upgrade(course, packaged, asked, write=not check)
    typer.echo("\n".join(done.lines) or "The labs are up to date.")
    if done.unbuilt:
        causes = "".join(f"\n  {lab}: {cause}" for lab, cause in done.unbuilt.items())
        raise UsageError(
            "These were merged, but do not build, so notebooks/ still has their old version. Mend "
            f"them in solutions/ and run `treeschool build`, or go back with --undo.{causes}"
        )


@app.command("next-term")
def next_term(
    destination: Annotated[Path, typer.Argument(metavar="DIR")], folder: CourseOption = HERE
) -> None:
    """Start a new course from this one's labs and settings, with a new secret and no students."""
    from treeschool_grader.authoring.next_term import next_term

    course = next_term(course_at(folder), destination)
    typer.echo(f"{course.root} is a course of {len(course.labs())} labs, with no students.")
    typer.echo(
        "Set its due dates in course.toml. To get newer labs, run `treeschool upgrade` there."
    )
