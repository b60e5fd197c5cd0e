"""Notebooks with written answers, and a class of them that is marked without being graded."""

import base64
import csv
import io
import json
from dataclasses import replace

from PIL import Image

from support import FIRST, hand_in, sitting
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.course.gradebook.cells import grading_metadata
from treeschool_grader.course.settings import load_settings
from treeschool_grader.grading import run
from treeschool_grader.grading.storage import store, stored_results
from treeschool_grader.intake import submissions_of
from treeschool_grader.judge.answer_cells import AnswerCell, WrittenAnswer
from treeschool_grader.nbgrader_settings import TEXT_STUB

RUBRIC = "- 0.5: Names B.\n- 0.5: Gives both gains.\n- 1: Explains the weights."
HOSTILE = [
    "<script>document.title = 'broken'</script>",
    "</script><img src=x onerror=\"document.title = 'broken'\">",
    "<!--<script>",
    "[a link](javascript:document.title='broken')",
    "$\\text{<img src=x onerror=alert(1)>}$",
    "$\\href{javascript:alert(1)}{x}$",
    '![x" onerror="alert(1)](data:text/html;base64,PHNjcmlwdD4=)',
    "<style>body { display: none }</style>",
    "{{ 7 * 7 }}",
]


def png():
    file = io.BytesIO()
    Image.new("RGB", (120, 40), "teal").save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def text(source, **more):
    return {"cell_type": "markdown", "metadata": {}, "source": source, **more}


def code(source, *outputs):
    cell = {"cell_type": "code", "metadata": {}, "source": source, "outputs": list(outputs)}
    return cell | {"execution_count": None}


def paper(written, *below, change=None):
    """A solved notebook, with these cells added below its written answer."""
    notebook = json.loads(sitting().notebook(written=written))
    place = [cell["id"] for cell in notebook["cells"]].index("written")
    notebook["cells"][place + 1 : place + 1] = below
    if change:
        change(notebook["cells"], place)
    return json.dumps(notebook).encode()


def submit(course, **notebooks):
    for student, content in notebooks.items():
        hand_in(course.submitted(student, FIRST), {f"{FIRST}.ipynb": content})


def edit(path, change):
    """Call `change` with a notebook's cells, and the position of its written answer."""
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"], [cell.get("id") for cell in notebook["cells"]].index("written"))
    path.write_text(json.dumps(notebook))


def set_question(course, points=2, rubric=RUBRIC):
    """Give the course's question a rubric of the tests' own, so that the lesson may change."""

    def change(cells, place):
        cells[place]["source"] = f"**Your answer:** The model says $B$.\n\n### Rubric\n{rubric}"
        cells[place]["metadata"]["nbgrader"]["points"] = points

    edit(course.solution(FIRST), change)


def second_question(answer):
    grading = {"nbgrader": grading_metadata("why_log", solution=True, points=3)}
    return [
        text("Why do we take a logarithm?", id="asks_why"),
        text(answer, id="why_log", metadata=grading),
    ]


def add_question(course):
    """Add a question of 3 points, as nbgrader's toolbar and `generate_assignment` would."""
    model = "So that independent questions add up.\n\n### Rubric\n- 3: Says that they add."
    for path, answer in ((course.solution(FIRST), model), (course.notebook(FIRST), TEXT_STUB)):
        edit(
            path,
            lambda c, n, answer=answer: c.__setitem__(slice(n + 1, n + 1), second_question(answer)),
        )


def marks(course):
    with Gradebook(course) as book:
        return book.marks(FIRST)


def sheet(path, *rows, header=("student", "question", "points", "comment")):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def marked_class(course, answers):
    """Grade one student, and store a copy of that result for each of these written answers."""
    lab, (first, *others) = load_lab(course, FIRST), answers
    submit(course, **{first: paper(answers[first])})
    run.grade(course, FIRST)
    model = stored_results(course, FIRST)[first]
    cells = [{"cell_type": "code", "metadata": {}, "source": "def compute_entropy(y): ..."}]
    submit(course, **{s: json.dumps({"cells": [*cells, text(answers[s])]}) for s in others})
    batch = []
    for each in submissions_of(course, FIRST, load_settings(course)):
        written = {"written": WrittenAnswer([AnswerCell("markdown", answers[each.student])])}
        graded = model.graded | {"submission": each.digest}
        batch.append((each, replace(model, written_answers=written, graded=graded), None))
    with Gradebook(course) as book:
        store(course, book, lab, batch)
    return course
