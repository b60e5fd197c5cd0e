"""A tidy tree layout, in which subtrees are pushed together until their outlines touch."""

from __future__ import annotations

from collections.abc import Mapping

# A node's address is the child taken at each step from the root, so the root's is ().
Address = tuple[int, ...]
Outline = list[tuple[float, float]]


def children_of(address: Address, shown: Mapping[Address, object]) -> list[Address]:
    children: list[Address] = []
    while (child := (*address, len(children))) in shown:
        children.append(child)
    return children


def tidy_centres(breadths: Mapping[Address, float], gap: float) -> dict[Address, float]:
    """Return each node's centre across the tree, with the outermost edge at 0.

    Nodes of one depth keep their order and stand at least `gap` apart, and a parent is
    midway between its first and last child (Reingold and Tilford, 1981).
    """
    from_parent: dict[Address, float] = {}

    def outline_of(address: Address) -> Outline:
        """Return the subtree's two outer edges at each depth, relative to its root's centre."""
        children = children_of(address, breadths)
        packed: Outline = []
        shifts = []
        for child in children:
            outline = outline_of(child)
            facing = zip(packed, outline, strict=False)
            shifts.append(max((old[1] + gap - new[0] for old, new in facing), default=0.0))
            packed = _joined(packed, _shifted(outline, shifts[-1]))
        middle = shifts[-1] / 2 if children else 0.0
        for child, shift in zip(children, shifts, strict=True):
            from_parent[child] = shift - middle
        return [(-breadths[address] / 2, breadths[address] / 2), *_shifted(packed, -middle)]

    centres: dict[Address, float] = {(): -min(low for low, _ in outline_of(()))}
    for address in sorted(from_parent, key=len):
        centres[address] = centres[address[:-1]] + from_parent[address]
    return centres


def _shifted(outline: Outline, by: float) -> Outline:
    return [(low + by, high + by) for low, high in outline]


def _joined(first: Outline, second: Outline) -> Outline:
    shared = [(one[0], other[1]) for one, other in zip(first, second, strict=False)]
    return shared + first[len(shared) :] + second[len(shared) :]
