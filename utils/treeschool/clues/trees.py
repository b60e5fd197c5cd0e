"""Where two trees first differ, as a picture that can be stored and drawn."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from treeschool.model.compare import Equal, with_sorted_branches
from treeschool.model.values import FORM_ERRORS, brief, clipped
from treeschool.tree import Ensemble, Node

_MOST_BOXES = 15
_MOST_ROWS = 20


def picture(
    got: Any, expected: Any, equal: Equal, arguments: Mapping[str, Any]
) -> dict[str, Any] | None:
    """Return `expected`, `got` and a `caption` for the first two trees that differ, if any do.

    Each tree is a box: its `branch`, its `lines`, whether it is `marked`, and its `children`.
    """
    try:
        for which, yours, ours in _pairs(got, expected, ""):
            if not equal(yours, ours):
                path, parts = _first_difference(yours, ours, equal)
                caption = f"{which}The first node that differs is marked: see its {parts}."
                trees = {"expected": _box(ours, path), "got": _box(yours, path)}
                return trees | {"caption": f"{caption} {_rows(ours, path, arguments)}".strip()}
    except FORM_ERRORS:
        pass
    return None


def _pairs(got: Any, expected: Any, which: str) -> Iterator[tuple[str, Node, Node]]:
    """Yield the trees that stand at the same place in two results, with words for that place."""
    match got, expected:
        case Node(), Node():
            yield which and f"These trees are at {which} in the result. ", got, expected
        case Ensemble(), Ensemble():
            yield from _pairs(got.trees, expected.trees, f"{which}.trees")
        case list(), list():
            for index, pair in enumerate(zip(got, expected, strict=False)):
                yield from _pairs(*pair, f"{which}[{index}]")
        case dict(), dict():
            for key in [key for key in expected if key in got]:
                yield from _pairs(got[key], expected[key], f"{which}[{key!r}]")


def _first_difference(got: Node, expected: Node, equal: Equal) -> tuple[tuple[int, ...], str]:
    """Return the path to the highest node that differs, and the names of the fields that do."""
    waiting: list[tuple[tuple[int, ...], Node, Node]] = [((), got, expected)]
    for path, yours, ours in waiting:
        yours, ours = with_sorted_branches(yours), with_sorted_branches(ours)
        if len(yours.children) != len(ours.children):
            return path, "children"
        bare = replace(ours, children=[])
        names = [item.name for item in fields(Node) if item.name != "children"]
        if wrong := [n for n in names if not equal(replace(bare, **{n: getattr(yours, n)}), bare)]:
            return path, " and ".join(f"`{name}`" for name in wrong)
        pairs = enumerate(zip(yours.children, ours.children, strict=True))
        waiting += [((*path, index), *pair) for index, pair in pairs]
    raise ValueError("the trees do not differ")


def _box(node: Node, path: tuple[int, ...] | None, branch: str = "") -> dict[str, Any]:
    """`path` leads on to the marked node. A large subtree beside that path is folded."""
    node = with_sorted_branches(node)
    lines = [clipped(fact, 24) for fact in node.facts()]
    is_small = sum(1 for _ in node.nodes()) <= (_MOST_BOXES if path == () else _MOST_BOXES // 3)
    children = []
    if path or is_small or (path == () and node.children):
        for index, label in enumerate(node.branch_labels()[:_MOST_BOXES]):
            onward = path[1:] if path and path[0] == index else None
            children.append(
                _box(node.children[index], onward, clipped(f"x[{node.feature}] {label}", 28))
            )
    elif node.children:
        lines.append(f"… {node.n_leaves} leaves below")
    return {"branch": branch, "lines": lines, "marked": path == (), "children": children}


def _rows(tree: Node, path: tuple[int, ...], arguments: Mapping[str, Any]) -> str:
    """Say which rows of the case's table reach the marked node."""
    name = next(
        (each for each in ("X", "X_val") if isinstance(arguments.get(each), np.ndarray)), ""
    )
    if not name:
        return ""
    if not path:
        return f"All rows of `{name}` reach it."
    table, rows = arguments[name], list(range(len(arguments[name])))
    for index in path:
        tree = with_sorted_branches(tree)
        rows = [row for row in rows if _branch(tree, table[row, tree.feature]) == index]
        tree = tree.children[index]
    more = f" and {len(rows) - _MOST_ROWS} more" if len(rows) > _MOST_ROWS else ""
    return f"The rows of `{name}` that reach it: {brief(rows[:_MOST_ROWS])}{more}."


def _branch(node: Node, value: Any) -> int:
    if node.categories is not None:
        return [*node.categories, value].index(value)
    if node.missing_left is None:
        return int(not value <= node.threshold)
    return int(not (node.missing_left if np.isnan(value) else value < node.threshold))
