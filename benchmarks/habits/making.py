"""Making notebook number n: its answers, its habits, and the same answers with no habits."""

import copy
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from .draft import Answer, Cells, Draft, Extra
from .habits import HABITS, SELDOM_FIT
from .material import PARTS, exercises_of, read_notebook


@dataclass
class Student:
    """A made-up student's work.

    wrong    the name of the mistake, by exercise
    excused  answers that the kernel may not tick: out of order, or calling one that is, or is wrong
    own      ids of the cells that the kernel must run
    lesson   ids of the untouched cells, which it runs only if the others need them
    plain    the same answers with no habits, if any is wrong
    """

    number: int
    lab: str
    habits: list[str]
    exercises: list[str]
    wrong: dict[str, str]
    excused: set[str]
    notebook: Any
    own: set[str]
    lesson: set[str]
    files: dict[str, str]
    bare: bool
    plain: Any

    @property
    def name(self) -> str:
        return f"student{self.number:04}"

    @property
    def twin(self) -> str:
        return f"plain{self.number:04}"

    def write_files(self, folder: Path) -> None:
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")

    def hand_in(self, folder: Path) -> None:
        """Write this student's folder inside `folder`, and the plain twin's beside it."""
        notebook = copy.deepcopy(self.notebook)
        if self.bare:
            notebook.metadata = {}
            for index, cell in enumerate(notebook.cells):
                cell.metadata, cell.id = {}, f"cell-{index}"
        for name, content in [(self.name, notebook), (self.twin, self.plain)]:
            if content is not None:
                (folder / name).mkdir(parents=True, exist_ok=True)
                nbformat.write(content, folder / name / f"{self.lab}.ipynb")
        self.write_files(folder / self.name)


def make_student(number: int, seed: int = 0, part: int = 1) -> Student:
    rng = random.Random(f"{seed}/{number}")
    turn, position = divmod(number, len(PARTS[part]))
    lab = PARTS[part][position]
    draft = Draft(lab, rng, read_notebook("notebooks", lab), _answers(lab, rng))
    wrong = {answer.name: answer.mistake for answer in draft.answers if answer.mistake}
    plain = _Page(draft).notebook if wrong else None
    habits = _form_habits(draft, number, turn)
    page = _Page(draft)
    return Student(
        number=number,
        lab=lab,
        habits=habits,
        exercises=[answer.name for answer in draft.answers],
        wrong=wrong,
        excused=_excused(draft),
        notebook=page.notebook,
        own=page.own,
        lesson=page.lesson,
        files=draft.files,
        bare=draft.bare,
        plain=plain,
    )


def _answers(lab: str, rng: random.Random) -> list[Answer]:
    exercises = exercises_of(lab)
    styles = sorted({style for exercise in exercises for style in exercise.styles})
    style = rng.choice(styles) if styles and rng.random() < 0.5 else "model"
    wrong = rng.sample(exercises, rng.randint(1, 2)) if rng.random() < 1 / 3 else []
    answers = []
    for exercise in exercises:
        mistake = rng.choice(list(exercise.mistakes)) if exercise in wrong else None
        right = exercise.styles.get(style, exercise.model)
        function = exercise.mistakes[mistake] if mistake else right
        answers.append(
            Answer(exercise, function, mistake, f"check({exercise.name})", exercise.name)
        )
    return answers


def _form_habits(draft: Draft, number: int, turn: int) -> list[str]:
    names = list(HABITS)
    # Each habit leads in turn, so that a long run gives all of them a chance.
    order = [names.pop(number % len(names)), *draft.rng.sample(names, len(names))]
    if turn % 5 == 4:
        order = list(dict.fromkeys(SELDOM_FIT + order))
    wanted = draft.rng.randint(3, 6)
    formed: list[str] = []
    for name in order:
        if len(formed) < wanted and HABITS[name](draft):
            formed.append(name)
    return formed


def _excused(draft: Draft) -> set[str]:
    causes = {
        answer.name
        for answer in draft.answers
        if answer.mistake or answer.out_of_order or (answer.uses_lesson and draft.lesson_broken)
    }
    return causes | {answer.name for answer in draft.answers if draft.calls(answer) & causes}


class _Page:
    """A draft laid out as cells."""

    def __init__(self, draft: Draft) -> None:
        self.notebook = copy.deepcopy(draft.notebook)
        self.own: set[str] = set()
        self.lesson: set[str] = set()
        original, self.notebook.cells = self.notebook.cells, []
        answers = {answer.name: answer for answer in draft.answers}
        afterwards: dict[str, Cells] = {name: [] for name in answers}
        for answer in draft.answers:
            last = max([answer, *draft.callers(answer)], key=draft.position)
            afterwards[last.name] += answer.after
        set_up = next(cell for cell in original if cell.cell_type == "code")
        for cell in original:
            kind, _, name = cell.id.partition("_")
            if cell is set_up:
                self._keep(cell, cell.source)
                self._add(draft.top)
            elif kind == "given":
                self._keep(cell, cell.source)
            elif kind == "answer" and name in answers:
                self._add(answers[name].before)
                self._keep(cell, answers[name].source())
                self._add(answers[name].between)
            elif kind == "check" and name in answers:
                if not draft.checks_at_end:
                    self._keep(cell, answers[name].check)
                    self._add(afterwards[name])
            elif cell.source.startswith("check_saved("):
                if draft.checks_at_end:
                    self._add([answer.check for answer in draft.answers if answer.check])
                    self._add([later for cells in afterwards.values() for later in cells])
                self._add(draft.end)
                self.notebook.cells.append(cell)
            else:
                self.notebook.cells.append(cell)
                if cell.cell_type == "code":
                    self.lesson.add(cell.id)

    def _keep(self, cell: Any, source: str) -> None:
        if source:
            cell.source = source
            self.notebook.cells.append(cell)
            self.own.add(cell.id)

    def _add(self, cells: Cells) -> None:
        for content in cells:
            cell_id = f"added-{len(self.notebook.cells)}"
            if isinstance(content, Extra):
                new = getattr(nbformat.v4, f"new_{content.kind}_cell")
                self.notebook.cells.append(new(content.source, id=cell_id))
            else:
                self._keep(nbformat.v4.new_code_cell(id=cell_id), content)
