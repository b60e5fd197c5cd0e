"""Every lab's answers, right and wrong, in the Python of real browsers."""

import ast

import pytest

from labs.folders import right_answers
from support import LABS, judge, lab_of, sitting

NEED_A_LIBRARY = {
    "BoostedRegressor": "scikit-learn",
    "BoostedClassifier": "scikit-learn",
    "predict_delays": "pandas",
}
pytestmark = [pytest.mark.slow, pytest.mark.parametrize("lab", LABS)]


def with_answer(lab, **cells):
    return {f"answer_{name}": code for name, code in (lab_of(lab).exercises | cells).items()}


def test_answers_get_the_ticks_and_hints_of_jupyter(tab, whole_address, lab):
    tab.open_lab(whole_address, lab)
    surprises = []
    for name, exercise in lab_of(lab).declared.items():
        if name in NEED_A_LIBRARY:
            assert f"needs {NEED_A_LIBRARY[name]}" in tab.text(f"#box-answer_{name} .warning")
            continue
        cells = {lab_of(lab).with_mistake(name, each): each.hint for each in exercise.mistakes}
        right = [sitting(lab).cell(name, each) for each in exercise.alternatives]
        cells |= dict.fromkeys([*right, lab_of(lab).exercises[name]], f"✓ {name}:")
        for cell, wanted in cells.items():
            tab.put(lab, with_answer(lab, **{name: cell}))
            said = tab.check_at_once(f"answer_{name}")
            # A capstone's other answers may use the libraries.
            uses_library = not exercise.from_scratch and "no other library" in said
            if wanted.replace("`", "") not in said and not uses_library:
                surprises.append(f"{cell}\n\nwanted: {wanted}\n\n{said}")
    assert not surprises, "\n\n======\n".join(surprises)

    tab.write("written", "My words.")
    result = judge(lab).submission(tab.download("#work-panel [data-download]"))
    assert {each.status for each in result.exercises} == {"passed"}
    assert (result.points, result.written, result.notes) == (result.max_points, "My words.", [])


def test_other_peoples_right_answers_pass_with_32_bit_integers(chromium, whole_address, lab):
    chromium.open_lab(whole_address, lab)
    failures = []
    for path in right_answers(lab):
        text = path.read_text(encoding="utf-8")
        defined = {getattr(node, "name", None) for node in ast.parse(text).body}
        names = [name for name in lab_of(lab).exercises if name in defined]
        chromium.put(lab, with_answer(lab))
        assert "Loaded" in chromium.load(path)
        for name in (each for each in names if each not in NEED_A_LIBRARY):
            said = chromium.check_at_once(f"answer_{name}")
            if f"✓ {name}:" not in said and "no other library" not in said:
                failures.append(f"{path.name}: {said}")
    assert not failures, "\n\n".join(failures)
