"""Lab 08 promises any right answer the library's predictions, however it breaks ties."""

from unittest.mock import Mock

import nbformat
import numpy as np
import pytest

from support import CHECKOUT, ROOT

LAB = "08_xgboost"


def lesson_run_with(alternative):
    """The lesson's variables, with the alternative's answers and without checks or figures."""
    cells = nbformat.read(CHECKOUT.solution(LAB), as_version=4).cells
    setup, *rest = (cell.source for cell in cells if cell.cell_type == "code")
    names = {}
    exec(setup, names)
    exec(alternative, names)
    names |= {name: Mock() for name in "check check_saved needs plots draw_tree slider".split()}
    for code in rest:
        if "# GRADED FUNCTION" not in code and "hidden_tests" not in code:
            exec(code, names)
    return names


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", sorted(ROOT.glob(f"tests/answers/{LAB}/*.py")), ids=lambda p: p.stem
)
def test_a_valid_alternative_agrees_with_the_library(path):
    names = lesson_run_with(path.read_text(encoding="utf-8"))
    assert np.abs(names["your_margins"] - names["library_margins"]).max() < 1e-5
    assert np.abs(names["your_prices"] - names["library_prices"]).max() < 0.01
