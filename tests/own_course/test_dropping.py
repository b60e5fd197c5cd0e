"""Dropping exercises, making them given, and what the build must not overwrite."""

import re
import shutil

import pytest

from own_course.editing import (
    Solution,
    answer,
    asserts,
    built,
    code,
    example,
    function,
    handed_in,
    judged,
    points,
    small_course,
)
from support import FIRST, LABS, lab_of, sitting, treeschool
from treeschool.notebook.lab import public_lab
from treeschool.notebook.parsing import split
from treeschool_grader.authoring.build import build
from treeschool_grader.authoring.creation import own_copy
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.errors import UsageError
from treeschool_grader.release.handout import release

GROWING, PRUNING = LABS[1], LABS[4]
BEST = "get_best_split"


@pytest.fixture
def first_labs(tmp_path):
    return small_course(tmp_path / "course", FIRST, GROWING, PRUNING)


def refusal(course, lab):
    with pytest.raises(UsageError) as error:
        build(course, [lab])
    return str(error.value)


def students_lab(course, lab):
    return public_lab(lab, course.notebook(lab).parent)


@pytest.mark.parametrize(
    "labs", [[FIRST, PRUNING], pytest.param(LABS, marks=pytest.mark.slow)], ids=["two", "all"]
)
def test_a_course_as_it_comes_needs_no_build(new_course, labs):
    assert build(new_course, labs) == []


@pytest.mark.parametrize("lab", LABS)
def test_the_text_that_sets_an_exercise_has_a_cell_to_itself(lab):
    cells = lab_of(lab).cells
    for above, cell in zip(cells, cells[1:], strict=False):
        if (cell.grade_id or "").startswith("answer_"):
            assert re.match("### (Exercise|Project|Capstone)", above.source), cell.grade_id
            assert not re.search(r"\n#{1,3} ", re.sub(r"(?s)```.*?```", "", above.source))


@pytest.mark.parametrize("lab", LABS)
def test_dropping_an_exercise_strands_no_helper_that_has_no_need_of_it(lab):
    """That happens if a helper shares its cell with a function that calls the exercise."""
    cells = [split(cell.source)[0] for cell in lab_of(lab).cells if cell.kind == "code"]
    cells = [cell for cell in cells if not any(each.text.startswith("needs(") for each in cell)]
    for dropped in lab_of(lab).exercises:
        by_cell, by_statement = {dropped}, {dropped}
        for cell in cells:
            if any(each.reads & by_cell for each in cell):
                assert any(each.reads & by_statement for each in cell), (dropped, cell[0].text)
                by_cell.update(*(each.binds for each in cell if each.kind != "import"))
            for each in cell * 2:
                by_statement |= each.binds if each.reads & by_statement else set()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("split_dataset", "== 1", "== 0"),
        ("compute_entropy", "len(y) == 0", "len(y) == 0 or len(y) > 12"),
    ],
)
def test_a_model_answer_that_disagrees_with_the_tests_stops_build_and_release(
    tmp_path, name, old, new
):
    course = small_course(tmp_path / "course", FIRST)
    with Solution(course) as lab:
        assert old in lab[f"answer_{name}"].source
        lab[f"answer_{name}"].source = lab[f"answer_{name}"].source.replace(old, new)
    message = refusal(course, FIRST)
    assert f"FUNCTION: {name}`) is a model answer that fails the tests of {name}" in message
    with pytest.raises(UsageError, match="a model answer that fails"):
        release(course, [FIRST], tmp_path / "out", solutions=True)


def test_so_does_given_code_that_was_changed_under_a_model_answer(tmp_path):
    course = small_course(tmp_path / "course", GROWING)
    with Solution(course, GROWING) as lab:
        cell = lab["given_compute_entropy"]
        cell.source = "# GIVEN\n" + cell.source.partition("\n")[2].replace("log2", "log")
    assert "fails the tests of best_threshold" in refusal(course, GROWING)


def test_build_names_each_lab_once_and_ends_with_its_note(tmp_path):
    course = small_course(tmp_path / "course", FIRST)
    with Solution(course) as lab:
        lab.cells.append(code("import scipy.signal, yaml"))
    changed, note = treeschool(course, "build").stdout.splitlines()
    assert changed.startswith(f"updated: {FIRST} (") and note.startswith("Note: ")


def test_dropping_several_and_then_the_cells_that_the_build_lists(first_labs):
    *kept, _, _ = names = list(lab_of(PRUNING).exercises)
    with Solution(first_labs, PRUNING) as lab:
        lab.delete(*(f"answer_{name}" for name in names[-2:]))
    numbers = re.findall(r"(?m)^  cell (\d+) .* needs ", refusal(first_labs, PRUNING))
    with Solution(first_labs, PRUNING) as lab:
        lab.delete(*(lab.cells[int(number) - 1].id for number in numbers))
    assert len(built(first_labs, PRUNING)) == 2
    assert list(students_lab(first_labs, PRUNING).exercises) == kept
    result = judged(first_labs, PRUNING, handed_in(first_labs, PRUNING))
    assert list(points(result)) == kept and result.points == result.max_points


def test_the_optional_part_of_lab_5_can_be_deleted(first_labs):
    with Solution(first_labs, PRUNING) as lab:
        marked = [
            n for n, cell in enumerate(lab.cells) if "End of the optional part" in cell.source
        ]
        del lab.cells[marked[0] : marked[-1] + 1]
    assert built(first_labs, PRUNING) == []
    assert list(students_lab(first_labs, PRUNING).exercises) == list(lab_of(PRUNING).exercises)[:4]


def test_the_line_that_the_build_suggests_gives_the_dropped_code(first_labs):
    with Solution(first_labs) as lab:
        place = lab.cells.index(lab[f"answer_{BEST}"])
        lab.delete(*(f"{role}_{BEST}" for role in ("answer", "check", "hidden")))
    message = refusal(first_labs, FIRST)
    assert "`# GIVEN`) needs get_best_split" in message and message.endswith(example("# GIVEN: "))
    with Solution(first_labs) as lab:
        lab.cells.insert(place, code(example("# GIVEN: ")))
    built(first_labs, FIRST)
    assert BEST in students_lab(first_labs, FIRST).given
    # A student who has the lab as it was is graded by the lab as it is.
    assert judged(first_labs, FIRST, sitting().notebook()).points == 7.5


def test_an_exercise_that_is_made_given(first_labs):
    with Solution(first_labs) as lab:
        cell = lab["answer_compute_entropy"]
        cell.source = cell.source.replace("# GRADED FUNCTION: compute_entropy", "# GIVEN")
    built(first_labs, FIRST, GROWING, PRUNING)
    assert (
        "np.log2" in students_lab(first_labs, FIRST).supplied["compute_entropy"][0].statement.text
    )
    result = judged(first_labs, FIRST, handed_in(first_labs, FIRST))
    assert result.points == result.max_points == 7.5
    assert build(first_labs, [PRUNING], write=False) == []


def test_a_comment_of_the_instructors_survives_in_a_given_answer(first_labs):
    with Solution(first_labs) as lab:
        cell = lab["answer_compute_entropy"]
        cell.source = "# GIVEN\n" + cell.source.replace(
            "    ### START", "    # Mine.\n    ### START"
        )
    built(first_labs, FIRST)
    assert "# Mine." in Solution(first_labs)["given_compute_entropy"].source


def test_a_later_lab_still_copies_from_labs_that_are_gone(first_labs):
    for folder in [*first_labs.root.glob("*/0[12]_*")]:
        shutil.rmtree(folder)
    assert build(first_labs, [PRUNING]) == []


def test_our_labs_do_not_copy_a_courses_own_function_of_the_same_name(first_labs):
    own = answer("mine", function("predict(y)", "return max(y)"))
    with Solution(first_labs) as lab:
        lab.add_below(f"hidden_{BEST}", own, asserts("test", 1, "assert predict([1]) == 1"))
    assert build(first_labs, [PRUNING]) == []


def test_a_filled_cell_follows_its_source_unless_it_was_edited(first_labs):
    with Solution(first_labs) as lab:
        cell = lab["answer_compute_entropy"]
        cell.source = cell.source.replace("len(y) == 0", "not len(y)")
    built(first_labs, PRUNING)
    with Solution(first_labs, PRUNING) as lab:
        assert "not len(y)" in lab["given_compute_entropy"].source
        lab["given_compute_entropy"].source += "\n\nMINE = 1"
    assert "would lose your line `MINE = 1`" in refusal(first_labs, PRUNING)


def test_a_dropped_exercises_hidden_cell_is_not_removed_with_an_assert_in_it(first_labs):
    with Solution(first_labs) as lab:
        lab[f"hidden_{BEST}"].source += "\nassert 2 > 1"
        lab.delete(f"answer_{BEST}", f"check_{BEST}")
    assert "has lines of yours" in refusal(first_labs, FIRST)


def test_the_checks_go_when_the_lab_is_ours_again(first_labs):
    ours = first_labs.solution(FIRST).read_bytes()
    with Solution(first_labs) as lab:
        lab.cells.append(code("print('Well done')"))
    built(first_labs, FIRST)
    own_copy(first_labs, first_labs.root / "work")
    assert len(list(first_labs.root.glob(f"*/{FIRST}/checks/the-lab.json"))) == 3
    shutil.rmtree(first_labs.root / "work")
    first_labs.solution(FIRST).write_bytes(ours)
    built(first_labs, FIRST)
    assert not list(first_labs.root.glob(f"*/{FIRST}/checks"))
    assert load_lab(first_labs, FIRST).total_points == 10
