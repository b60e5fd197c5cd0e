"""`reveal`: worked solutions, read from a file that only `treeschool lab` gives out."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

# Hidden, so that it is not opened by accident.
SOLUTIONS_FILE = Path(".worked-solutions.json")
QUESTION = "question"


def reveal(exercise: Callable[..., Any] | str) -> None:
    """Show an exercise's worked solution, folded so that you open one step at a time.

    `reveal("question")` shows the rubric and the model answer of the question in words.
    """
    from IPython.display import display

    if not SOLUTIONS_FILE.is_file():
        raise LookupError(
            "This copy of the lab has no worked solutions. They come with `treeschool lab`, "
            "and not with a course's handout."
        )
    solutions = json.loads(SOLUTIONS_FILE.read_bytes())
    name = exercise if isinstance(exercise, str) else getattr(exercise, "__name__", "")
    if name not in solutions:
        raise LookupError(f"{name!r} has no solution. Choose from: {', '.join(solutions)}.")
    steps = solutions[name]
    folded = [
        f"<details><summary>Step {number} of {len(steps)}{title and ': '}{title}</summary>"
        f"\n\n{text}\n\n"
        for number, (title, text) in enumerate(steps, start=1)
    ]
    page = "Open one step, then try again before you open the next.\n\n" + "".join(folded)
    plain = "\n\n".join(text for _, text in steps)
    display({"text/markdown": page + "</details>" * len(steps), "text/plain": plain}, raw=True)


def offer(lead_in: str, argument: str) -> str:
    """Return a sentence on how to call `reveal`, or nothing where there are no solutions."""
    code = f"from treeschool import reveal; reveal({argument})"
    return f"{lead_in}, run `{code}` in a new cell." if SOLUTIONS_FILE.is_file() else ""
