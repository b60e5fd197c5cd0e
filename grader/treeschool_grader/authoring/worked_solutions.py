"""A lab's worked solutions, in the form that `treeschool.reveal` reads."""

from __future__ import annotations

import json
import re
import textwrap

from treeschool.notebook.roles import WORKED
from treeschool.worked_solutions import QUESTION
from treeschool_grader.course.course_lab import CourseLab

_STEP = re.compile(r"(?m)^\d\. ")


def worked_solutions(lab: CourseLab) -> str:
    """Return JSON that has, for each exercise and question, its steps as (title, Markdown)."""
    reasoning = {
        found[1]: _STEP.split(cell.source)[1:]
        for cell in lab.cells
        if cell.kind == "markdown" and (found := WORKED.match(cell.source))
    }
    steps = {
        name: [
            *(("", textwrap.dedent(f"   {step}").strip()) for step in reasoning.get(name, [])),
            ("the whole answer", f"```python\n{code}\n```"),
        ]
        for name, code in lab.exercises.items()
    }
    for name, question in lab.questions.items():
        rubric = "\n".join(f"- {item.text} ({item.points:g})" for item in question.rubric())
        steps[QUESTION if name == "written" else name] = [
            *[("what earns points", rubric)] * bool(rubric),
            ("a model answer", question.model_answer),
        ]
    return json.dumps(steps, indent=1)
