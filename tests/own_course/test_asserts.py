"""An instructor's own answers and test cells, in nbgrader's way."""

import nbformat
import pytest
from nbconvert import PythonExporter

from own_course.editing import (
    NEW,
    Solution,
    answer,
    asserts,
    built,
    code,
    example,
    function,
    handed_in,
    judged,
    new_lab,
    points,
    solved,
    text,
    toolbar,
)
from own_course.shapes import QUESTIONS, SECRETS, WORTH, students, write_lab
from support import FIRST, sandbox, sitting
from treeschool.feedback.rendering import as_text
from treeschool_grader.authoring.build import build
from treeschool_grader.authoring.creation import init
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.fingerprint import fingerprint
from treeschool_grader.errors import UsageError
from treeschool_grader.judge.submission import Judge

pytestmark = pytest.mark.xdist_group("own asserts")
ENTROPY = "compute_entropy"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = init(tmp_path_factory.mktemp("course"))
    write_lab(course)
    before = [cell.source for cell in Solution(course, NEW).cells]
    built(course, NEW)
    after = "\n".join(cell.source for cell in Solution(course, NEW).cells)
    assert all(line in after for source in before for line in source.split("\n"))
    return course


@pytest.fixture(scope="module")
def results(course):
    return {name: judged(course, NEW, content) for name, (content, _) in students(course).items()}


def test_each_student_earns_what_the_tests_say(course, results):
    expected = {name: WORTH | lost for name, (_, lost) in students(course).items()}
    assert {name: points(result) for name, result in results.items()} == expected
    assert {each.status for each in results["untouched"].exercises} == {"not_attempted"}
    assert results["charged-once"].exercises[2].carried_forward
    assert results["scratch-work"].notes == []


def test_a_failed_assert_is_shown_only_if_it_is_visible(results):
    told = as_text(results["charged-once"].exercises[0].feedback)
    assert "assert squares(2) == [1, 4]" in told and "Start at 1." in told
    assert "the left side is [0, 1]" in told
    hidden = results["slips"].exercises[0]
    assert "a hidden one fails" in as_text(hidden.feedback)
    assert "SECRET MESSAGE" in "\n".join(hidden.hidden_example)
    for result in results.values():
        shown = repr([result.notes, *(each.feedback for each in result.exercises)])
        assert not [secret for secret in SECRETS if secret in shown]


def test_students_get_nothing_hidden(course):
    files = [path for path in course.notebook(NEW).parent.rglob("*") if path.is_file()]
    assert {path.name for path in files} == {f"{NEW}.ipynb", "heights.txt", "the-lab.json"}
    for path in files:
        assert not [secret for secret in SECRETS if secret in path.read_text("utf-8")]


def test_each_question_has_its_id_points_and_model_answer(course):
    questions = load_lab(course, NEW).questions
    assert {id: question.points for id, question in questions.items()} == QUESTIONS
    assert [question.text.strip() for question in questions.values()] == [
        "Why is that so?",
        "Name one more.",
        "Plot it.",
        "Write an essay.",
    ]
    assert all("SECRET" in question.model_answer for question in questions.values())


def test_a_script_earns_the_same_though_it_has_no_cells(course):
    notebook = nbformat.reads(handed_in(course, NEW, {"q1": "choice = 'a'"}).decode(), 4)
    script = PythonExporter().from_notebook_node(notebook)[0].encode()
    assert points(judged(course, NEW, script, script=True)) == WORTH | {"choice": 0}


def test_the_asserts_run_in_the_sandbox(course):
    peek = f"def squares(n):\n    return open({str(course.solution(NEW))!r}).read()"
    lab = load_lab(course, NEW)
    (finding,) = Judge(lab, sandbox()).findings(lab.code_with({"squares": peek}), ["squares"])
    assert finding.outcomes[0].cause == "PermissionError"


def test_the_guides_exercise_needs_no_toolbar(new_course):
    with Solution(new_course) as lab:
        lab.add_below(f"hidden_{ENTROPY}", code(example("def gini")), code(example("assert gini")))
    assert "is now a test cell" in built(new_course, FIRST)[0]
    content = handed_in(new_course, FIRST)
    assert points(judged(new_course, FIRST, content))["gini"] == 1
    no_empty = "def gini(y):\n    return 2 * y.mean() * (1 - y.mean())"
    result = judged(new_course, FIRST, handed_in(new_course, FIRST, {"answer_gini": no_empty}))
    assert (result.points, result.max_points) == (10, 11)

    before = fingerprint(load_lab(new_course, FIRST))
    with Solution(new_course) as lab:
        lab["test_gini"].source = lab["test_gini"].source.replace("0.32", "8 / 25")
    assert fingerprint(load_lab(new_course, FIRST)) != before


def test_asserts_on_one_of_our_exercises(new_course):
    size = "assert compute_entropy(np.arange({}) % 2) == 1"
    with Solution(new_course) as lab:
        hidden = lab[f"hidden_{ENTROPY}"]
        hidden.source = hidden.source.replace("### END", size.format(7000) + "\n### END")
        lab[f"check_{ENTROPY}"].source += "\n" + size.format(8000)
        lab.add_below(hidden.id, asserts("more", 3, "", size.format(9000)))
    built(new_course, FIRST)
    assert all(
        size.format(n) in new_course.solution(FIRST).read_text("utf-8") for n in (7000, 9000)
    )
    assert "arange(7000)" not in new_course.notebook(FIRST).read_text("utf-8")

    def entropy_results(cell):
        content = handed_in(new_course, FIRST, {f"answer_{ENTROPY}": cell})
        return judged(new_course, FIRST, content).exercises[:2]

    def wrong_for(n):
        return sitting().lab.exercises[ENTROPY].replace("len(y) == 0", f"len(y) in (0, {n})")

    for n in (7000, 8000):
        ours, theirs = entropy_results(wrong_for(n))
        assert 2 < ours.points < 2.5 and theirs.points == 3
        assert (str(n) in as_text(ours.feedback)) == (n == 8000)
    assert [each.points for each in entropy_results(wrong_for(9000))] == [2.5, 0]
    ours, _ = entropy_results(sitting().slip(ENTROPY, "natural logarithm"))
    assert ours.feedback.mistake_id == "natural logarithm"


DOUBLE = answer("double", function("double(x)", "return 2 * x"))


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([DOUBLE, asserts("t", 1, "pass", "assert double(2) == 5")], r"cell 4 .*\n.*== 5"),
        ([DOUBLE, asserts("t", 1, "assert double(1 == 2")], "cell 4 .* not valid Python"),
        ([DOUBLE, asserts("t", 1, "### AUTOTEST double(1)")], "cell 4 .* AUTOTEST"),
        ([DOUBLE, asserts("t", 1, "# to do")], "cell 4 .* no test in it"),
        ([DOUBLE, asserts("t", "two", "assert double(1)")], "cell 4 .* is worth 'two'"),
        ([DOUBLE, code("### BEGIN HIDDEN TESTS\nassert double(1)")], "cell 4 .* no `END HIDDEN"),
        ([asserts("t", 1, "assert True")], "cell 3 .* no answer's cell"),
        ([code("def f():\n    ### BEGIN SOLUTION\n    return 1")], r"cell 3 \(`def f.*no `END SOL"),
        ([code(solved("x = 1") + "\n" + example("assert gini"))], "cell 3 .* cell of their own"),
        ([text(example("assert gini"))], "cell 3 .* not a code cell"),
        ([code("# GRADED FUNCTION: double\n" + DOUBLE.source)], "cell 3 .* has no tests"),
        ([DOUBLE, code("check(duoble)")], "cell 4 .* checks duoble, which"),
        ([text("Why?"), text(solved("So.") + "\n**Rubric**\n- 2: All.")], "cell 4 .* has a rubric"),
    ],
)
def test_the_build_stops_names_the_cell_and_changes_nothing(course, cells, words):
    new_lab(course, *cells, lab="12_faulty")
    before = course.solution("12_faulty").read_bytes()
    with pytest.raises(UsageError, match=words):
        build(course, ["12_faulty"])
    assert course.solution("12_faulty").read_bytes() == before
    assert not course.notebook("12_faulty").parent.exists()


def test_tests_that_prove_nothing_are_pointed_out(course):
    idle = answer("idle", solved("x = 1"))
    new_lab(course, DOUBLE, asserts("t", 1, "assert callable(double)"), idle, lab="13_idle")
    notes = "\n".join(built(course, "13_idle"))
    assert "gives points to a blank answer" in notes and "no test cell uses" in notes


def test_a_copied_question_does_not_take_the_marks_of_the_first(new_course):
    with Solution(new_course) as lab:
        first = lab["written"].source
        copied = text(example("**Your answer:**"), **toolbar("written", grade=True, solution=True))
        lab.add_below(f"hidden_{ENTROPY}", text("How are Gini and entropy alike?"), copied)
    built(new_course, FIRST)
    lab = load_lab(new_course, FIRST)
    assert list(lab.questions) == ["written_2", "written"]
    assert Solution(new_course)["written"].source == first
    assert [item.points for item in lab.questions["written_2"].rubric()] == [1, 1]
    assert "greatest at an even mix" not in new_course.notebook(FIRST).read_text("utf-8")
