"""Reads the trees of a fitted XGBoost model into the course's own types."""

from __future__ import annotations

import json
import math
from typing import Any

import numpy as np

from treeschool.tree import Ensemble, Node

SQUARED, LOGISTIC = "reg:squarederror", "binary:logistic"


def from_xgboost(fitted: Any) -> Ensemble:
    """Return all the trees of an `XGBRegressor`, an `XGBClassifier` or a `Booster`.

    The model must have one output, numeric features, and one of lab 8's two losses. Every node
    gets its `cover`. Only leaves get a `value`.
    """
    booster = fitted.get_booster() if hasattr(fitted, "get_booster") else fitted
    learner = json.loads(booster.save_raw("json"))["learner"]
    objective = learner["objective"]["name"]
    if objective not in (SQUARED, LOGISTIC):
        raise ValueError(f"The objective must be {SQUARED} or {LOGISTIC}, not {objective}.")
    bases = _float32(learner["learner_model_param"]["base_score"].strip("[]").split(","))
    if learner["gradient_booster"]["name"] != "gbtree" or len(bases) > 1:
        raise ValueError("The model must be a plain booster of trees, with one output.")
    base = math.log(bases[0] / (1 - bases[0])) if objective == LOGISTIC else bases[0]
    trees = learner["gradient_booster"]["model"]["trees"]
    return Ensemble([_read_tree(tree) for tree in trees], base=base)


def _read_tree(saved: dict[str, Any]) -> Node:
    if any(saved["split_type"]):
        raise ValueError("The model splits on categories. Only thresholds can be read.")
    numbers, gains, covers = (
        _float32(saved[key]) for key in ("split_conditions", "loss_changes", "sum_hessian")
    )

    def node_at(index: int) -> Node:
        if saved["left_children"][index] == -1:
            return Node(numbers[index], cover=covers[index])
        return Node(
            feature=saved["split_indices"][index],
            threshold=numbers[index],
            children=[node_at(saved[side][index]) for side in ("left_children", "right_children")],
            gain=gains[index],
            missing_left=bool(saved["default_left"][index]),
            cover=covers[index],
        )

    return node_at(0)


def _float32(numbers: list[Any]) -> list[float]:
    """Return the exact float32 numbers that the file's short decimals stand for."""
    return np.array(numbers, dtype=np.float32).astype(float).tolist()
