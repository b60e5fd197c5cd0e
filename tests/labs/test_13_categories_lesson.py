"""Lab 13 promises any right answer the libraries' values, even one that returns plain lists."""

import pytest

from labs.lesson import lesson_run_with
from support import ROOT

LAB = "13_categories"


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", sorted(ROOT.glob(f"tests/answers/{LAB}/*.py")), ids=lambda p: p.stem
)
def test_a_valid_alternative_agrees_with_the_libraries(path):
    names = lesson_run_with(LAB, path.read_text(encoding="utf-8"))
    for result in ["encoded", "subsets", "leaves", "classes"]:
        assert abs(names[f"your_{result}"] - names[f"library_{result}"]).max() < 1e-5, result
