"""The command that makes the website."""

from pathlib import Path
from typing import Annotated

import typer

from treeschool_grader.cli.common import HERE, CourseOption, app, course_at, labs_named, warn
from treeschool_grader.errors import UsageError

_Labs = Annotated[list[str] | None, typer.Option(metavar="1,2", help="Only these labs.")]


@app.command()
def site(
    out: Annotated[Path, typer.Argument(metavar="DIR")],
    labs: _Labs = None,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Post the worked solutions of all these labs.")
    ] = False,
    solutions_of: Annotated[
        list[str] | None, typer.Option(metavar="1,2", help="Post only these labs' solutions.")
    ] = None,
    learner: Annotated[
        bool, typer.Option("--learner", help="Treeschool's own labs and answers, with no course.")
    ] = False,
    is_opened: Annotated[bool, typer.Option("--open", help="Then show it in a browser.")] = False,
    folder: CourseOption = HERE,
) -> None:
    """Make the course a static website, with exercises that run in the page, and slides."""
    from treeschool_grader.authoring.creation import installed_course

    if learner and folder != HERE:
        raise UsageError("--learner makes Treeschool's own labs, so it cannot go with --course.")
    if not learner and folder == HERE and not (HERE / "course.toml").is_file():
        raise UsageError(
            "This is not a course folder. Name one with --course, or add --learner for "
            "Treeschool's own labs with their answers."
        )
    course = installed_course() if learner else course_at(folder)
    names = sorted(labs_named(course, labs)) if labs else course.labs()
    solved = set(labs_named(course, solutions_of) if solutions_of else ())
    solved.update(names if solutions else ())
    if not names:
        raise UsageError("This course has no labs in solutions/.")
    try:
        from treeschool_grader.site import website
        from treeschool_grader.site.folder import show
    except ModuleNotFoundError as error:
        raise UsageError(
            f"The website needs an extra that is not installed ({error}). In the clone, run "
            '`pip install ".[site]"`, or `python start.py setup`.'
        ) from None

    if learner:
        warn(website.write_learners_edition(names, out, typer.echo))
    else:
        warn(website.write_courses_edition(course, names, sorted(solved), out, typer.echo))
    answers = "every answer" if learner else f"the answers of {', '.join(sorted(solved))}"
    typer.echo(
        f"Wrote {out / 'index.html'}, with {answers if learner or solved else 'no answers'}."
    )
    if is_opened:
        show(out, typer.echo)
