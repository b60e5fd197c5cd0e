"""Lab 12 promises any right answer the library's numbers, however it breaks ties."""

import numpy as np
import pytest

from labs.folders import right_answers
from labs.lesson import lesson_run_with

LAB = "12_explaining"


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [None, *right_answers(LAB)],
    ids=lambda path: path.stem if path else "model",
)
def test_a_right_answer_agrees_with_the_library(path):
    names = lesson_run_with(LAB, path.read_text(encoding="utf-8") if path else "")
    pairs = {name: (names[name], names[f"library_{name}"]) for name in ("price_shap", "label_shap")}
    for loss, model in names["constrained"].items():
        margins = names["predict_margin"](model, names["gems"].X_test)
        pairs[loss] = margins, names["library_margins"][loss]
    for name, (yours, theirs) in pairs.items():
        gaps = np.abs(yours - theirs)
        relative = np.max(gaps / np.maximum(1, np.abs(theirs)))
        print(f"{name}: gap {gaps.max():.1e}, or {relative:.1e} relative above 1")
        assert (relative if name.endswith("shap") else gaps.max()) < 1e-5
