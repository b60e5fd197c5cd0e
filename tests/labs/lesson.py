"""Running a lesson's code in this process, to compare what it computes with a library."""

from unittest.mock import Mock

import nbformat

from support import CHECKOUT


def lesson_run_with(lab, answers):
    """The lesson's variables, with these answers or its own, and without checks or figures."""
    cells = nbformat.read(CHECKOUT.solution(lab), as_version=4).cells
    setup, *rest = (cell.source for cell in cells if cell.cell_type == "code")
    names = {}
    exec(setup, names)
    exec(answers, names)
    names |= {name: Mock() for name in "check check_saved needs plots draw_tree slider".split()}
    for code in rest:
        if "hidden_tests" not in code and not (answers and "# GRADED FUNCTION" in code):
            exec(code, names)
    return names
