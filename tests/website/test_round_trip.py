"""Lab 1 in a real browser: from the page to the grade, and back."""

import json

import nbformat
import pytest

from own_course.editing import small_course
from support import FIRST, grade, hand_in, lab_of, sitting

ENTROPY, SPLIT, BEST = "answer_compute_entropy", "answer_split_dataset", "answer_get_best_split"
WORDS = "- B, by 0.28 bits to 0.02 </script> 信息"
pytestmark = pytest.mark.xdist_group("first site")


def test_a_lab_done_in_the_page_earns_the_same_points_from_grade(tab, first_address, tmp_path):
    answers = dict(lab_of(FIRST).exercises)
    mistake = sitting().mistakes["get_best_split"][0]
    answers["get_best_split"] = sitting().slip("get_best_split", mistake.name)
    tab.open_lab(first_address, FIRST)
    for name, code in answers.items():
        said = tab.check(f"answer_{name}", code)
        assert said.startswith(f"✗ {name}" if name == "get_best_split" else f"✓ {name}: all")
    assert mistake.hint.replace("`", "") in said
    # As a code cell, this would replace the answer.
    scratch = "def compute_entropy(y):\n    return 7\ncompute_entropy(is_cat), is_cat.shape"
    assert tab.scratch(ENTROPY, scratch).strip() == "(7, (10,))"
    tab.write("written", WORDS)

    tab.open_lab(first_address, FIRST)
    assert tab.text("#work-panel tbody").count("✓ passed") == 3
    notebook = tab.download("#work-panel [data-download]")
    nbformat.validate(nbformat.reads(notebook.decode(), 4))
    in_jupyter = sitting().notebook(answers, WORDS)
    course = small_course(tmp_path / "course", FIRST)
    files = {f"page/{FIRST}.ipynb": notebook, f"jupyter/{FIRST}.ipynb": in_jupyter}
    graded = grade(course, 1, hand_in(tmp_path / "in", files))["by_student"]
    assert 7.5 <= graded["page"]["points"] == graded["jupyter"]["points"] < 10
    results = {s: json.loads(course.result(s, FIRST).read_bytes()) for s in graded}
    assert results["page"]["written"] == WORDS
    assert results["page"]["notes"] == results["jupyter"]["notes"]
    tab.go(first_address)
    tab.wait_for("[data-progress]:not(:empty)")
    assert tab.text("[data-progress]") == "✓ 3 of 4 passed"

    # On another computer, where something else was begun.
    tab.js("() => localStorage.clear()")
    tab.open_lab(first_address, FIRST)
    tab.write(SPLIT, "begun = True")
    assert "Loaded 5 answers" in tab.load(tmp_path / f"in/page/{FIRST}.ipynb")
    assert {name: tab.written(FIRST, f"answer_{name}")["text"] for name in answers} == answers
    assert tab.written(FIRST, SPLIT)["earlier"] == ["begun = True"]
    assert tab.written(FIRST, f"scratch/{ENTROPY}")["text"] == scratch
    assert tab.written(FIRST, "written")["text"] == WORDS
