"""Writing a booster in XGBoost's JSON."""

from __future__ import annotations

import json
import math
from typing import Any

import numpy as np

from treeschool.tree import Ensemble, Node
from treeschool_reference.booster_inputs import LOGISTIC, require_objective

# JSON has no infinity. This is just below the largest float32.
LARGE = 3.4e38


def flatten_tree(tree: Node) -> dict[str, list[Any]]:
    """Return a tree as XGBoost's six lists of plain numbers, with its nodes breadth first."""
    nodes, level = list[Node](), [tree]
    while level:
        nodes += level
        level = [child for node in level for child in node.children]
    is_inner = np.array([not node.is_leaf for node in nodes])
    # The k-th inner node, counting from 1, has the children 2k - 1 and 2k.
    right = 2 * np.cumsum(is_inner)
    numbers = [node.value if node.is_leaf else node.threshold for node in nodes]
    return {
        "left_children": np.where(is_inner, right - 1, -1).tolist(),
        "right_children": np.where(is_inner, right, -1).tolist(),
        "parents": [-1, *np.flatnonzero(is_inner).repeat(2).tolist()],
        "split_indices": (is_inner * [node.feature or 0 for node in nodes]).tolist(),
        "split_conditions": np.array(numbers, dtype=float).clip(-LARGE, LARGE).tolist(),
        "default_left": (is_inner * [int(node.missing_left or 0) for node in nodes]).tolist(),
    }


def to_xgboost_json(model: Ensemble, n_features: int, objective: str) -> str:
    """Return the text of a file that XGBoost loads, to predict as the model does."""
    require_objective(objective)
    if not model.trees:
        raise ValueError("XGBoost cannot load a model with no trees")
    base = float(model.base)
    base_score = 0.5 + math.tanh(base / 2) / 2 if objective == LOGISTIC else base
    width = {"num_feature": str(n_features)}
    trees = [{"id": id, **_tree_entry(tree, width)} for id, tree in enumerate(model.trees)]
    forest = {
        "gbtree_model_param": {"num_trees": str(len(trees))},
        "tree_info": [0] * len(trees),
        "trees": trees,
    }
    learner = {
        "attributes": {},
        "objective": {"name": objective},
        "learner_model_param": {"base_score": repr(base_score), "num_class": "0", **width},
        "gradient_booster": {"name": "gbtree", "model": forest},
    }
    return json.dumps({"learner": learner}, allow_nan=False)


def _tree_entry(tree: Node, width: dict[str, str]) -> dict[str, Any]:
    n_nodes = 2 * tree.n_leaves - 1
    unused = dict.fromkeys(["base_weights", "loss_changes", "sum_hessian"], [0.0] * n_nodes)
    sizes = {"num_nodes": str(n_nodes), "size_leaf_vector": "1", **width}
    return {"tree_param": sizes, **flatten_tree(tree), **unused}
