"""An answer may be a class, with a pair of markers in each method."""

import ast
import linecache
import textwrap

from benchmarks.habits.material import exercises_of
from benchmarks.mutants import answer_in, mutants

from support import CHECKOUT, ROOT, code_of, judged, lab_of
from treeschool.feedback.rendering import as_text
from treeschool.notebook.open_file import unsaved_answers
from treeschool.notebook.roles import START
from treeschool_grader.declare import Mistake

LAB, NAME = "14_your_own_library", "BoostedClassifier"


def edited(edits):
    return lab_of(LAB).with_mistake(NAME, Mistake("", "", edits))


def test_each_method_is_a_stub_in_the_students_lab():
    text = CHECKOUT.notebook(LAB).read_text(encoding="utf-8")
    stub = text[text.index(f"class {NAME}(") : text.index(f"check({NAME})")]
    assert stub.count(START) == stub.count("raise NotImplementedError") == 3
    assert "validate_data" not in stub and "multi_class = False" in stub


def test_text_replaces_the_whole_body_of_a_class():
    (made,) = ast.parse(edited("answer = 42")).body
    assert ast.unparse(made) == f"class {NAME}(ClassifierMixin, BaseEstimator):\n    answer = 42"


def test_a_class_with_one_method_unwritten_keeps_the_checks_that_do_not_call_it():
    result = judged(LAB, NAME, edited({"return self.classes_[best]": "raise NotImplementedError"}))
    assert result.status == "failed" and 0 < result.points < result.max_points


def test_an_error_is_placed_in_its_class_and_method():
    result = judged(LAB, NAME, edited({"self.classes_[best]": "self.labels[best]"}))
    assert f"{NAME}.predict" in as_text(result.feedback)


def test_a_class_that_was_run_but_not_saved_is_noticed(monkeypatch):
    saved, ran = (f"class {NAME}:\n    def fit(self):\n        return {n}\n" for n in (1, 2))
    monkeypatch.setitem(linecache.cache, "<cell>", (0, None, ran.splitlines(True), "<cell>"))
    exec(compile(ran, "<cell>", "exec"), notebook := {})
    assert unsaved_answers(code_of(LAB, saved), notebook) == [NAME]
    assert unsaved_answers(code_of(LAB, ran), notebook) == []


def test_a_class_in_a_block_is_an_attempt():
    cell = lab_of(LAB).exercises[NAME]
    code = code_of(LAB, cell, "if True:\n" + textwrap.indent(cell, "    "))
    assert code.answer(NAME).statement.text.startswith("if True")


def test_mutants_change_every_method_that_a_student_writes_and_no_other():
    changes = "\n".join(change for change, _ in mutants(lab_of(LAB).exercises[NAME]))
    assert "drop: return self\n" in changes and "argmin" in changes
    assert "tags" not in changes and "drop: def" not in changes


def test_a_class_is_taken_from_a_file_with_its_base_alone():
    text = (ROOT / "tests/labs" / LAB / "answers/shared_base.py").read_text(encoding="utf-8")
    body = ast.parse(answer_in(text, NAME, lab_of(LAB))).body
    assert [node.name for node in body if hasattr(node, "name")] == ["Booster", NAME]


def test_a_habit_can_add_lines_inside_a_method():
    exercise = next(each for each in exercises_of(LAB) if each.name == NAME)
    for version in [exercise.model, exercise.styles["shared_base"], *exercise.mistakes.values()]:
        (made,) = ast.parse(f"{version.head}    return 'added'\n{version.body}").body
        firsts = [line for method in made.body for line in getattr(method, "body", [])]
        assert made.name == NAME and "return 'added'" in map(ast.unparse, firsts)
