"""A probe for a flattened tree, and the rule that a file holds the model that it was made from."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from treeschool.export.xgboost_file import LOGISTIC, fault_in
from treeschool.model.complaint import Complaint
from treeschool.tree import Ensemble, Node

LARGE = 3.4e38
_NUMBERS = ("value", "feature", "threshold", "missing_left")


def types_in_lists(function: Callable[..., Any], tree: Node) -> dict[str, str]:
    """Called as usual, and then the types in each list are named."""

    def named(item: Any, key: str) -> str:
        kind = int if key == "default_left" and type(item) is bool else type(item)
        return f"{kind.__module__}.{kind.__name__}".removeprefix("builtins.")

    return {
        key: " and ".join(sorted({named(item, key) for item in items}))
        if isinstance(items, list)
        else "not a list"
        for key, items in function(tree).items()
    }


def types_from_numpy(function: Callable[..., Any], tree: Node) -> dict[str, str]:
    """Called on this tree with NumPy's numbers in it, and then each list's types are named."""

    def converted(node: Node) -> Node:
        numbers: dict[str, Any] = {name: np.array(getattr(node, name))[()] for name in _NUMBERS}
        return Node(**numbers, children=list(map(converted, node.children)))

    return types_in_lists(function, converted(tree))


def with_numpy_base(function: Callable[..., Any], model: Ensemble, *others: Any) -> Any:
    """Called on this model, with its base as an `np.float64`, which is what `y.mean()` gives."""
    return function(replace(model, base=np.float64(model.base)), *others)


def differs_from_model(
    got: Any, model: Ensemble, n_features: int, objective: str
) -> Complaint | None:
    if not isinstance(got, str):
        return Complaint("not text to save", "The result should be text, as `json.dumps` makes.")
    if fault := fault_in(got):
        return fault
    learner = json.loads(got)["learner"]
    settings, trees = learner["learner_model_param"], learner["gradient_booster"]["model"]["trees"]
    if (named := learner["objective"]["name"]) != objective:
        return Complaint("another objective", f"The objective is {named}, not {objective}.")
    if settings["num_feature"] != str(n_features):
        return Complaint("another width", f"`num_feature` should be '{n_features}'.")
    score = float(settings["base_score"])
    base = math.log(score / (1 - score)) if objective == LOGISTIC else score
    if not _is_close(base, model.base):
        starts = f"XGBoost would start from a margin of {base:.7g}, and not {model.base:.7g}."
        return Complaint("another base", f"With a `base_score` of {score}, {starts}")
    if len(trees) != len(model.trees):
        counts = f"The file has {len(trees)} of them, and the model has {len(model.trees)}."
        return Complaint("trees lost", f"Every tree should be in the file. {counts}")
    for number, (saved, tree) in enumerate(zip(trees, model.trees, strict=True)):
        if not _holds(saved, 0, tree):
            return Complaint("another tree", f"Tree {number} of the file is not the model's.")
        if any(saved["base_weights"] + saved["loss_changes"] + saved["sum_hessian"]):
            return Complaint("not zeros", "A tree's last three lists should hold only 0.0.")
    return None


def _holds(saved: dict[str, Any], at: int, node: Node) -> bool:
    """Return whether the file's node `at`, and all below it, are `node`."""
    left, number = saved["left_children"][at], saved["split_conditions"][at]
    if node.is_leaf or left == -1:
        return node.is_leaf and left == -1 and _is_close(number, node.value)
    return (
        (saved["split_indices"][at], saved["default_left"][at]) == (node.feature, node.missing_left)
        and _is_close(number, sorted([-LARGE, node.threshold or 0.0, LARGE])[1])
        and all(_holds(saved, left + side, child) for side, child in enumerate(node.children))
    )


def _is_close(got: float, expected: float) -> bool:
    return math.isclose(got, expected, rel_tol=1e-6, abs_tol=1e-6)
