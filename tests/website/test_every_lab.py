"""Every lab's answers, right and wrong, in the Python of real browsers."""

import ast

import pytest

from labs.folders import right_answers
from support import LABS, judge, lab_of, sitting
from website.tabs import ChromiumTab

NEED_A_LIBRARY = {
    "BoostedRegressor": "scikit-learn",
    "BoostedClassifier": "scikit-learn",
    "predict_delays": "pandas",
}
# This answer calls SciPy's sigmoid.
NOT_NUMPY_ALONE = {("blind_fluent.py", "to_xgboost_json"): "No module named 'scipy'"}
pytestmark = pytest.mark.slow


def with_answer(lab, **cells):
    return {f"answer_{name}": code for name, code in (lab_of(lab).exercises | cells).items()}


def hint_outside_a_browser(lab, name, cell):
    """Return the hint after the clues, which withdraw one that has too little evidence."""
    code = lab_of(lab).code_with({name: cell})
    [finding] = judge(lab).findings(code, [name], clues=True)
    return judge(lab).result(code, finding).feedback.hint


def surprises_of(tab, lab, name):
    """Yield what the page says of a model answer, an alternative or a mistake, if it is wrong."""
    exercise = lab_of(lab).declared[name]
    right = [
        lab_of(lab).exercises[name],
        *(sitting(lab).cell(name, a) for a in exercise.alternatives),
    ]
    for mistake in exercise.mistakes:
        tab.put(lab, with_answer(lab, **{name: (cell := lab_of(lab).with_mistake(name, mistake))}))
        said = tab.check_at_once(f"answer_{name}")
        if f"✗ {name}:" not in said:
            yield f"{mistake.name}: {said}"
        elif mistake.hint.replace("`", "") not in said and not uses_a_library(exercise, said):
            if "Hint:" in said or hint_outside_a_browser(lab, name, cell):
                yield f"{mistake.name}: {said}"
    for cell in reversed(right):
        tab.put(lab, with_answer(lab, **{name: cell}))
        said = tab.check_at_once(f"answer_{name}")
        if f"✓ {name}:" not in said and (cell is right[0] or not uses_a_library(exercise, said)):
            yield f"{cell}\n{said}"


def uses_a_library(exercise, said):
    return not exercise.from_scratch and "no other library" in said


def failures_of(tab, lab, path):
    """Load someone else's right answers, and yield what the page says of any that it refuses."""
    defined = {getattr(node, "name", None) for node in ast.parse(path.read_bytes()).body}
    tab.put(lab, with_answer(lab))
    assert "Loaded" in tab.load(path)
    for name, exercise in lab_of(lab).declared.items():
        if name in defined - NEED_A_LIBRARY.keys():
            said = tab.check_at_once(f"answer_{name}")
            wanted = NOT_NUMPY_ALONE.get((path.name, name), f"✓ {name}:")
            if wanted not in said and not uses_a_library(exercise, said):
                yield f"{path.name}: {said}"


@pytest.mark.parametrize("lab", LABS)
def test_answers_get_the_ticks_hints_and_points_of_jupyter(tab, whole_address, lab):
    tab.open_lab(whole_address, lab)
    surprises = []
    for name in lab_of(lab).exercises:
        if name in NEED_A_LIBRARY:
            assert f"needs {NEED_A_LIBRARY[name]}" in tab.text(f"#box-answer_{name} .warning")
        else:
            surprises += surprises_of(tab, lab, name)

    tab.write("written", "My words.")
    result = judge(lab).submission(tab.download("#work-panel [data-download]"))
    assert {each.status for each in result.exercises} == {"passed"}
    assert (result.points, result.written, result.notes) == (result.max_points, "My words.", [])

    # These were written with 64-bit integers in mind. The browsers have the same Python.
    for path in right_answers(lab) if isinstance(tab, ChromiumTab) else ():
        surprises += failures_of(tab, lab, path)
    assert not surprises, "\n\n".join(surprises)
