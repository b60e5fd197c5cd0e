"""A lab as the grader has it: the course's solution notebook, with its declaration."""

from __future__ import annotations

import importlib
import json
import re
import textwrap
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from treeschool.checking.lab import Lab
from treeschool.checking.suite import Suite
from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import Document
from treeschool.notebook.replay import quick_try
from treeschool.notebook.roles import END, GIVEN, START, WRITTEN, Cell
from treeschool.runners.program import Program
from treeschool_grader.course import Course
from treeschool_grader.declare import Declaration, Exercise, Mistake
from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.labs.hidden_cases import hidden_cases
from treeschool_grader.marking.rubric import Item, read_items, split_rubric

_ANSWER = re.compile(rf"(?s)(?P<head>.*?{START}\n)(?P<answer>.*?)(?P<tail>[ ]*{END}.*)")
# An answer's cell may hold the question too, outside the part that nbgrader replaces.
_REPLACED = re.compile(
    rf"(?ms)^ *(?:{START}|### BEGIN SOLUTION) *$(.*?)(?:^ *(?:{END}|### END SOLUTION) *$|\Z)"
)
_COPIED = re.compile(rf"{GIVEN}: *(\w+(?:, *\w+)*) *(?:\n|$)")


def load_lab(course: Course, name: str, secret: str = "") -> CourseLab:
    """Load a lab from a course folder. `secret` seeds its hidden cases."""
    try:
        return CourseLab.from_notebook(name, json.loads(course.solution(name).read_bytes()), secret)
    except (ValueError, LookupError, TypeError) as error:
        raise UsageError(f"{course.solution(name)} is not a valid notebook: {error}") from None


def declaration_of(lab: str) -> Declaration:
    module = f"treeschool_grader.labs.lab_{lab}"
    try:
        declared: Declaration = importlib.import_module(module).LAB
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise UsageError(f"This version of Treeschool has no tests for {lab}.") from None
    return declared


def copied_names(source: str) -> list[str]:
    """Return the functions that a `# GIVEN: ...` cell takes from earlier labs."""
    header = _COPIED.match(source)
    return re.findall(r"\w+", header[1]) if header else []


@dataclass(frozen=True)
class Question:
    """A question in words. `text` is what students were asked, in Markdown."""

    id: str
    text: str
    model_answer: str
    points: float
    rubric_text: str

    def rubric(self) -> list[Item]:
        """Read the rubric, which may be empty. Grading never needs it."""
        try:
            return read_items(self.rubric_text)
        except ValueError as error:
            raise UsageError(f"In the rubric of {self.id!r}, {error}") from None


def _question(grading: dict[str, Any], source: str, above: Cell | None) -> Question:
    replaced = _REPLACED.search(source)
    answer, rubric = split_rubric(replaced[1] if replaced else source)
    text = source[: replaced.start()] if replaced else ""
    # Students get this text back, so it must never be another question's model answer.
    if above and above.kind == "markdown" and not WRITTEN.match(above.source):
        text = f"{above.source}\n\n{text}"
    model = WRITTEN.sub("", answer, count=1).strip()
    return Question(grading["grade_id"], text.strip(), model, float(grading["points"]), rubric)


@dataclass(frozen=True)
class CourseLab(Lab):
    """`cells` hold the model answers. `points` and `questions` are by nbgrader's grade id."""

    points: dict[str, float] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    secret: str = field(default="", repr=False)
    _suites: dict[str, Suite] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def from_notebook(cls, name: str, notebook: dict[str, Any], secret: str = "") -> CourseLab:
        cells: list[Cell] = []
        points, questions = {}, {}
        for cell in notebook["cells"]:
            grading = cell["metadata"].get("nbgrader", {})
            kind, source = cell["cell_type"], "".join(cell["source"])
            if kind == "markdown" and grading.get("grade") and grading.get("solution"):
                question = _question(grading, source, cells[-1] if cells else None)
                questions[question.id] = question
                # The marker is how the toolkit tells an answer from the lesson.
                source = source if WRITTEN.match(source) else f"**Your answer:** {source}"
                source = split_rubric(source)[0]
            cells.append(Cell(kind, source, grading.get("grade_id"), cell.get("id")))
            if grading.get("grade"):
                points[grading["grade_id"]] = float(grading["points"])
        version = notebook["metadata"].get("treeschool", {}).get("version")
        return cls(name, version, tuple(cells), points=points, questions=questions, secret=secret)

    @property
    def tests_version(self) -> int:
        """The version of the lab that the installed tests are for."""
        return declaration_of(self.name).version

    @cached_property
    def declared(self) -> dict[str, Exercise]:
        declared = {exercise.name: exercise for exercise in declaration_of(self.name).exercises}
        if unknown := [name for name in self.exercises if name not in declared]:
            raise UsageError(f"This version of Treeschool has no tests for {', '.join(unknown)}.")
        return declared

    def suite(self, exercise: str) -> Suite:
        """Return the public suite with the hidden cases added. They are made on first use."""
        if exercise not in self._suites:
            declared, public = self.declared[exercise], super().suite(exercise)
            if list(public.checks) != [check.name for check in declared.checks]:
                raise GraderError(f"The checks of {exercise} are stale. Run `treeschool build`.")
            cases = [*public.cases, *hidden_cases(declared, self.secret)]
            self._suites[exercise] = replace(public, cases=cases)
        return self._suites[exercise]

    def stand_ins(self, exercises: Collection[str]) -> tuple[Program, ...]:
        return tuple(Program(name, quick_try(self.model, name)) for name in exercises)

    def max_points(self, exercise: str) -> float:
        if f"hidden_{exercise}" not in self.points:
            raise UsageError(
                f"{exercise} has no hidden cell in {self.name}. Run `treeschool build`."
            )
        return self.points[f"hidden_{exercise}"]

    @property
    def total_points(self) -> float:
        """The automatic points, without the written answer's."""
        return round(sum(map(self.max_points, self.exercises)), 4)

    @property
    def title(self) -> str:
        heading = self.cells[0].source.partition("\n")[0]
        return heading.removeprefix("# ") if heading.startswith("# ") else self.name

    @cached_property
    def model(self) -> StudentCode:
        return self.code_with({})

    def code_with(self, answers: Mapping[str, str]) -> StudentCode:
        """Return the model answers, but with these cells for these exercises."""
        cells = [Cell("code", text) for text in {**self.exercises, **answers}.values()]
        return StudentCode(Document(cells), self)

    def with_mistake(self, exercise: str, mistake: Mistake) -> str:
        """Return the exercise's cell as a student who makes that mistake would write it."""
        parts = _ANSWER.fullmatch(self.exercises[exercise])
        if parts is None:
            raise UsageError(f"The cell of {exercise} lacks `{START}` or `{END}`.")
        answer = parts["answer"]
        if isinstance(mistake.edits, str):
            answer = textwrap.indent(textwrap.dedent(mistake.edits).strip("\n"), "    ") + "\n"
        else:
            for old, new in mistake.edits.items():
                if answer.count(old) != 1:
                    raise UsageError(
                        f"The mistake {mistake.name!r} edits {old!r}, which stands "
                        f"{answer.count(old)} times in the answer of {exercise}, not once."
                    )
                answer = answer.replace(old, new)
        return parts["head"] + answer + parts["tail"]
