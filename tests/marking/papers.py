"""Notebooks with written answers, and a class of them that is marked without being graded."""

import base64
import csv
import io
import json

from PIL import Image

from support import FIRST, hand_in, sitting
from term import stand_in
from treeschool_grader.commands import grade as run
from treeschool_grader.course.gradebook.cells import grading_metadata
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


def sheet(path, *rows, header=("student", "question", "points", "comment")):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def marked_class(course, answers):
    """Grade a class with these written answers and right code, by the stand-in for the judge."""
    right = dict.fromkeys(sitting().lab.exercises, 1)
    submit(course, **{s: stand_in.notebook(right, {"written": a}) for s, a in answers.items()})
    with stand_in.stand_in_judge():
        run.grade(course, FIRST)
    return course
