"""Lab 12 promises any right answer the library's numbers, however it breaks ties."""

from unittest.mock import Mock

import nbformat
import numpy as np
import pytest

from support import CHECKOUT, ROOT

LAB = "12_explaining"


def lesson_run_with(answers):
    """The lesson's variables, with these answers or its own, and without checks or figures."""
    cells = nbformat.read(CHECKOUT.solution(LAB), as_version=4).cells
    setup, *rest = (cell.source for cell in cells if cell.cell_type == "code")
    names = {}
    exec(setup, names)
    exec(answers, names)
    names |= {name: Mock() for name in "check check_saved needs plots draw_tree slider".split()}
    for code in rest:
        if "hidden_tests" not in code and not (answers and "# GRADED FUNCTION" in code):
            exec(code, names)
    return names


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [None, *sorted(ROOT.glob(f"tests/answers/{LAB}/*.py"))],
    ids=lambda path: path.stem if path else "model",
)
def test_a_right_answer_agrees_with_the_library(path):
    names = lesson_run_with(path.read_text(encoding="utf-8") if path else "")
    pairs = {name: (names[name], names[f"library_{name}"]) for name in ("price_shap", "label_shap")}
    for loss, model in names["constrained"].items():
        margins = names["predict_margin"](model, names["gems"].X_test)
        pairs[loss] = margins, names["library_margins"][loss]
    for name, (yours, theirs) in pairs.items():
        gaps = np.abs(yours - theirs)
        relative = np.max(gaps / np.maximum(1, np.abs(theirs)))
        print(f"{name}: gap {gaps.max():.1e}, or {relative:.1e} relative above 1")
        assert (relative if name.endswith("shap") else gaps.max()) < 1e-5
