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
)
from support import FIRST, LABS, lab_of, sitting
from treeschool.notebook.lab import public_lab
from treeschool_grader.authoring.build import build
from treeschool_grader.authoring.creation import own_copy
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.errors import UsageError

GROWING, PRUNING = LABS[1], LABS[4]
BEST = "get_best_split"


def refusal(course, lab):
    with pytest.raises(UsageError) as error:
        build(course, [lab])
    return str(error.value)


def students_lab(course, lab):
    return public_lab(lab, course.notebook(lab).parent)


def test_a_course_as_it_comes_needs_no_build(new_course):
    assert build(new_course, LABS) == []


def test_dropping_several_and_then_the_cells_that_the_build_lists(new_course):
    *kept, _, _ = names = list(lab_of(PRUNING).exercises)
    with Solution(new_course, PRUNING) as lab:
        lab.delete(*(f"answer_{name}" for name in names[-2:]))
    numbers = re.findall(r"(?m)^  cell (\d+) .* needs ", refusal(new_course, PRUNING))
    with Solution(new_course, PRUNING) as lab:
        lab.delete(*(lab.cells[int(number) - 1].id for number in numbers))
    assert len(built(new_course, PRUNING)) == 2
    assert list(students_lab(new_course, PRUNING).exercises) == kept
    result = judged(new_course, PRUNING, handed_in(new_course, PRUNING))
    assert list(points(result)) == kept and result.points == result.max_points


def test_the_optional_part_of_lab_5_can_be_deleted(new_course):
    with Solution(new_course, PRUNING) as lab:
        marked = [
            n for n, cell in enumerate(lab.cells) if "End of the optional part" in cell.source
        ]
        del lab.cells[marked[0] : marked[-1] + 1]
    assert built(new_course, PRUNING) == []
    assert list(students_lab(new_course, PRUNING).exercises) == list(lab_of(PRUNING).exercises)[:4]


def test_the_line_that_the_build_suggests_gives_the_dropped_code(new_course):
    with Solution(new_course) as lab:
        place = lab.cells.index(lab[f"answer_{BEST}"])
        lab.delete(*(f"{role}_{BEST}" for role in ("answer", "check", "hidden")))
    message = refusal(new_course, FIRST)
    assert "`# GIVEN`) needs get_best_split" in message and message.endswith(example("# GIVEN: "))
    with Solution(new_course) as lab:
        lab.cells.insert(place, code(example("# GIVEN: ")))
    built(new_course, FIRST)
    assert BEST in students_lab(new_course, FIRST).given
    # A student who has the lab as it was is graded by the lab as it is.
    assert judged(new_course, FIRST, sitting().notebook()).points == 7.5


def test_an_exercise_that_is_made_given(new_course):
    with Solution(new_course) as lab:
        cell = lab["answer_compute_entropy"]
        cell.source = cell.source.replace("# GRADED FUNCTION: compute_entropy", "# GIVEN")
    built(new_course, FIRST, GROWING, PRUNING)
    assert (
        "np.log2" in students_lab(new_course, FIRST).supplied["compute_entropy"][0].statement.text
    )
    result = judged(new_course, FIRST, handed_in(new_course, FIRST))
    assert result.points == result.max_points == 7.5
    assert build(new_course, [PRUNING], write=False) == []


def test_a_comment_of_the_instructors_survives_in_a_given_answer(new_course):
    with Solution(new_course) as lab:
        cell = lab["answer_compute_entropy"]
        cell.source = "# GIVEN\n" + cell.source.replace(
            "    ### START", "    # Mine.\n    ### START"
        )
    built(new_course, FIRST)
    assert "# Mine." in Solution(new_course)["given_compute_entropy"].source


def test_a_later_lab_still_copies_from_labs_that_are_gone(new_course):
    for folder in [*new_course.root.glob("*/0[12]_*")]:
        shutil.rmtree(folder)
    assert build(new_course, [PRUNING]) == []


def test_our_labs_do_not_copy_a_courses_own_function_of_the_same_name(new_course):
    own = answer("mine", function("predict(y)", "return max(y)"))
    with Solution(new_course) as lab:
        lab.add_below(f"hidden_{BEST}", own, asserts("test", 1, "assert predict([1]) == 1"))
    assert build(new_course, [PRUNING]) == []


def test_a_filled_cell_follows_its_source_unless_it_was_edited(new_course):
    with Solution(new_course) as lab:
        cell = lab["answer_compute_entropy"]
        cell.source = cell.source.replace("len(y) == 0", "not len(y)")
    built(new_course, PRUNING)
    with Solution(new_course, PRUNING) as lab:
        assert "not len(y)" in lab["given_compute_entropy"].source
        lab["given_compute_entropy"].source += "\n\nMINE = 1"
    assert "would lose your line `MINE = 1`" in refusal(new_course, PRUNING)


def test_a_dropped_exercises_hidden_cell_is_not_removed_with_an_assert_in_it(new_course):
    with Solution(new_course) as lab:
        lab[f"hidden_{BEST}"].source += "\nassert 2 > 1"
        lab.delete(f"answer_{BEST}", f"check_{BEST}")
    assert "has lines of yours" in refusal(new_course, FIRST)


def test_the_checks_go_when_the_lab_is_ours_again(new_course):
    ours = new_course.solution(FIRST).read_bytes()
    with Solution(new_course) as lab:
        lab.cells.append(code("print('Well done')"))
    built(new_course, FIRST)
    own_copy(new_course, new_course.root / "work")
    assert len(list(new_course.root.glob(f"*/{FIRST}/checks/the-lab.json"))) == 3
    shutil.rmtree(new_course.root / "work")
    new_course.solution(FIRST).write_bytes(ours)
    built(new_course, FIRST)
    assert not list(new_course.root.glob(f"*/{FIRST}/checks"))
    assert load_lab(new_course, FIRST).total_points == 10
