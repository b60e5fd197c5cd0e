"""An answer that does none of an exercise's real work earns a quarter of its points at most."""

import ast
import re

import pytest

from labs.folders import wrong_answers
from support import FIRST, LABS, judged, lab_of
from treeschool_grader.course.course_lab import declaration_of
from treeschool_grader.declare import Mistake

EXERCISES = [
    pytest.param(lab, exercise.name, marks=() if lab == FIRST else pytest.mark.slow)
    for lab in LABS
    for exercise in declaration_of(lab).exercises
]

# The model answer with its result hollowed out, so that only the shape is right.
HOLLOW = """
def hollow(value):
    from treeschool import Ensemble, Node
    if isinstance(value, Node):
        return value.as_leaf()
    if isinstance(value, Ensemble):
        return Ensemble([tree.as_leaf() for tree in value.trees], value.weights, value.base)
    if isinstance(value, dict):
        return {key: hollow(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [hollow(item) for item in value]
    return None if value is None else np.zeros_like(value)[()]
"""


def parameters(function):
    """All of a function's parameters, and those that a caller must give."""
    names = [each.arg for each in function.args.args]
    needed = names[: len(names) - len(function.args.defaults)]
    return names + [each.arg for each in function.args.kwonlyargs], needed


def passed_on(lab, name):
    """Answers that return an argument, or what an earlier or a given function makes of them."""
    cells = [cell.source for cell in lab_of(lab).cells if cell.source.startswith("# GIVEN")]
    for exercise, cell in lab_of(lab).exercises.items():
        cells.append(cell)
        if exercise == name:
            break
    *earlier, own = (
        node
        for cell in cells
        for node in ast.parse(cell).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    )
    if isinstance(own, ast.ClassDef):
        return
    others = [node for node in earlier if isinstance(node, ast.FunctionDef)]
    has, _ = parameters(own)
    yield from (f"return {each}" for each in has)
    for other in others:
        _, needed = parameters(other)
        if set(needed) <= set(has):
            yield f"return {other.name}({', '.join(needed)})"


def lazy_cells(lab, name):
    model = re.sub(rf"\b{name}\(", "right(", lab_of(lab).exercises[name])
    wrapper = f"def {name}(*args, **kwargs): return hollow(right(*args, **kwargs))"
    yield "hollow", "\n".join([model, HOLLOW, wrapper])
    # The capstone allows any method, and promises a third of its points for each baseline beaten.
    forwarded = () if name == "fit_predict" else passed_on(lab, name)
    listed = wrong_answers(lab, "WITHOUT_THE_IDEA").get(name)
    assert listed, f"Add {name} to WITHOUT_THE_IDEA in tests/labs/{lab}/wrong_answers.py."
    for answer in [*forwarded, *listed]:
        yield str(answer), lab_of(lab).with_mistake(name, Mistake("lazy", "", answer))


@pytest.mark.parametrize(("lab", "name"), EXERCISES)
def test_a_lazy_answer_earns_a_quarter_at_most(lab, name):
    shares = {}
    for label, cell in lazy_cells(lab, name):
        ast.parse(cell)  # a slip in this file must not pass for a low score
        result = judged(lab, name, cell)
        shares[label] = result.points / result.max_points
    # Points are rounded to two places.
    assert {label: share for label, share in shares.items() if share > 0.253} == {}
