"""A released lab shows no answer of an open lab. Students paste their own, at no cost."""

import json
import shutil

import nbformat
import numpy as np
import pytest

from handouts.students import errors, filled_in, kernel, shown, without_metadata
from own_course.editing import Solution, small_course
from support import CHECKOUT, FIRST, LABS, hand_in, judge, lab_of, nbgrader, sitting, treeschool
from treeschool import check_saved
from treeschool.model.cases import Case
from treeschool.model.suite import Suite
from treeschool.notebook.roles import PASTE
from treeschool.run.here import run_here
from treeschool_grader.release.handout import release
from treeschool_grader.release.withholding import copied_answers

pytestmark = pytest.mark.xdist_group("withholding")
SECOND, ENTROPY = LABS[1], "compute_entropy"
OURS = lab_of(FIRST).exercises[ENTROPY]
TELLTALE = b"np.log2(1 - p)"
NATS = OURS.replace("log2", "log")


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path / "course", FIRST, SECOND)


def settle(course, text):
    (course.root / "course.toml").write_text(f"format = 1\n{text}")


def shows_it(folder):
    assert TELLTALE.decode() in OURS
    return any(TELLTALE in path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("settings", "labs", "options", "why"),
    [
        ("", [SECOND], {}, "has no due date"),
        ("[due]\n1 = 2999-01-01", [SECOND], {}, "is open until 2999-01-01"),
        ("[due]\n1 = 2999-01-01", [SECOND], {"solutions": True}, "is open until 2999-01-01"),
        (
            '[due]\n1 = 2020-01-01\n[[extensions]]\nstudent = "ada"\nlab = "1"\nuntil = 2999-01-01',
            [SECOND],
            {},
            "is open until 2999-01-01",
        ),
        ("[due]\n1 = 2020-01-01", [FIRST, SECOND], {}, "is released with it"),
        ("[due]\n1 = 2020-01-01", [SECOND], {}, None),
        ("", [SECOND], {"show_answers": [FIRST]}, None),
    ],
)
def test_an_answer_is_shown_only_once_its_lab_is_closed(
    course, tmp_path, settings, labs, options, why
):
    settle(course, settings)
    (line,), _ = release(course, labs, tmp_path / "out", **options)
    assert shows_it(tmp_path / "out") == (why is None)
    assert (f"their own answers of {FIRST}, which {why}" if why else "show answers of") in line


def test_a_lab_that_nobody_has_had_is_withheld_too_and_the_way_out_is_named(course, tmp_path):
    said = treeschool(course, "release", tmp_path / "a", "--labs", 2, "--colab")
    assert f"`--show-answers {FIRST}`" in said.stderr and not shows_it(tmp_path / "a")
    treeschool(course, "release", tmp_path / "b", "--labs", 2, "--colab", "--show-answers", 1)
    assert shows_it(tmp_path / "b")
    _, warnings = release(course, [FIRST], tmp_path / "c", colab=True)
    assert warnings == [f"Students may know answers of {FIRST}: {SECOND} was released with them."]


def test_a_lab_that_is_not_in_the_course_is_shown(tmp_path):
    release(small_course(tmp_path / "course", SECOND), [SECOND], tmp_path / "out", colab=True)
    assert shows_it(tmp_path / "out")


def test_a_copy_that_the_instructor_edited_is_withheld_and_their_own_lines_stay(course, tmp_path):
    with Solution(course, SECOND) as lab:
        cell = lab[f"given_{ENTROPY}"]
        cell.source = cell.source.replace(f"# GIVEN: {ENTROPY}", "# GIVEN") + "\n\n\nMINE = 1"
    release(course, [SECOND], tmp_path / "out", colab=True)
    assert not shows_it(tmp_path / "out")
    assert b"MINE = 1" in (tmp_path / "out" / f"{SECOND}.ipynb").read_bytes()


def test_nbgraders_exchange_withholds_it_too(course):
    assert "paste their own" in nbgrader(course.root, "release_assignment", SECOND)
    (posted,) = course.root.glob(f"exchange/*/outbound/{SECOND}")
    assert PASTE.encode() in (posted / f"{SECOND}.ipynb").read_bytes() and not shows_it(posted)
    assert (posted / f"checks/{ENTROPY}.json").is_file()
    assert shows_it(course.notebook(SECOND).parent)


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("withheld")
    course = small_course(folder / "course", FIRST, SECOND)
    release(course, [FIRST, SECOND], folder / "out")
    return folder / "out" / SECOND


def solved(handout, pasted=None, answers={}):  # noqa: B006
    notebook = filled_in((handout / f"{SECOND}.ipynb").read_bytes(), SECOND, answers)
    (cell,) = [cell for cell in notebook.cells if cell.source.startswith(PASTE)]
    cell.source = pasted or cell.source
    return notebook


# Only a replay passes this answer, and a replay runs what the student pasted.
_THRESHOLD = lab_of(SECOND).exercises["best_threshold"]
NEEDS_REPLAY = "TIMES = []\nTIMES.append(1)\n" + _THRESHOLD.replace(
    "    ### START", "    assert TIMES\n    ### START"
)


@pytest.mark.parametrize(
    "pasted",
    [None, NATS, f"def {ENTROPY}(y:\n    return 1", f"from my_first_lab import {ENTROPY}"],
    ids=["nothing", "wrong", "broken", "imported"],
)
def test_the_grader_uses_ours_whatever_was_pasted(handout, pasted):
    notebook = solved(handout, pasted, {"best_threshold": NEEDS_REPLAY})
    result = judge(SECOND).submission(without_metadata(notebook))
    assert (result.points, result.notes) == (result.max_points, [])
    assert not any(f"def {ENTROPY}" in exercise.code for exercise in result.exercises)


def test_an_answer_that_needs_the_students_own_version_still_passes(handout):
    own = OURS.replace(f"{ENTROPY}(y)", f"{ENTROPY}(y, unit)")
    answer = _THRESHOLD.replace(f"{ENTROPY}(", "entropy_in_bits(")
    answer += f"\n\n\ndef entropy_in_bits(y):\n    return {ENTROPY}(y, 'bits')"
    notebook = solved(handout, own, {"best_threshold": answer})
    result = judge(SECOND).submission(without_metadata(notebook))
    assert result.points == result.max_points


def test_the_students_own_mistake_keeps_its_hint_beside_a_wrong_copy(handout):
    mistake = sitting(SECOND).mistakes["best_threshold"][0]
    answers = {"best_threshold": sitting(SECOND).slip("best_threshold", mistake.name)}
    result = judge(SECOND).submission(without_metadata(solved(handout, NATS, answers)))
    (failed,) = [each for each in result.exercises if each.status != "passed"]
    assert (failed.name, failed.feedback.hint) == ("best_threshold", mistake.hint)


def test_it_is_not_taken_for_the_lab_that_was_pasted_from(handout):
    notebook = solved(handout, OURS)
    for content in (nbformat.writes(notebook).encode(), without_metadata(notebook)):
        assert "another lab" in judge(FIRST).submission(content).notes[0]


def test_check_says_what_to_paste_and_then_judges_it(handout):
    notebook = solved(handout)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    opening = nbformat.v4.new_notebook(cells=[cells[1], *(c for c in cells if "answer_" in c.id)])
    with kernel(handout) as run:
        run("import numpy as np\nfrom treeschool import Node, check, needs")
        run(opening)
        assert f"Paste your own `{ENTROPY}` from lab 1" in shown(opening.cells[0])
        for call in ("check(best_threshold)", "needs(best_threshold)"):
            assert f"Paste your own `{ENTROPY}` from lab 1" in run(call)
        said = run(f"{NATS}\ncheck({ENTROPY})")
        assert "nats" in said and "The grader uses our version" in said
        assert f"waiting for {ENTROPY}" in run("check(best_threshold)")
        assert run(f"{OURS}\ncheck(best_threshold)").startswith("✓ best_threshold")


def test_check_saved_names_it_only_while_it_fails(handout, tmp_path, capsys):
    mine = shutil.copytree(handout, tmp_path / SECOND) / "mine.ipynb"
    nbformat.write(solved(handout), mine)
    with pytest.raises(AssertionError, match="3 of 7 answers are not ready"):
        check_saved(SECOND, mine)
    assert f"Paste your own `{ENTROPY}` from lab 1" in capsys.readouterr().out
    nbformat.write(solved(handout, OURS), mine)
    check_saved(SECOND, mine)
    said = capsys.readouterr().out
    assert said.count("✓") == 7 and ENTROPY not in said


@pytest.mark.parametrize(
    ("returned", "needed"),
    [("values", None), ("values.tolist()", "of integers"), ("values.astype(float)", "of integers")],
)
def test_a_right_answer_in_a_form_that_would_break_the_later_lab_is_pointed_out(returned, needed):
    """Lab 2 accepts all three. Lab 6 counts votes with `np.bincount`, which needs integers."""
    (copied,) = copied_answers(CHECKOUT, [LABS[5]])[LABS[5]]
    suite, names = Suite.from_json(copied.checks.decode()), {"np": np}
    model = lab_of(SECOND).exercises["predict"]
    ending = f"values = np.array(predictions.tolist())\n    return {returned}"
    exec(model.replace("return np.array(predictions.tolist())", ending), names)
    outcomes = run_here(names["predict"], suite.cases, suite.seconds)
    complaints = list(filter(None, map(Case.complaint, suite.cases, outcomes)))
    assert needed in complaints[0] if needed else complaints == []


@pytest.mark.slow
def test_stock_nbgrader_uses_ours_and_its_feedback_does_not_show_it(course, handout):
    from end_to_end.test_stock_nbgrader import stock_points

    work = {"ada": nbformat.writes(solved(handout, NATS)), "bo": sitting(SECOND).notebook()}
    for student, content in work.items():
        hand_in(course.submitted(student, SECOND), {f"{SECOND}.ipynb": content})
    nbgrader(course.root, "autograde", SECOND)
    earned = stock_points(course, SECOND)["ada"].values()
    assert sum(points or 0 for points in earned) == lab_of(SECOND).total_points
    nbgrader(course.root, "generate_feedback", SECOND, "--student", "bo")
    page = course.feedback("bo", SECOND).read_text("utf-8")
    assert f"# GIVEN: {ENTROPY}" in page and ">log2<" not in page


@pytest.mark.slow
@pytest.mark.parametrize("lab", [LABS[3], LABS[13]])
def test_a_one_file_lab_runs_whole_once_the_answers_are_pasted(new_course, tmp_path, lab):
    release(new_course, [lab], tmp_path / "out", colab=True)
    notebook = filled_in((tmp_path / "out" / f"{lab}.ipynb").read_bytes(), lab)
    answers = {name: cell for each in LABS for name, cell in lab_of(each).exercises.items()}
    to_paste = [cell for cell in notebook.cells if cell.source.startswith(PASTE)]
    for cell in to_paste:
        name = cell.source.split()[4]
        cell.source = f"{answers[name]}\n\ncheck({name})"
    (tmp_path / "mine.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    with kernel(tmp_path) as run:
        assert "passes the public checks" in run(notebook) and errors(notebook) == []
    assert to_paste and all(shown(cell).startswith("✓") for cell in to_paste)
