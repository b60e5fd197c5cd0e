"""Lab 08 promises any right answer the library's predictions, however it breaks ties."""

import numpy as np
import pytest

from labs.folders import right_answers
from labs.lesson import lesson_run_with

LAB = "08_xgboost"


@pytest.mark.slow
@pytest.mark.parametrize("path", right_answers(LAB), ids=lambda p: p.stem)
def test_a_valid_alternative_agrees_with_the_library(path):
    names = lesson_run_with(LAB, path.read_text(encoding="utf-8"))
    assert np.abs(names["your_margins"] - names["library_margins"]).max() < 1e-5
    assert np.abs(names["your_prices"] - names["library_prices"]).max() < 0.01
