"""The figures that move, which a lesson or a slide asks for by name.

Every split, gain and prediction is worked out here and reaches the page as data. The scripts only
look things up and draw them, so they hold no answer to an exercise.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from markupsafe import Markup

from treeschool import data
from treeschool_grader.errors import UsageError
from treeschool_grader.site.parts import part
from treeschool_reference import lab_01_entropy as lab_1
from treeschool_reference import lab_02_growing_trees as lab_2

Json = dict[str, Any]
_ANIMALS = ("dog", "cat")
_MUSHROOMS = ("poisonous", "edible")
_SIDES = {"L": "left", "R": "right"}


def moving_html(name: str) -> Markup:
    figures = {"flow": flow_data, "threshold": threshold_data}
    if name not in figures:
        raise UsageError(f'There is no moving figure "{name}". Choose {" or ".join(figures)}.')
    return part("moving", figure=name, data=figures[name]())


def threshold_data() -> Json:
    """Return lab 2's animals, lightest first, and the split that each stretch of the line makes.

    A stretch includes its start and not its end. The first and the last leave a child empty, so
    they hold no candidate.
    """
    animals = data.animals().sort_values("weight")
    weights, labels = animals["weight"].to_numpy(), animals["cat"].to_numpy()
    ends = [np.floor(weights[0]) - 1, *np.unique(weights), np.ceil(weights[-1]) + 1]
    candidates = [None, *lab_2.candidate_thresholds(weights).round(9).tolist(), None]
    gains = [0.0, *lab_2.threshold_gains(weights, labels).tolist(), 0.0]
    splits = [
        {
            "start": start,
            "end": end,
            "candidate": candidate,
            "gain": gain,
            "isBest": bool(np.isclose(gain, max(gains))),
            **_written_out(labels, weights <= start, gain),
        }
        for start, end, candidate, gain in zip(ends[:-1], ends[1:], candidates, gains, strict=True)
    ]
    return {
        "classes": _ANIMALS,
        "weights": weights.tolist(),
        "labels": labels.tolist(),
        "splits": splits,
    }


def _written_out(labels: np.ndarray, goes_left: np.ndarray, gain: float) -> Json:
    """Return a split's children and the sum for its gain, as the lesson's table writes them."""
    children = [
        {"size": len(child), "contents": _contents(child), "entropy": _entropy(child)}
        for child in (labels[goes_left], labels[~goes_left])
    ]
    shares = (goes_left.mean(), (~goes_left).mean())
    terms = [f"{s:g} × {child['entropy']}" for s, child in zip(shares, children, strict=True)]
    return {
        "children": children,
        "sum": f"{_entropy(labels)} − ({' + '.join(terms)})",
        "result": _bits(gain),
    }


def _contents(labels: np.ndarray) -> str:
    counts = {_ANIMALS[label]: np.count_nonzero(labels == label) for label in (1, 0)}
    kinds = [f"{n} {name}" if n == 1 else f"{n} {name}s" for name, n in counts.items() if n]
    return ", ".join(kinds) or "empty"


def _entropy(labels: np.ndarray) -> str:
    return _bits(lab_1.compute_entropy(labels))


def _bits(value: float) -> str:
    return f"{value:.3f}".removesuffix(".000")


def flow_data() -> Json:
    """Return lab 1's first tree, the steps of its growth, and where any new mushroom ends.

    A node's id is the way to it: "" is the root, and "LR" is its left child's right child.
    """
    table = data.toy_mushrooms()
    labels = table.pop("edible").to_numpy()
    features = [column.replace("_", " ") for column in table.columns]
    nodes = dict(_nodes(table.to_numpy(), labels, list(range(len(labels))), ""))
    return {
        "classes": _MUSHROOMS,
        "features": features,
        "labels": labels.tolist(),
        "nodes": nodes,
        "steps": list(_steps(nodes, features)),
        "journeys": {
            "".join(map(str, row)): _journey(nodes, features, row)
            for row in product((0, 1), repeat=len(features))
        },
    }


def _nodes(X: np.ndarray, y: np.ndarray, rows: list[int], way: str) -> Iterator[tuple[str, Json]]:
    """Yield the nodes in the order in which the lesson grows them: the left side first."""
    counts = np.bincount(y[rows], minlength=2)
    node = {"rows": rows, "counts": counts.tolist()}
    feature = lab_1.get_best_split(X, y, rows)
    if feature == -1:
        yield way, node | {"prediction": int(counts.argmax())}
        return
    yield way, node | {"feature": feature, "gains": lab_1.information_gains(X, y, rows).tolist()}
    for side, child in zip(_SIDES, lab_1.split_dataset(X, rows, feature), strict=True):
        yield from _nodes(X, y, child, way + side)


def _steps(nodes: dict[str, Json], features: list[str]) -> Iterator[Json]:
    """Yield two steps for each split, so that a lecturer can stop at the gains."""
    n_rows = len(nodes[""]["rows"])
    yield {"split": [], "words": f"All {n_rows} mushrooms begin in the root. What should we ask?"}
    asking = [way for way, node in nodes.items() if "feature" in node]
    for done, way in enumerate(asking):
        feature = nodes[way]["feature"]
        place = f"the {_SIDES[way[-1]]} child" if way else "the root"
        gain = nodes[way]["gains"][feature]
        best = f"“{features[feature]}” gains the most: {gain:.4f}\N{NO-BREAK SPACE}bits"
        yield {"split": asking[:done], "scored": way, "words": f"In {place}, {best}."}

        left, right = (_rows_go(nodes[way + side]["rows"]) for side in _SIDES)
        is_last = way == asking[-1]
        are_leaves = all("prediction" in nodes[way + side] for side in _SIDES)
        outcome = "Both children are pure." if are_leaves else "There is more to ask."
        outcome = "Every leaf is pure, so the tree is finished." if is_last else outcome
        words = f"{left.capitalize()} left, and {right} right. {outcome}"
        yield {"split": asking[: done + 1], "words": words}


def _rows_go(rows: list[int]) -> str:
    return f"row {rows[0]} goes" if len(rows) == 1 else f"rows {', '.join(map(str, rows))} go"


def _journey(nodes: dict[str, Json], features: list[str], row: tuple[int, ...]) -> Json:
    way, answers = "", []
    while "feature" in nodes[way]:
        feature = nodes[way]["feature"]
        way += "L" if row[feature] else "R"
        answer = "Yes" if row[feature] else "No"
        answers.append(f"{features[feature].capitalize()}? {answer}: go {_SIDES[way[-1]]}.")
    prediction = _MUSHROOMS[nodes[way]["prediction"]]
    return {"leaf": way, "words": f"{' '.join(answers)} The tree predicts {prediction}."}
