"""The course's tree type, `Node`, and its type for many trees, `Ensemble`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from treeschool.console import printable


@dataclass
class Node:
    """A tree is its root node. A leaf is a node with no children.

    value         what the node predicts for a row that stops here: a class or a number
    n_rows        how many training rows reached it
    counts        for classes, how many of those rows were of class 0, 1, 2, ...
    feature       the column that it asks about
    threshold     a numeric question: children are [left, right], left when x <= threshold
    categories    a categorical question: children[i] takes categories[i], and one child
                  more than there are categories takes all the rest
    children      the subtrees
    gain          what the question gained
    missing_left  where NaN goes. Only boosters set it, and like XGBoost they send a row
                  left when x < threshold
    cover         the sum of the Hessians of the training rows that reached it
    """

    value: Any = None
    n_rows: int | None = None
    counts: Any = None
    feature: int | None = None
    threshold: float | None = None
    categories: list[Any] | None = None
    children: list[Node] = field(default_factory=list)
    gain: float | None = None
    missing_left: bool | None = None
    cover: float | None = None

    @property
    def is_leaf(self) -> bool:
        return not self.children

    @property
    def n_leaves(self) -> int:
        return len(self.leaves())

    @property
    def depth(self) -> int:
        """Return the number of splits on the longest path to a leaf: 0 for a leaf."""
        return max((child.depth + 1 for child in self.children), default=0)

    def nodes(self) -> Iterator[Node]:
        """Yield every node of the tree, each before its children (pre-order)."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def leaves(self) -> list[Node]:
        return [node for node in self.nodes() if node.is_leaf]

    def as_leaf(self) -> Node:
        """Return a new leaf with this node's value, n_rows, counts and cover, and no split."""
        return Node(self.value, self.n_rows, self.counts, cover=self.cover)

    def branch_labels(self) -> list[str]:
        """Return the label of the branch to each child, such as '≤ 9' or '= round'."""
        if self.threshold is not None:
            signs = ("≤", ">") if self.missing_left is None else ("<", "≥")
            labels = [f"{sign} {self.threshold:.6g}" for sign in signs]
            if self.missing_left is not None:
                labels[0 if self.missing_left else 1] += " or missing"
        elif self.categories is not None:
            labels = [f"= {_short(category)}" for category in self.categories]
            labels.append(f"≠ {_short(self.categories[0])}" if len(labels) == 1 else "other")
        else:
            labels = []
        labels += [f"branch {index}" for index in range(len(labels), len(self.children))]
        return labels[: len(self.children)]

    def to_text(self, feature_names: Sequence[str] | None = None) -> str:
        """Return the tree as an outline, one line for each node. `print(tree)` shows the same."""
        return "\n".join(self._outline(feature_names, "", ""))

    def facts(self) -> list[str]:
        """Describe this node alone, in a few short phrases."""
        facts = [f"{'predict' if self.is_leaf else 'value'} {_short(self.value)}"]
        if self.n_rows is not None:
            facts.append(f"{self.n_rows} row{'' if self.n_rows == 1 else 's'}")
        if self.counts is not None:
            facts.append(f"counts [{', '.join(_short(count) for count in self.counts)}]")
        if self.cover is not None:
            facts.append(f"cover {_short(self.cover)}")
        if self.gain is not None and not self.is_leaf:
            facts.append(f"gain {_short(self.gain)}")
        return facts

    def _outline(self, names: Sequence[str] | None, lead: str, indent: str) -> Iterator[str]:
        yield lead + ", ".join(self.facts())
        column = ""
        if self.feature is not None:
            column = f"x[{self.feature}] " if names is None else f"{names[self.feature]} "
        for index, label in enumerate(self.branch_labels()):
            corner, rail = ("└─ ", "   ") if index == len(self.children) - 1 else ("├─ ", "│  ")
            child_lead = f"{indent}{corner}{column}{label}: "
            yield from self.children[index]._outline(names, child_lead, indent + rail)

    def __str__(self) -> str:
        return printable(self.to_text())

    def __repr__(self) -> str:
        parts = [(item.name, getattr(self, item.name)) for item in fields(self)]
        shown = [
            f"{name}={value!r}"
            for name, value in parts
            if value is not None and not (name == "children" and self.is_leaf)
        ]
        return f"Node({', '.join(shown)})"


@dataclass
class Ensemble:
    """Many trees that predict together.

    trees    the trees, in the order in which they were grown
    weights  each tree's weight, or None if all are equal
    base     the prediction before any tree
    """

    trees: list[Node] = field(default_factory=list)
    weights: Any = None
    base: float = 0.0


def _short(value: Any) -> str:
    return f"{value:z.5g}" if isinstance(value, float) else str(value)
