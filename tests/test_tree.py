"""The tree type's own methods."""

import pytest

from treeschool.model.compare import Equal
from treeschool.model.values import as_plain_data, encode
from treeschool.tree import Node


@pytest.fixture
def tree():
    ears = Node("b", 4, feature=1, categories=["oval", "flat"], children=[Node("c", 3), Node("d")])
    return Node("a", 5, [3, 2], feature=0, threshold=9.5, children=[ears, Node("e", 1)], gain=0.25)


def test_nodes_come_before_their_children_and_left_before_right(tree):
    assert [node.value for node in tree.nodes()] == list("abcde")
    assert [leaf.value for leaf in tree.leaves()] == list("cde")


def test_sizes(tree):
    assert (tree.is_leaf, tree.n_leaves, tree.depth) == (False, 3, 2)
    assert (Node().is_leaf, Node().n_leaves, Node().depth) == (True, 1, 0)


def test_a_very_deep_tree_can_be_walked():
    tree = Node()
    for _ in range(2000):
        tree = Node(children=[Node(), tree])
    assert tree.n_leaves == 2001


def test_as_leaf_drops_the_question_and_leaves_the_tree_whole(tree):
    assert tree.as_leaf() == Node("a", 5, [3, 2])
    assert tree.n_leaves == 3


def test_nodes_do_not_share_a_list_of_children():
    Node().children.append(Node())
    assert Node().children == []


@pytest.mark.parametrize(
    ("question", "labels"),
    [
        ({}, []),
        ({}, ["branch 0", "branch 1"]),
        ({"threshold": 9.0}, ["≤ 9", "> 9"]),
        ({"threshold": 0.5, "missing_left": True}, ["< 0.5 or missing", "≥ 0.5"]),
        ({"threshold": 0.5, "missing_left": False}, ["< 0.5", "≥ 0.5 or missing"]),
        ({"categories": ["oval"]}, ["= oval", "≠ oval"]),
        ({"categories": [1, 0]}, ["= 1", "= 0"]),
        ({"categories": ["a", "b"]}, ["= a", "= b", "other"]),
    ],
)
def test_branch_labels(question, labels):
    assert Node(children=[Node() for _ in labels], **question).branch_labels() == labels


def test_the_outline(tree):
    assert tree.to_text(["weight", "ears"]).splitlines() == [
        "value a, 5 rows, counts [3, 2], gain 0.25",
        "├─ weight ≤ 9.5: value b, 4 rows",
        "│  ├─ ears = oval: predict c, 3 rows",
        "│  └─ ears = flat: predict d",
        "└─ weight > 9.5: predict e, 1 row",
    ]
    assert "├─ x[0] ≤ 9.5" in str(tree)


def test_repr_is_short_and_rebuilds_the_tree(tree):
    assert repr(Node(0, 3)) == "Node(value=0, n_rows=3)"
    assert eval(repr(tree)) == tree


def test_a_cover_is_shown_kept_and_compared():
    stump = Node(1.0, feature=0, threshold=2.0, children=[Node(), Node()], cover=2.5)
    assert stump.facts() == ["value 1", "cover 2.5"]
    assert stump.as_leaf() == Node(1.0, cover=2.5)
    assert as_plain_data(stump) == stump
    assert not Equal()(Node(1.0, cover=3.0), stump.as_leaf())
    assert Equal()(stump.as_leaf(), Node(1.0))


def test_a_node_without_a_cover_is_encoded_as_it_was_released():
    assert encode(Node(1, 2)) == {"Node": [1, 2, None, None, None, None, [], None, None]}
