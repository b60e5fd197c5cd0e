"""The split-by-split judge passes any greedy tree, and names the first fault of any other."""

from dataclasses import replace

import numpy as np
import pytest

from treeschool.tree import Node
from treeschool_grader.labs.tree_rules import judge_tree, majority_classes

# Columns 0 and 1 both part the labels, and column 2 does less well.
X = np.array([[1.0, 10, 0], [2, 20, 0], [4, 40, 0], [5, 50, 1]])
Y = np.array([0, 0, 1, 1])
STUMP = Node(0, 4, feature=0, threshold=3.0, children=[Node(0, 2), Node(1, 2)])
MANY_WAY = Node(0, 4, feature=0, categories=["b", "a"], children=[Node(1, 2), Node(0, 2)])
WORDS = np.array([["a"], ["a"], ["b"], ["b"]])


def errors(y):
    return len(y) - np.bincount(y).max()


def judged(tree, X=X, max_depth=1, **options):
    return judge_tree(
        tree,
        X,
        Y,
        gain=lambda *sides: errors(np.concatenate(sides)) - sum(map(errors, sides)),
        stop=lambda y, depth, gain: depth >= max_depth,
        value=majority_classes,
        **options,
    )


@pytest.mark.parametrize("change", [{}, {"feature": 1, "threshold": 30}, {"value": 1}])
def test_a_tie_may_go_either_way(change):
    assert judged(replace(STUMP, **change)) is None


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"n_rows": 3}, "The root has the wrong `n_rows`"),
        ({"children": []}, "no stopping rule applies"),
        ({"feature": -1}, "not a column number"),
        ({"feature": 2, "threshold": 0.5}, "not the best"),
        ({"threshold": 2.0}, "not midway"),
        ({"threshold": 9.0}, "the same way"),
        ({"children": [Node(0, 2)]}, "two children"),
        ({"children": [Node(0, 2), Node(0, 2)]}, "tree.children[1] has the wrong `value`"),
    ],
)
def test_a_fault_is_named(change, complaint):
    assert complaint in judged(replace(STUMP, **change))


def test_a_split_past_the_limit_is_a_fault():
    assert "should be a leaf" in judged(STUMP, max_depth=0)


def test_a_recorded_gain_must_be_that_of_the_question():
    assert judged(replace(STUMP, gain=2), records_gain=True) is None
    assert "`gain`" in judged(replace(STUMP, gain=1), records_gain=True)


def test_a_random_tree_needs_only_the_best_threshold_of_its_own_feature():
    weaker = replace(STUMP, feature=2, threshold=0.5, children=[Node(0, 3), Node(1, 1)])
    assert judged(weaker, any_feature=True) is None
    assert "not the best" in judged(replace(STUMP, threshold=1.5), any_feature=True)


def test_many_way_branches_come_in_any_order_but_match_their_rows():
    assert judged(MANY_WAY, WORDS, many_way=True) is None
    assert "`value`" in judged(replace(MANY_WAY, categories=["a", "b"]), WORDS, many_way=True)
    assert "`categories`" in judged(replace(MANY_WAY, categories=["b", "c"]), WORDS, many_way=True)
