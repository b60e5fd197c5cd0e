"""A lab as the grader has it: the course's solution notebook, with its declaration."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from importlib.util import decode_source
from typing import Any

from treeschool.judge.tries import quick_try
from treeschool.model.program import Program
from treeschool.model.suite import Suite
from treeschool.model.survey import SURVEY, Survey
from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import Document
from treeschool.notebook.lab import CHECKS, Lab
from treeschool.notebook.old_names import with_new_names
from treeschool.notebook.open_file import files_beside
from treeschool.notebook.roles import END, GIVEN, HIDDEN, START, WRITTEN, Cell
from treeschool.run.steps import load_answer
from treeschool_grader.course import Course
from treeschool_grader.course.own_cells import additions_in
from treeschool_grader.course.regions import (
    HIDDEN_TESTS,
    MARK_SCHEME,
    exercise_run_by,
    hidden_cell,
    parted,
    with_our_markers,
    without_slides,
)
from treeschool_grader.course.rubric import RubricItem, read_items, split_rubric
from treeschool_grader.declare import Declaration, Exercise, Mistake
from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.files import digest
from treeschool_grader.labs import declarations
from treeschool_grader.labs.hidden_cases import hidden_cases

_ANSWER = re.compile(rf"(?s)(?P<head>.*?{START}\n)(?P<answer>.*?)(?P<tail>[ ]*{END}.*)")
# A class has a pair of markers in each method. Its answer runs from the first to the last.
_METHODS = re.compile(rf"(?s)(?P<head>.*?{START}\n)(?P<answer>.*\n)(?P<tail>[ ]*{END}.*)")
# An answer's cell may hold the question too, outside the part that nbgrader replaces.
_REPLACED = re.compile(rf"(?ms)^ *{START} *$(.*?)(?:^ *{END} *$|\Z)")
_COPIED = re.compile(rf"{GIVEN}: *(\w+(?:, *\w+)*) *(?:\n|$)")
# The cell tag by which an author makes an exercise or a question optional.
OPTIONAL = "optional"


def load_lab(course: Course, name: str, secret: str = "") -> CourseLab:
    """Load a lab from a course folder. `secret` seeds its hidden cases."""
    try:
        return lab_from(course, name, json.loads(course.solution(name).read_bytes()), secret)
    except (ValueError, LookupError, TypeError) as error:
        raise UsageError(f"{course.solution(name)} is not a valid notebook: {error}") from None


def lab_from(course: Course, name: str, notebook: dict[str, Any], secret: str = "") -> CourseLab:
    """Make a lab of a solution notebook and the course's other files for it."""
    lab, folder = CourseLab.from_notebook(name, notebook, secret), course.solution(name).parent
    declaration = declaration_text(course, name)
    paths = sorted(folder.glob(f"{CHECKS}/*.json")) if declaration else []
    code = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    return replace(
        lab,
        declaration=declaration,
        built_checks={path.stem: path.read_text(encoding="utf-8") for path in paths},
        files=files_named(course, name, code),
    )


def declaration_text(course: Course, lab: str) -> str:
    path = course.declaration(lab)
    try:
        return with_new_names(decode_source(path.read_bytes())) if path.is_file() else ""
    except (SyntaxError, UnicodeError) as error:
        raise UsageError(f"{path} is not UTF-8 text ({error}).") from None


def files_named(course: Course, lab: str, texts: Iterable[str]) -> dict[str, bytes]:
    """Read the files beside a solution that these texts name, but no other form of the solution."""
    document = Document([Cell("code", text) for text in texts])
    found = files_beside(course.solution(lab).parent, document)
    return {n: found[n] for n in sorted(found) if not n.startswith((f"{CHECKS}/", f"{lab}."))}


def declaration_of(lab: str) -> Declaration:
    """Return the declaration that came with Treeschool. It is empty for a course's own lab."""
    return declarations.packaged(lab)


def is_optional(cell: Mapping[str, Any]) -> bool:
    """Return whether a notebook's cell has the tag `optional`, in any letter case."""
    return OPTIONAL in [tag.lower() for tag in cell["metadata"].get("tags", [])]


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

    def rubric(self) -> list[RubricItem]:
        """Read the rubric, which may be empty. Grading never needs it."""
        try:
            return read_items(self.rubric_text)
        except ValueError as error:
            raise UsageError(f"In the rubric of {self.id!r}, {error}") from None


def _question(
    grading: dict[str, Any], kind: str, source: str, above: Cell | None, mark_scheme: str
) -> Question:
    source = f"```python\n{source}\n```" if kind == "code" else with_our_markers(source)
    replaced = _REPLACED.search(source) if kind != "code" else None
    answer, rubric = split_rubric(replaced[1] if replaced else source)
    text = source[: replaced.start()] if replaced else ""
    # Students get this text back, so it must never be another question's model answer.
    if above and above.kind == "markdown" and not WRITTEN.match(above.source):
        text = f"{above.source}\n\n{text}"
    model = "\n\n".join([WRITTEN.sub("", answer, count=1).strip(), mark_scheme.strip()]).strip()
    return Question(grading["grade_id"], text.strip(), model, float(grading["points"]), rubric)


@dataclass(frozen=True)
class CourseLab(Lab):
    """A lab with all that the grader needs: model answers in its cells, points and hidden cases.

    points        by nbgrader's grade id, what each graded cell is worth
    questions     by grade id, the questions in words
    optional      the keys of `points` whose exercise or question is optional
    declaration   the text of the course's own declaration for this lab
    built_checks  by exercise, the public checks that `build` made from that
    built_from    the `inputs` of that build
    files         the course's data and modules that the lab's code names
    """

    points: dict[str, float] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    optional: frozenset[str] = frozenset()
    secret: str = field(default="", repr=False)
    declaration: str = field(default="", repr=False)
    built_checks: dict[str, str] = field(default_factory=dict, repr=False)
    built_from: str | None = None
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    _suites: dict[str, Suite] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def from_notebook(cls, name: str, notebook: dict[str, Any], secret: str = "") -> CourseLab:
        cells: list[Cell] = []
        points, questions, scheme_above = {}, {}, ""
        for cell in (saved_cells := without_slides(notebook["cells"])):
            grading, kind = cell["metadata"].get("nbgrader", {}), cell["cell_type"]
            source, scheme = parted("".join(cell["source"]), MARK_SCHEME)
            if grading.get("grade") and grading.get("solution"):
                above = cells[-1] if cells else None
                question = _question(grading, kind, source, above, f"{scheme_above}\n\n{scheme}")
                questions[question.id] = question
                # The marker is how the toolkit tells an answer from the lesson.
                marker = "# Your answer:\n" if kind == "code" else "**Your answer:** "
                source = split_rubric(source if WRITTEN.match(source) else marker + source)[0]
            elif kind == "code":
                exercise = exercise_run_by(source) if HIDDEN in source else None
                source = with_new_names(with_our_markers(parted(source, HIDDEN_TESTS)[0]))
                source = hidden_cell(name, exercise) if exercise else source
            scheme_above = "" if grading.get("solution") else scheme
            cells.append(Cell(kind, source, grading.get("grade_id"), cell.get("id")))
            if grading.get("grade"):
                points[grading["grade_id"]] = float(grading["points"])
        about = notebook["metadata"].get("treeschool", {})
        lab = cls(
            name,
            about.get("version"),
            tuple(cells),
            own=additions_in(saved_cells),
            points=points,
            questions=questions,
            secret=secret,
            built_from=about.get("built_from"),
        )
        tagged = {
            cell.grade_id
            for cell, saved in zip(cells, saved_cells, strict=True)
            if cell.grade_id and is_optional(saved)
        }
        return replace(lab, optional=lab._optional_ids(tagged))

    def _optional_ids(self, tagged: set[str]) -> frozenset[str]:
        """Return the grade ids that are optional, if the cells with these ids have the tag."""
        optional = tagged & self.questions.keys()
        for name in self.exercises:
            test = self.tests.get(name)
            answer_cells = [test.answer_id] if test else [f"answer_{name}", f"check_{name}"]
            if not tagged.isdisjoint([*answer_cells, self.test_id(name)]):
                optional.add(self.test_id(name))
        return frozenset(optional)

    def __getstate__(self) -> dict[str, Any]:
        """Return the fields to pickle, without the caches: they hold a declaration's functions."""
        return {item.name: getattr(self, item.name) for item in fields(self)} | {"_suites": {}}

    @property
    def tests_version(self) -> int:
        """The version of the lab that the installed tests are for."""
        return declarations.combined(self.name, self.declaration).version

    @cached_property
    def declared(self) -> dict[str, Exercise]:
        """The declarations of the lab's exercises. An instructor's test cells need none."""
        known = {e.name: e for e in declarations.combined(self.name, self.declaration).exercises}
        names = [name for name in self.exercises if name not in self.tests]
        if unknown := [name for name in names if name not in known]:
            raise UsageError(f"This version of Treeschool has no tests for {', '.join(unknown)}.")
        return {
            name: declarations.with_reference(known[name], load_answer(self.stand_ins([name])[0]))
            if isinstance(known[name].reference, str)
            else known[name]
            for name in names
        }

    @property
    def declared_by_course(self) -> list[str]:
        """The exercises that the course's own declaration makes, or adds to."""
        names = {each.name for each in declarations.own(self.name, self.declaration).exercises}
        return [name for name in self.exercises if name in names and name not in self.tests]

    @property
    def inputs(self) -> str | None:
        """A digest of what the public checks of the course's declaration are made from."""
        if not self.declaration:
            return None
        parts = [self.model.definitions(name)[1] for name in self.declared_by_course]
        return digest(repr([self.declaration, [e.statement.key for part in parts for e in part]]))

    def require_built(self) -> None:
        """Refuse to judge by public cases that are older than the declaration or its answers."""
        if (
            self.inputs != self.built_from
            or set(self.declared_by_course) - self.built_checks.keys()
        ):
            raise UsageError(
                f"declarations/{self.name}.py, or a model answer that it uses, has changed since "
                f"the lab was built. Run `treeschool build {self.name}`."
            )

    def suite(self, exercise: str) -> Suite:
        """Return the public suite with the hidden cases added. They are made on first use."""
        if exercise not in self._suites:
            self._suites[exercise] = super().suite(exercise)
        return self._suites[exercise]

    def declared_suite(self, exercise: str) -> Suite:
        declared = self.declared[exercise]
        if exercise in self.declared_by_course:
            public = Suite.from_json(self.built_checks[exercise])
        else:
            public = super().declared_suite(exercise)
        if list(public.checks) != [check.name for check in declared.checks]:
            raise GraderError(f"The checks of {exercise} are stale. Run `treeschool build`.")
        return replace(public, cases=[*public.cases, *hidden_cases(declared, self.secret)])

    def survey(self, exercise: str) -> Survey:
        if exercise in self.declared_by_course or exercise in self.tests:
            return Survey.from_json(self.built_checks.get(exercise + SURVEY, ""))
        return super().survey(exercise)

    def stand_ins(self, exercises: Collection[str]) -> tuple[Program, ...]:
        return tuple(Program(name, quick_try(self.model, name)) for name in exercises)

    def test_id(self, exercise: str) -> str:
        """Return the grade id of the cell that holds an exercise's points."""
        return self.tests[exercise].grade_id if exercise in self.tests else f"hidden_{exercise}"

    def answer_id(self, exercise: str) -> str | None:
        """Return the grade id of an exercise's answer, unless an earlier exercise has that cell."""
        ids = {
            n: self.tests[n].answer_id if n in self.tests else f"answer_{n}" for n in self.exercises
        }
        return (
            ids[exercise] if next(n for n in ids if ids[n] == ids[exercise]) == exercise else None
        )

    def max_points(self, exercise: str) -> float:
        if self.test_id(exercise) not in self.points:
            raise UsageError(
                f"{exercise} has no hidden cell in {self.name}. Run `treeschool build`."
            )
        return self.points[self.test_id(exercise)]

    def uncounted(self, count_optional: Collection[str]) -> list[str]:
        """Return the optional exercises and questions, or none if the course counts this lab's."""
        ids = {name: self.test_id(name) for name in self.exercises} | {q: q for q in self.questions}
        return [n for n in ids if ids[n] in self.optional and self.name not in count_optional]

    @property
    def total_points(self) -> float:
        """The points of all the exercises, optional ones too, without the written answers'."""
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
        changed = {self.exercises[name]: text for name, text in answers.items()}
        own = [cell.source for cell in self.cells if cell.kind == "code" and self.is_answer(cell)]
        cells = [Cell("code", changed.get(source, source)) for source in own]
        return StudentCode(Document(cells), self)

    def with_mistake(self, exercise: str, mistake: Mistake) -> str:
        """Return the exercise's cell as a student who makes that mistake would write it."""
        cell = self.exercises[exercise]
        class_heading = self.class_heading(exercise)
        parts = (_METHODS if class_heading else _ANSWER).fullmatch(cell)
        if parts is None:
            raise UsageError(f"The cell of {exercise} lacks `{START}` or `{END}`.")
        answer = parts["answer"]
        if isinstance(mistake.edits, str):
            answer = textwrap.indent(textwrap.dedent(mistake.edits).strip("\n"), "    ") + "\n"
            if class_heading:
                return class_heading + answer
        else:
            for old, new in mistake.edits.items():
                if answer.count(old) != 1:
                    raise UsageError(
                        f"The mistake {mistake.name!r} edits {old!r}, which stands "
                        f"{answer.count(old)} times in the answer of {exercise}, not once."
                    )
                answer = answer.replace(old, new)
        return parts["head"] + answer + parts["tail"]
