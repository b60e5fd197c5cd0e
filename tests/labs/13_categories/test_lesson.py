"""Lab 13 promises any right answer the libraries' values, even one that returns plain lists."""

import pytest

from labs.folders import right_answers
from labs.lesson import lesson_run_with

LAB = "13_categories"


@pytest.mark.slow
@pytest.mark.parametrize("path", right_answers(LAB), ids=lambda p: p.stem)
def test_a_valid_alternative_agrees_with_the_libraries(path):
    names = lesson_run_with(LAB, path.read_text(encoding="utf-8"))
    for result in ["encoded", "subsets", "leaves", "classes"]:
        assert abs(names[f"your_{result}"] - names[f"library_{result}"]).max() < 1e-5, result
