"""Made-up submissions, for the demo, the benchmarks and the tests."""

from __future__ import annotations

import json
import random
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from treeschool.notebook.roles import START
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.declare import Mistake
from treeschool_grader.files import digest, write_whole

_SCRATCH = [
    "print({name}.__doc__)",
    "mine = np.array([1, 0, {number}])\nprint(mine.mean(), np.unique(mine))",
    "import matplotlib.pyplot as plt\nplt.plot(range({number} + 2))\nplt.show()",
    "for i in range(3):\n    print(i, np.log2(i + 1 + {number}))",
    "%time total = np.arange({number}).sum()",
    "{name}()  # what does it need?",
    "try it again with {number} rows",
    "small = Node(value={number})\nsmall.children = [Node(0), Node(1)]\nprint(small)",
]


class Sitting:
    """Fills in one lab as a student would, saved plots and all."""

    def __init__(self, course: Course, lab: str) -> None:
        self.lab = load_lab(course, lab)
        self._released = json.loads(course.notebook(lab).read_bytes())
        self._solved = {c["id"]: c for c in json.loads(course.solution(lab).read_bytes())["cells"]}
        self.mistakes = {name: each.mistakes for name, each in self.lab.declared.items()}

    def cell(self, exercise: str, answer: str) -> str:
        """Return the exercise's cell, with `answer` between its markers."""
        return self.lab.with_mistake(exercise, Mistake("", "", answer))

    def slip(self, exercise: str, mistake: str) -> str:
        """Return the exercise's cell, with the known mistake of that name."""
        known = next(each for each in self.mistakes[exercise] if each.name == mistake)
        return self.lab.with_mistake(exercise, known)

    def notebook(self, answers: Mapping[str, str] = {}, written: str | None = None) -> bytes:
        """Return the solved lab, but for these exercises' cells and this written answer."""
        texts = {f"answer_{name}": text for name, text in answers.items()}
        for name, question in self.lab.questions.items():
            words = question.model_answer if written is None else written
            texts[name] = f"**Your answer:** {words}"
        cells = []
        for released in self._released["cells"]:
            cell, solved = dict(released), self._solved[released["id"]]
            grading = cell["metadata"].get("nbgrader", {})
            if grading.get("solution"):
                cell["source"] = texts.get(grading["grade_id"], solved["source"])
            elif cell["cell_type"] == "code" and not cell["id"].startswith("hidden_"):
                cell |= {name: solved[name] for name in ("outputs", "execution_count")}
                # The model answers' ticks would send each wrong answer to a person.
                cell["outputs"] = [each for each in cell["outputs"] if "✓" not in str(each)]
            cells.append(cell)
        return json.dumps(self._released | {"cells": cells}, indent=1).encode()

    def of_student(self, number: int, bugs: Sequence[tuple[str, str]] = ()) -> bytes:
        """Return a distinct notebook for each number, with four scratch cells.

        Every third has a known mistake or two, or else one of `bugs`, each an exercise and its
        cell. Every tenth changes, at the end, a constant that its first answer reads, so only a
        replay gives it its points.
        """
        answers, chance = dict(self.lab.exercises), random.Random(number)
        for name in chance.choices(list(answers), k=2 if number % 3 == 0 else 0):
            answers[name] = self.lab.with_mistake(name, chance.choice(self.mistakes[name]))
        if bugs and number % 3 == 0:
            answers = self.lab.exercises | dict([chance.choice(bugs)])
        first, last = next(iter(answers)), ["max = 7" if number % 10 == 2 else "done = True"]
        signed = f"written_by = {number}"
        answers = {
            name: re.sub(f"( *){START}", rf"\g<0>\n\1{signed}", cell)
            for name, cell in answers.items()
        }
        if number % 10 == 1:
            answers[first] = "READY = True\n" + answers[first].replace(signed, f"{signed} / READY")
            last = ["READY = False"]
        notebook = json.loads(self.notebook(answers, f"The answer of made-up student {number}."))
        cells = notebook["cells"]
        for text in chance.sample(_SCRATCH, 3):
            name = chance.choice(list(answers))
            below = next(n for n, cell in enumerate(cells) if cell["id"] == f"hidden_{name}"[:64])
            cells.insert(below + 1, _code_cell(text.format(name=name, number=number)))
        cells += map(_code_cell, last)
        return json.dumps(notebook, indent=1).encode()


def _code_cell(text: str) -> dict[str, Any]:
    cell = {"cell_type": "code", "id": digest(text), "metadata": {}, "source": text}
    return cell | {"outputs": [], "execution_count": None}


def demo_class(course: Course, folder: Path) -> None:
    """Write lab 01 as a dozen students might hand it in. Each one's name says how."""
    lab = "01_entropy"
    sitting = Sitting(course, lab)
    entropy, split = "compute_entropy", "split_dataset"
    gain, best = "compute_information_gain", "get_best_split"
    right = sitting.notebook()
    answers = {
        "natural-log": {entropy: sitting.slip(entropy, "natural logarithm")},
        "natural-log-too": {entropy: sitting.slip(entropy, "natural logarithm")},
        "sides-swapped": {split: sitting.slip(split, "sides swapped")},
        "two-slips": {
            gain: sitting.slip(gain, "no weights"),
            best: sitting.slip(best, "a pure node gets a feature"),
        },
        "entropy-left-blank": {entropy: sitting.cell(entropy, "raise NotImplementedError")},
        "endless-loop": {best: sitting.cell(best, "while True:\n    pass")},
        "syntax-error": {gain: sitting.cell(gain, "left, right = split_dataset(X,")},
        "a-mistake-of-its-own": {best: sitting.cell(best, "return int(X.sum(axis=0).argmax())")},
    }
    files = {name: sitting.notebook(cells) for name, cells in answers.items()} | {
        "all-right": right,
        "untouched": course.notebook(lab).read_bytes(),
        "cut-short": right[: len(right) // 2],
    }
    for name, content in files.items():
        write_whole(folder / name / f"{lab}.ipynb", content)
    write_whole(folder / "renamed" / "Copy of lab (1).ipynb", right)
