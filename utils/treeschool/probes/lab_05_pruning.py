"""Lab 5's probe for an answer that changes the tree it is given."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from treeschool.tree import Node


def tree_afterwards(function: Callable[..., Any], tree: Node, **others: Any) -> Node:
    """Call your function, then look at the tree that was passed in."""
    function(tree, *others.values())
    return tree
