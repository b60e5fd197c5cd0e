"""Validating a model in XGBoost's JSON, and loading it.

XGBoost trusts its files. A repeated tree id can crash the process, and children that are not
neighbours load silently and give wrong predictions. So only one form of the file is let through.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from treeschool.model.complaint import Complaint
from treeschool.xgboost_trees import LOGISTIC, SQUARED

_LARGEST = float(np.finfo(np.float32).max)
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_COUNT = re.compile(r"[1-9][0-9]{0,8}")
_KINDS = {str: "text", int: "an int", float: "a float", list: "a list", dict: "a dict"}
_NODE_LISTS: dict[str, Any] = {
    **dict.fromkeys(["left_children", "right_children", "parents", "split_indices"], [int]),
    "default_left": [bool],
    **dict.fromkeys(["split_conditions", "base_weights", "loss_changes", "sum_hessian"], [float]),
}
_TREE = {
    "id": int,
    "tree_param": dict.fromkeys(["num_nodes", "num_feature", "size_leaf_vector"], str),
    **_NODE_LISTS,
}
_FILE = {
    "learner": {
        "attributes": {},
        "objective": {"name": str},
        "learner_model_param": dict.fromkeys(["base_score", "num_feature", "num_class"], str),
        "gradient_booster": {
            "name": str,
            "model": {
                "gbtree_model_param": {"num_trees": str},
                "tree_info": [int],
                "trees": [_TREE],
            },
        },
    }
}


def load_in_xgboost(path: str | Path) -> Any:
    """Return the `xgboost.Booster` in a file, or raise ValueError if it is not safe to load."""
    content = Path(path).read_bytes()
    if fault := fault_in(content.decode("ascii", "replace")):
        raise ValueError(f"{Path(path).name} was not given to XGBoost. {fault}")
    from xgboost import Booster

    # These bytes and not the path, so that what is loaded is what was validated.
    return Booster(model_file=bytearray(content))


def fault_in(text: str) -> Complaint | None:
    """Return the first thing that is wrong with the text of a model's file, or None."""
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        return Complaint("not JSON", f"The text is not valid JSON: {error}.")
    if "\\" in text:
        return Complaint("escaped text", "No name in the file needs a backslash. Is it JSON twice?")
    fault = next(_faults_of_form(document, _FILE, "the file"), None)
    return fault or next(_faults_of_content(document["learner"]), None)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return dict(pairs)


def _faults_of_form(value: Any, form: Any, name: str) -> Iterator[Complaint]:
    """Compare a value with a form: a type, a list of one form, or a dict of forms."""
    kind: Any = form if isinstance(form, type) else type(form)
    if kind is bool:
        if not (isinstance(value, int) and value in (0, 1)):
            yield Complaint("not a flag", f"In {name}, {value!r:.40} should be 0 or 1.")
    elif type(value) is not kind:
        wanted = _KINDS[kind]
        yield Complaint(f"not {wanted}", f"In {name}, {value!r:.40} should be {wanted}.")
    elif kind is float and not abs(value) <= _LARGEST:
        yield Complaint("not finite", f"In {name}, {value} is not a finite 32-bit number.")
    elif kind is list:
        for item in value:
            yield from _faults_of_form(item, form[0], name)
    elif kind is dict:
        for key in sorted(form.keys() - value.keys()):
            yield Complaint("a key is missing", f"In {name}, the key `{key}` is missing.")
        for key in sorted(value.keys() - form.keys()):
            yield Complaint("an unknown key", f"In {name}, the key `{key:.40}` does not belong.")
        for key in sorted(form.keys() & value.keys()):
            yield from _faults_of_form(value[key], form[key], f"`{key}`")


def _faults_of_content(learner: dict[str, Any]) -> Iterator[Complaint]:
    """Each test may rely on those above it, since only the first fault is asked for."""
    objective, settings = learner["objective"]["name"], learner["learner_model_param"]
    model = learner["gradient_booster"]["model"]
    trees, base = model["trees"], settings["base_score"]
    yield from _unless_equal("name", learner["gradient_booster"]["name"], "gbtree")
    yield from _unless_equal("num_class", settings["num_class"], "0")
    if objective not in (SQUARED, LOGISTIC):
        yield Complaint("unknown objective", f"The objective should be {SQUARED} or {LOGISTIC}.")
    if not _COUNT.fullmatch(settings["num_feature"]):
        yield Complaint("wrong num_feature", "`num_feature` should be a whole number above 0.")
    if not (_DECIMAL.fullmatch(base) and abs(float(base)) <= _LARGEST):
        yield Complaint("base not a number", f"`base_score` is {base!r:.40}: not a plain number.")
    if objective == LOGISTIC and not 0 < np.float32(base) < 1:
        yield Complaint("base not a probability", f"`base_score` is {base}: not a probability.")
    if not trees:
        yield Complaint("no trees", "XGBoost cannot load a model with no trees.")
    yield from _unless_equal("num_trees", model["gbtree_model_param"]["num_trees"], f"{len(trees)}")
    yield from _unless_equal("tree_info", model["tree_info"], [0] * len(trees))
    yield from _unless_equal("id", [tree["id"] for tree in trees], list(range(len(trees))))
    for tree in trees:
        yield from _faults_of_tree(tree, settings["num_feature"])


def _faults_of_tree(tree: dict[str, Any], num_feature: str) -> Iterator[Complaint]:
    n_nodes, where = len(tree["left_children"]), f"In tree {tree['id']},"
    sizes = {"num_nodes": str(n_nodes), "num_feature": num_feature, "size_leaf_vector": "1"}
    for key, size in sizes.items():
        yield from _unless_equal(key, tree["tree_param"][key], size)
    for key in _NODE_LISTS:
        if len(tree[key]) != n_nodes:
            yield Complaint("wrong length", f"{where} `{key}` needs an entry for each node.")
    if not _is_breadth_first(tree):
        problem = "the children and parents are not those of a tree that is numbered breadth first."
        yield Complaint("not breadth first", f"{where} {problem}")
    if not all(0 <= feature < int(num_feature) for feature in tree["split_indices"]):
        yield Complaint("no such feature", f"{where} a feature is not among the {num_feature}.")


def _is_breadth_first(tree: dict[str, Any]) -> bool:
    parents = [-1]
    for node, pair in enumerate(zip(tree["left_children"], tree["right_children"], strict=True)):
        if node >= len(parents) or pair not in [(-1, -1), (len(parents), len(parents) + 1)]:
            return False
        parents += [] if pair == (-1, -1) else [node, node]
    return bool(parents == tree["parents"])


def _unless_equal(key: str, got: Any, expected: Any) -> Iterator[Complaint]:
    if got != expected:
        yield Complaint(f"wrong {key}", f"`{key}` should be {expected!r:.60}, not {got!r:.60}.")
