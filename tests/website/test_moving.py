"""The data of the moving figures agrees with scikit-learn and with the lessons."""

from __future__ import annotations

import json
import re
from itertools import pairwise, product

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from treeschool import data
from treeschool_grader.errors import UsageError
from treeschool_grader.site.moving import flow_data, moving_html, threshold_data


def test_an_unknown_name_is_told_the_known_ones():
    with pytest.raises(UsageError, match=r'"treshold".*flow or threshold'):
        moving_html("treshold")


@pytest.mark.parametrize(("name", "make"), [("flow", flow_data), ("threshold", threshold_data)])
def test_a_figure_carries_its_data(name, make):
    found = re.search(f"<figure class=\"moving {name}\".* data-figure='([^']+)'", moving_html(name))
    assert found
    assert json.loads(found[1]) == json.loads(json.dumps(make()))


def test_a_threshold_equal_to_a_weight_sends_that_animal_left():
    splits, weights = threshold_data()["splits"], data.animals()["weight"]
    assert all(one["end"] == other["start"] for one, other in pairwise(splits))
    for split in splits:
        n_left = (weights <= split["start"]).sum()
        assert [child["size"] for child in split["children"]] == [n_left, 10 - n_left]


def test_each_candidate_has_the_entropies_and_gain_of_a_scikit_learn_stump():
    animals = data.animals()
    for split in threshold_data()["splits"][1:-1]:
        is_heavy = animals[["weight"]] > split["candidate"]
        stump = DecisionTreeClassifier(criterion="entropy").fit(is_heavy, animals["cat"]).tree_
        entropies, sizes = stump.impurity, stump.n_node_samples
        assert split["gain"] == pytest.approx(entropies[0] - entropies[1:] @ sizes[1:] / 10)
        shown = [float(child["entropy"]) for child in split["children"]]
        assert shown == pytest.approx(entropies[1:], abs=5e-4)


def test_the_sums_and_the_tie_are_those_of_lab_2():
    splits = {split["candidate"]: split for split in threshold_data()["splits"]}
    assert [f"{splits[t]['sum']} = {splits[t]['result']}" for t in (8, 9, 13)] == [
        "1 − (0.2 × 0 + 0.8 × 0.954) = 0.236",
        "1 − (0.4 × 0 + 0.6 × 0.650) = 0.610",
        "1 − (0.7 × 0.863 + 0.3 × 0) = 0.396",
    ]
    assert [child["contents"] for child in splits[9]["children"]] == ["4 cats", "1 cat, 5 dogs"]
    assert [t for t, split in splits.items() if split["isBest"]] == [9, 10.6]


def test_an_empty_child_gains_nothing():
    first, *_, last = threshold_data()["splits"]
    assert (first["sum"], first["result"]) == ("1 − (0 × 0 + 1 × 1)", "0")
    assert (last["children"][1]["contents"], last["result"]) == ("empty", "0")


def test_the_tree_and_every_journey_are_those_of_scikit_learn():
    table, figure = data.toy_mushrooms().to_numpy(), flow_data()
    X, y = table[:, :3], table[:, 3]
    model = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(X, y)
    tree, passes = model.tree_, model.decision_path(X).toarray()
    assert len(figure["nodes"]) == tree.node_count
    for way, node in figure["nodes"].items():
        at = 0
        for side in way:
            # scikit-learn sends a 1 to the right, and the lesson sends it to the left.
            at = (tree.children_right if side == "L" else tree.children_left)[at]
        assert node["rows"] == np.flatnonzero(passes[:, at]).tolist()
        assert node.get("feature", -2) == tree.feature[at]
    for row in product((0, 1), repeat=3):
        journey = figure["journeys"]["".join(map(str, row))]
        [label] = model.predict([row])
        assert figure["nodes"][journey["leaf"]]["prediction"] == label
        assert journey["words"].endswith(f"predicts {['poisonous', 'edible'][label]}.")


def test_the_gains_and_the_order_of_growth_are_those_of_lab_1():
    figure = flow_data()
    assert figure["nodes"][""]["gains"] == pytest.approx([0.0349, 0.1245, 0.2781], abs=5e-5)
    assert [step["scored"] for step in figure["steps"] if "scored" in step] == ["", "L", "R"]
    leaves = [node["counts"] for node in figure["nodes"].values() if "prediction" in node]
    assert leaves == [[0, 4], [1, 0], [0, 1], [4, 0]]
