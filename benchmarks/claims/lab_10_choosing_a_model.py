"""Lab 10's comparisons. Each runs the lesson's own cells, with another seed in place of theirs."""

from __future__ import annotations

import io
import re
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import Mock

import nbformat
import numpy as np
import pandas as pd
from sklearn.base import clone

from . import claims

_LESSON = Path(__file__).parents[2] / "solutions/10_choosing_a_model/10_choosing_a_model.ipynb"
_GEMS = ("diamonds = ", "gem_folds = ")


def _run(seed: int, *snippets: str, names: dict[str, Any] | None = None) -> dict[str, Any]:
    """Run the cell that has each snippet, after the lesson's given code and answers.

    Return the variables. `plots` is a mock, which keeps what each figure would have shown.
    """
    code = [c.source for c in nbformat.read(_LESSON, 4).cells if c.cell_type == "code"]
    if names is None:
        names = {}
        for source in [code[0], *(c for c in code if c.startswith(("# GIVEN", "# GRADED")))]:
            exec(source, names)
        names |= {"plots": Mock(), "needs": Mock()}
    for snippet in snippets:
        (source,) = [each for each in code if snippet in each]
        source = re.sub(r"(default_rng\(|random_state=)\d+", rf"\g<1>{seed}", source)
        with redirect_stdout(io.StringIO()):
            exec(source.replace("test=0.4)", f"test=0.4, seed={seed})"), names)
    return names


def _bars(names: dict[str, Any]) -> list[dict[str, dict[str, float]]]:
    return [call.args[0] for call in names["plots"].bars.call_args_list]


def _contest(names: dict[str, Any]) -> tuple[dict[str, float], dict[str, float]]:
    """Return each model's error in percent, and its processor time."""
    accuracies, seconds = names["plots"].contest.call_args.args
    return {name: 100 * (1 - share) for name, share in accuracies.items()}, seconds


@claims(
    "On the rows that it was fitted on, the tree will look best",
    "it is many times as large",
    "and close to that of the neighbours",
    "so its two bars agree",
    "In-sample columns give all the weight to the tree",
    "Out-of-fold columns give some weight to all three",
    "The stack's error is at least a tenth lower than its best member's",
    "the plain average comes within 5% of the stack",
    "These three members are about equally good",
    "The top left corner underfits",
    "The bottom right overfits",
    "the best depth is smaller at a rate of 1 than at a rate of 0.03",
    "The outlined winner beats even our stack",
)
def diamonds(seed: int) -> list[bool]:
    names = _run(seed, *_GEMS, "def trust(", "def stack(", "def booster(", "plots.search_grid")
    errors, weights, mixtures = _bars(names)
    (seen, unseen), (seen_weights, unseen_weights) = errors.values(), weights.values()
    stack, average = (mixtures[""][f"{kind} of all three"] for kind in ("stack", "average"))
    grid = {(one["learning_rate"], one["max_depth"]): error for one, error in names["ranking"]}
    (winner, least), X, y = names["ranking"][0], names["X_gems"], names["y_gems"]
    at_winner, top_left, bottom_right = (
        names["rmse"](y, names["booster"](X, y, X, learning_rate=rate, max_depth=depth))
        for rate, depth in [tuple(winner.values()), (0.03, 1), (1.0, 6)]
    )
    best_depth = {rate: depth for rate, depth in reversed(grid)}
    return [
        min(seen, key=seen.__getitem__) == "single tree",
        unseen["single tree"] > 5 * seen["single tree"],
        0.8 < unseen["single tree"] / unseen["neighbours"] < 1.25,
        unseen["line"] < 1.05 * seen["line"],
        np.allclose(list(seen_weights.values()), [0, 0, 1], atol=0.01),
        min(unseen_weights.values()) > 0.05,
        stack <= 0.9 * min(unseen.values()),
        average < 1.05 * stack,
        max(unseen.values()) < 4 / 3 * min(unseen.values()),
        top_left > at_winner and grid[0.03, 1] > 1.1 * least,
        bottom_right < at_winner and grid[1.0, 6] > 1.1 * least,
        best_depth[1.0] < best_depth[0.03],
        least < stack,
    ]


@claims("On the left we seem to predict noise", "an R² below 0, worse than guessing the mean")
def leak(seed: int) -> list[bool]:
    names = _run(seed, "def best_columns(", "r2_before, r2_inside")
    return [names["r2_before"] > 0.2, names["r2_inside"] < 0]


@claims("Too many pull the heavy diamonds' predictions down")
def number_of_neighbours(seed: int) -> list[bool]:
    names = _run(seed, _GEMS[0], "error_by_k = ")
    X, y, errors = names["carats"], names["prices"], names["error_by_k"]
    few, many = (names["neighbours"](X, y, X.max(keepdims=True), k=k)[0] for k in (3, 30))
    return [many < few and errors[30] > errors[3]]


@claims(
    "The tree and the neighbours are close",
    "The non-linear scales mislead `neighbours`",
    "They hardly trouble the tree",
    "The last bar should be the shortest",
)
def capstone(seed: int) -> list[bool]:
    names = _run(seed, _GEMS[0], "practice = ", 'practice["your')
    errors, y = names["practice"], names["y_hard"]
    ranks = pd.DataFrame(np.vstack([names["X_hard"], names["X_hard_test"]])).rank().to_numpy()
    neighbours, tree = (
        names["rmse"](names["y_hard_test"], names[learner](ranks[: len(y)], y, ranks[len(y) :]))
        for learner in ("neighbours", "single_tree")
    )
    return [
        0.8 < errors["single tree"] / errors["neighbours"] < 1.25,
        neighbours < 0.9 * errors["neighbours"],
        abs(tree / errors["single tree"] - 1) < 0.05,
        min(errors, key=errors.get) == "your fit_predict",
    ]


@claims(
    "The booster makes the fewest mistakes, one in seven or eight",
    "trains faster than the forest and the network",
    "The network and the forest are about equally accurate",
    "the plain line does about as well as either",
    "the booster's lead, which is a point or more on other splits too",
    "either change narrows the lead over the forest",
    "about four more mistakes in a hundred than the booster",
)
def adult(seed: int) -> list[bool]:
    names = _run(seed, "def compare(", "adult_models = ", "small_tree = ")
    (errors, seconds), models = _contest(names), names["adult_models"]
    line, forest, booster, network = errors.values()
    X, y = names["X_scaled"], names["y_adult"]
    training, test = names["adult_training"], names["adult_test"]
    smoother_forest, deeper_booster, small_tree = (
        100 * (1 - model.fit(X[training], y[training]).score(X[test], y[test]))
        for model in [
            clone(models["random forest"]).set_params(min_samples_leaf=3),
            clone(models["booster"]).set_params(max_depth=6),
            names["small_tree"],
        ]
    )
    return [
        booster == min(errors.values()) and round(100 / booster) in (7, 8),
        seconds["booster"] < min(seconds["random forest"], seconds["neural network"]),
        abs(network - forest) < 1,
        line < min(network, forest) + 1,
        min(line, forest, network) - booster >= 1,
        smoother_forest < forest and deeper_booster > booster,
        3 < small_tree - booster < 5,
    ]


@claims(
    "This time the network beats the booster",
    "it takes the longest to train",
    "the forest and the line are within a point and a half of the network",
    "After the small change, training further is the best way for both kinds of model",
    "After the large one the old models get half the digits wrong",
    "The network then recovers further than the booster",
    "a fresh network does better still",
)
def digits(seed: int) -> list[bool]:
    names = _run(seed, "def compare(", "digit_models = ", "squares = ", "def three_ways(")
    errors, seconds = _contest(names)
    line, forest, booster, network = errors.values()
    old, new, further = names["ways"].values()
    small = ["slanted: network", "slanted: booster"]
    large = ["moved right: network", "moved right: booster"]
    return [
        network < booster,
        seconds["neural network"] == max(seconds.values()),
        max(abs(forest - network), abs(line - network)) <= 1.5,
        all(further[each] < min(old[each], new[each]) for each in small),
        all(40 <= old[each] <= 60 for each in large),
        further[large[0]] < further[large[1]],
        new[large[0]] < further[large[0]],
    ]


@claims("every model but the constant has a balanced error below 5%")
def penguins(seed: int) -> list[bool]:
    names = _run(seed, "own = read_table(", "def fit_own(")
    # `split_table` has one fixed seed, so shuffle the rows that it is given.
    own = names["own"]
    order = np.random.default_rng(seed).permutation(len(own.y))
    names["own"] = replace(own, X=own.X[order], y=own.y[order])
    ranking = _run(seed, "own_ranking = ", names=names)["own_ranking"]
    return [all(error < 0.05 for settings, error in ranking if settings["kind"] != "constant")]
