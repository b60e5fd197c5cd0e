"""Lab 13 promises any right answer the libraries' values, even one that returns plain lists."""

from unittest.mock import Mock

import nbformat
import pytest

from support import CHECKOUT, ROOT

LAB = "13_categories"


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", sorted(ROOT.glob(f"tests/answers/{LAB}/*.py")), ids=lambda p: p.stem
)
def test_a_valid_alternative_agrees_with_the_libraries(path):
    cells = nbformat.read(CHECKOUT.solution(LAB), as_version=4).cells
    setup, *rest = (cell.source for cell in cells if cell.cell_type == "code")
    names = {}
    exec(setup, names)
    exec(path.read_text(encoding="utf-8"), names)
    names |= {name: Mock() for name in "check check_saved needs plots draw_tree slider".split()}
    for code in rest:
        if "# GRADED FUNCTION" not in code and "hidden_tests" not in code:
            exec(code, names)
    for result in ["encoded", "subsets", "leaves", "classes"]:
        assert abs(names[f"your_{result}"] - names[f"library_{result}"]).max() < 1e-5, result
