"""Tree diagrams, judged by where their boxes and words land on the canvas."""

from ast import literal_eval
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import same_color

from treeschool.plots import draw_tree, style
from treeschool.tree import Node

FEATURES = ["age", "hours worked in a week", "price in $ or $"]
CLASSES = ["no", "most certainly"]


@pytest.fixture
def shown(monkeypatch):
    figures = []
    monkeypatch.setattr(style, "show", figures.append)
    return figures


@pytest.fixture
def drawn(shown):
    def draw(*args, **kwargs):
        draw_tree(*args, **kwargs)
        return shown.pop().axes[0]

    return draw


def random_tree(n_nodes, seed, most_children=2):
    rng = np.random.default_rng(seed)

    def leaf():
        counts = rng.integers(1, 500, 2).tolist()
        return Node(int(np.argmax(counts)), sum(counts), counts)

    tree = leaf()
    while len(list(tree.nodes())) < n_nodes:
        node = tree.leaves()[rng.integers(tree.n_leaves)]
        node.feature, node.gain = int(rng.integers(3)), rng.random()
        node.children = [leaf() for _ in range(rng.integers(2, most_children + 1))]
        if len(node.children) == 2:
            node.threshold = rng.normal()
        else:
            node.categories = ["a", "a rather long one", "b", "c"][: len(node.children)]
    return tree


def parts(ax, kind):
    return [
        (literal_eval(artist.get_gid().removeprefix(kind)), artist)
        for artist in ax.get_children()
        if (artist.get_gid() or "").startswith(kind)
    ]


def words(ax, address):
    return [text.get_text() for at, text in parts(ax, "words ") if at == address]


def lit(ax):
    return {at for at, box in parts(ax, "box ") if same_color(box.get_edgecolor(), style.RED)}


def greyed(ax):
    return {at for at, box in parts(ax, "box ") if box.get_linestyle() == "--"}


def assert_tidy(ax):
    FigureCanvasAgg(ax.figure).draw()
    boxes = {at: box.get_window_extent() for at, box in parts(ax, "box ")}
    labels = [text.get_window_extent() for at, text in parts(ax, "branch ")]
    assert len(labels) == len(boxes) - 1
    for one, other in combinations([*boxes.values(), *labels], 2):
        assert not one.overlaps(other)
    for at, text in parts(ax, "words "):
        assert all(boxes[at].padded(1).contains(*xy) for xy in text.get_window_extent().corners())
    for box in boxes.values():
        assert all(ax.figure.bbox.contains(*xy) for xy in box.corners())


def small_tree():
    colours = Node(0, feature=1, categories=["red", "blue"], children=[Node(0), Node(1)])
    shapes = Node(1, feature=2, categories=["round"], children=[Node(1), Node(0)])
    return Node(0, feature=0, threshold=5.0, children=[colours, shapes])


@pytest.mark.parametrize("most_children", [2, 4])
@pytest.mark.parametrize("n_nodes", [1, 3, 15, 31, 60])
def test_nothing_overlaps_and_the_text_is_legible(drawn, n_nodes, most_children):
    tree = random_tree(n_nodes, n_nodes, most_children)
    ax = drawn(tree, FEATURES, CLASSES)
    assert_tidy(ax)
    assert len(parts(ax, "box ")) == len(list(tree.nodes()))
    assert min(text.get_fontsize() for at, text in parts(ax, "words ")) >= 6


def test_trees_fit_the_axes_that_they_are_given(shown):
    _, axes = style.figure(1, 2)
    for ax, n_nodes in zip(axes, (3, 11), strict=True):
        draw_tree(random_tree(n_nodes, 0), FEATURES, CLASSES, ax=ax)
    for ax in axes:
        assert_tidy(ax)
    assert not shown


def test_folded_boxes_account_for_every_node(drawn):
    ax = drawn(random_tree(301, 0))
    headlines = [words(ax, at)[0] for at, box in parts(ax, "box ")]
    assert len(headlines) <= 63
    assert sum(int(line.split()[1]) if line[0] == "…" else 1 for line in headlines) == 301


@pytest.mark.parametrize(
    ("row", "last"),
    [
        ([5.0, "blue", "round"], (0, 1)),
        ([5.1, "blue", "round"], (1, 0)),
        ([9.0, "red", "square"], (1, 1)),
        ([1.0, "green", "round"], (0,)),
    ],
)
def test_a_rows_path_is_lit(drawn, row, last):
    assert lit(drawn(small_tree(), row=row)) == {last[:depth] for depth in range(len(last) + 1)}


@pytest.mark.parametrize(
    ("x", "missing_left", "side"),
    [(1.0, False, 0), (2.0, True, 1), (np.nan, True, 0), (np.nan, False, 1)],
)
def test_a_boosters_rules_are_followed(drawn, x, missing_left, side):
    leaves = [Node(-0.25), Node(0.5)]
    ax = drawn(Node(feature=0, threshold=2.0, missing_left=missing_left, children=leaves), row=[x])
    assert lit(ax) == {(), (side,)}
    assert words(ax, (0,)) == ["-0.25"]


def test_what_pruning_cut_is_grey_and_the_path_ends_at_the_new_leaf(drawn):
    tree = small_tree()
    pruned = replace(tree, children=[tree.children[0], tree.children[1].as_leaf()])
    ax = drawn(tree, None, CLASSES, pruned=pruned, row=[9.0, "red", "round"])
    assert greyed(ax) == {(1, 0), (1, 1)}
    assert words(ax, (1,)) == ["most certainly"]
    assert lit(ax) == {(), (1,)}


def test_a_plain_tree_has_nothing_lit_or_grey(drawn):
    ax = drawn(small_tree())
    assert lit(ax) == greyed(ax) == set()


def test_every_field_may_be_missing(drawn):
    ax = drawn(Node(children=[Node(), Node()]))
    assert [words(ax, at) for at in [(), (0,), (1,)]] == [["?"], ["leaf"], ["leaf"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pruned": replace(small_tree(), threshold=6.0)}, "another tree"),
        ({"feature_names": ["only one"]}, "feature_names has 1"),
        ({"class_names": ["only one"]}, "class_names has 1"),
        ({"row": [1.0]}, "`row` has 1"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        draw_tree(small_tree(), **options)


def test_only_a_node_can_be_drawn():
    with pytest.raises(TypeError, match="not NoneType"):
        draw_tree(None)
