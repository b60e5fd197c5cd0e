"""What counts as the same value. Both sides are plain data, as `values.decode` gives it."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, replace
from typing import Any

from treeschool.tree import Ensemble, Node


@dataclass(frozen=True)
class Equal:
    """Lists, tuples and arrays are alike, and so are Python's and NumPy's numbers.

    rtol, atol  the rounding noise allowed in a number that is not whole
    unordered   the innermost lists may be in any order
    integers    where the reference gives an integer, 3.0 or True will not do: for indices
    ignore      fields of Node and Ensemble that the exercise does not ask for. A field
                that the reference leaves None is never compared.
    """

    rtol: float = 1e-6
    atol: float = 1e-8
    unordered: bool = False
    integers: bool = False
    ignore: tuple[str, ...] = ()

    def __call__(self, got: Any, expected: Any) -> bool:
        if isinstance(expected, int | float):
            return self._numbers(got, expected)
        if type(got) is not type(expected):
            return False
        if isinstance(expected, list):
            return self._lists(got, expected)
        if isinstance(expected, dict):
            return got.keys() == expected.keys() and all(
                self(got[key], value) for key, value in expected.items()
            )
        if isinstance(expected, Node | Ensemble):
            return self._records(got, expected)
        return bool(got == expected)

    def _numbers(self, got: Any, expected: float) -> bool:
        if not isinstance(got, int | float):
            return False
        if self.integers and type(expected) is int:
            return type(got) is int and got == expected
        if got == expected:
            return True
        if math.isnan(expected):
            return math.isnan(got)
        return math.isclose(got, expected, rel_tol=self.rtol, abs_tol=self.atol)

    def _lists(self, got: list[Any], expected: list[Any]) -> bool:
        if len(got) != len(expected):
            return False
        if self.unordered and _sortable(got) and _sortable(expected):
            got, expected = sorted(got), sorted(expected)
        if not self.integers and got == expected:
            return True
        return all(map(self, got, expected))

    def _records(self, got: Any, expected: Any) -> bool:
        if isinstance(expected, Node):
            got, expected = with_sorted_branches(got), with_sorted_branches(expected)
        return all(
            self(getattr(got, item.name), getattr(expected, item.name))
            for item in fields(expected)
            if item.name not in self.ignore and getattr(expected, item.name) is not None
        )


def _sortable(items: list[Any]) -> bool:
    kinds = set(map(type, items))
    return kinds <= {int, float, bool} or kinds == {str}


def with_sorted_branches(node: Node) -> Node:
    """Copy a node with its branches sorted, since their order means nothing."""
    categories, children = node.categories, node.children
    if not (isinstance(categories, list) and isinstance(children, list)):
        return node
    if not _sortable(categories) or len(children) < len(categories):
        return node
    order = sorted(range(len(categories)), key=categories.__getitem__)
    return replace(
        node,
        categories=[categories[index] for index in order],
        children=[children[index] for index in order] + children[len(order) :],
    )
