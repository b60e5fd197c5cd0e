"""What `release` tells the instructor, and what a released lab tells the student."""

import json

import nbformat
import pytest

from handouts.students import filled_in
from own_course.editing import small_course
from support import FIRST, LABS, hand_in, judge, lab_of
from treeschool_grader.authoring.lab_history import note_handed_out
from treeschool_grader.course.settings import load_settings
from treeschool_grader.release.cautions import missing_prerequisites, prerequisites
from treeschool_grader.release.handout import release

SECOND = LABS[1]


def settle(course, text):
    (course.root / "course.toml").write_text(f"format = 1\n{text}")


@pytest.fixture
def new_course(tmp_path):
    return small_course(tmp_path / "course", FIRST, SECOND)


@pytest.mark.parametrize(("year", "n_warnings"), [(2999, 1), (2020, 0)])
def test_it_warns_of_solutions_whose_lab_is_still_open(new_course, tmp_path, year, n_warnings):
    settle(new_course, f"[due]\n1 = {year}-01-01")
    _, warnings = release(new_course, [FIRST], tmp_path / "out", colab=True, solutions=True)
    said = f"These are the solutions of {FIRST}, which is open until 2999-01-01 23:59."
    assert warnings == [said] * n_warnings


@pytest.mark.parametrize(
    ("words", "needed"),
    [
        ("Python's loops, and a little NumPy.", []),
        ("labs 1 and 2.", [{1}, {2}]),
        ("labs 1, 2 and 4", [{1}, {2}, {4}]),
        ("labs 2 to 4.", [{2}, {3}, {4}]),
        ("lab 2's trees or stumps, lab 3's classes", [{2}, {3}]),
        ("folds (lab 4), and forests (lab 6) or boosting (lab 7).", [{4}, {6, 7}]),
        ("Lab 6 or 7", [{6, 7}]),
    ],
)
def test_prerequisites_are_read_from_the_opening(words, needed):
    assert prerequisites(f"Unlike lab 9.\n\n**You need:** {words}\n\nSee lab 8.") == needed


@pytest.mark.parametrize("lab", LABS[1:])
def test_every_later_lab_names_earlier_ones(lab):
    needed = prerequisites(lab_of(lab).cells[0].source)
    assert needed and max(map(max, needed)) < int(lab[:2])


@pytest.mark.parametrize("sign", [None, "together", "released", "was due", "handed in"])
def test_it_warns_of_a_prerequisite_that_students_have_not_had(new_course, sign):
    settle(new_course, f"[due]\n1 = {2020 if sign == 'was due' else 2999}-01-01")
    if sign == "released":
        note_handed_out(new_course, [FIRST])
    if sign == "handed in":
        hand_in(new_course.submitted("ada", FIRST), {f"{FIRST}.ipynb": "{}"})
    labs = [SECOND, FIRST] if sign == "together" else [SECOND]
    assert list(missing_prerequisites(new_course, load_settings(new_course), labs)) == (
        [] if sign else [f"{SECOND} builds on lab 1, which has not been handed out."]
    )


@pytest.mark.parametrize("colab", [False, True])
def test_it_ships_todays_text_points_and_date_though_build_was_skipped(new_course, tmp_path, colab):
    settle(
        new_course,
        'time_zone = "Europe/Berlin"\n[due]\n1 = 2031-03-02\n'
        "[late]\npercent_per_day = 10\nmax_percent = 50",
    )
    solution = nbformat.read(new_course.solution(FIRST), 4)
    solution.cells[0].source += "\n\nBring a pencil."
    hidden = next(cell for cell in solution.cells if cell.id == "hidden_compute_entropy")
    hidden.metadata.nbgrader.points += 4
    nbformat.write(solution, new_course.solution(FIRST))
    before = new_course.notebook(FIRST).read_bytes()

    _, warnings = release(new_course, [FIRST], tmp_path / "out", colab=colab)
    assert len(warnings) == 1 and "Run `treeschool build`" in warnings[0]
    assert new_course.notebook(FIRST).read_bytes() == before
    (path,) = (tmp_path / "out").rglob("*.ipynb")
    opening, terms = ("".join(c["source"]) for c in json.loads(path.read_bytes())["cells"][:2])
    assert "Bring a pencil." in opening
    assert f"{sum(lab_of(FIRST).points.values()) + 4:g} in all: 6.5 for `compute_entropy`" in terms
    assert "2 for the written answer" in terms
    assert "Sunday 2 March 2031, 23:59 (Europe/Berlin)" in terms and "up to 50%" in terms

    result = judge(FIRST).submission(nbformat.writes(filled_in(path.read_bytes(), FIRST)).encode())
    assert (result.points, result.notes) == (lab_of(FIRST).total_points, [])
    assert result.written == "In my own words."
