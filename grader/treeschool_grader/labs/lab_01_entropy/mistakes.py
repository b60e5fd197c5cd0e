"""Lab 01's known mistakes, as edits of the lesson's answers."""

from collections.abc import Mapping

from treeschool_grader.declare import Mistake


def _mistake(name: str, hint: str, *spellings: Mapping[str, str] | str) -> list[Mistake]:
    return [Mistake(name, hint, edits) for edits in spellings]


_FORMULA = "-p * np.log2(p) - (1 - p) * np.log2(1 - p)"
_NO_EMPTY_GUARD = {"len(y) == 0": "False"}
_NO_PURE_GUARD = {"p == 0 or p == 1": "False"}
_PYTHON_DIVISION = {"np.mean(y)": "len(y[y == 1]) / len(y)"}
_MATH_LOG = {"return " + _FORMULA: "import math; return " + _FORMULA.replace("np.", "math.")}

COMPUTE_ENTROPY = [
    *_mistake(
        "no guard for an empty node",
        "An empty node has no share of ones: that would be 0 divided by 0. "
        "Deal with it before you compute p.",
        _NO_EMPTY_GUARD,
        _NO_EMPTY_GUARD | _PYTHON_DIVISION,
    ),
    *_mistake(
        "0 log 0",
        "At a pure node the formula takes the logarithm of 0, which does not exist. "
        "There are two kinds of pure node, all 0 and all 1: deal with both before the formula.",
        _NO_PURE_GUARD,
        _NO_PURE_GUARD | _MATH_LOG,
        {"p == 0 or p == 1": "p == 0"},
        {"p == 0 or p == 1": "p == 1"},
    ),
    *_mistake(
        "neither guard",
        "The formula is right, but it cannot cope with an empty node (0 divided by 0) "
        "or a pure one (the logarithm of 0). Deal with both before it.",
        _NO_EMPTY_GUARD | _NO_PURE_GUARD,
        _NO_EMPTY_GUARD | _NO_PURE_GUARD | _PYTHON_DIVISION,
    ),
    *_mistake(
        "natural logarithm",
        "This is entropy in nats, from the natural logarithm. Bits need log base 2, in both terms.",
        {_FORMULA: _FORMULA.replace("log2", "log")},
        {"np.log2(p)": "np.log(p)"},
        {"np.log2(1 - p)": "np.log(1 - p)"},
    ),
    *_mistake(
        "logarithm to base 10",
        "This uses the logarithm to base 10. Bits need base 2.",
        {_FORMULA: _FORMULA.replace("log2", "log10")},
    ),
    *_mistake(
        "a lost minus sign",
        "The logarithm of a share is negative, so each of the two terms needs its minus sign.",
        {_FORMULA: f"-({_FORMULA})"},
        {"- (1 - p) *": "+ (1 - p) *"},
        {"-p *": "p *"},
    ),
    *_mistake(
        "one class only",
        "This counts the surprise of one class only. The formula has a term for each of the two.",
        {_FORMULA: "-p * np.log2(p)"},
    ),
    *_mistake(
        "a count for a share",
        "p is the share of the labels that are 1, from 0 to 1. This uses how many there are.",
        {"np.mean(y)": "np.sum(y)"},
    ),
    *_mistake(
        "a rounded result",
        "Nearly right, but rounded. Return every digit, and round only when you print.",
        *({_FORMULA: f"round({_FORMULA}, {digits})"} for digits in (2, 3, 4)),
    ),
    *_mistake(
        "a fixed answer",
        "The result is the same whatever the labels are. Compute it from the argument y, "
        "and make sure that what you compute is what you return.",
        "return 1.0",
    ),
]

SPLIT_DATASET = [
    *_mistake(
        "sides swapped",
        "The two sides are swapped: left, which comes first, has the rows where the feature is 1.",
        {"== 1": "== 0"},
    ),
    *_mistake(
        "the whole data set",
        "This splits every row of X. Split only the rows whose numbers are in node_indices.",
        {"in node_indices": "in range(len(X))"},
    ),
    *_mistake(
        "positions for row numbers",
        "This mixes up positions in node_indices with the row numbers that it holds. "
        "In [4, 1, 2] the first row is row 4 of X, not row 0.",
        {"in node_indices": "in range(len(node_indices))"},
        {"row in node_indices": "row, at in enumerate(node_indices)", "X[row": "X[at"},
        {"row in node_indices": "at, row in enumerate(node_indices)", "X[row": "X[at"},
    ),
    *_mistake(
        "rows for row numbers",
        "These are the rows themselves. Return their numbers, which can then index both X and y.",
        {"left.append(row)": "left.append(X[row])", "right.append(row)": "right.append(X[row])"},
    ),
    *_mistake(
        "row and column swapped",
        "An index runs past the edge of X. The row comes first and the column second.",
        {"X[row, feature]": "X[feature, row]"},
    ),
    *_mistake(
        "the feature is ignored",
        "This always splits on column 0. The argument feature says which column to use.",
        {"X[row, feature]": "X[row, 0]"},
    ),
    *_mistake(
        "return inside the loop",
        "Only the first row is placed. Is the return indented so that it is inside the loop?",
        {"return left, right": "    return left, right"},
    ),
    *_mistake(
        "a fixed answer",
        "These are the lesson's lists, whatever the arguments. Work them out from X.",
        "return [0, 1, 2, 3, 4, 7, 9], [5, 6, 8]",
    ),
]

_PARENT_IS_TABLE = {"y[node_indices]": "y"}
_SHARES_OF_TABLE = {
    "len(left) / len(node_indices)": "len(left) / len(y)",
    "len(right) / len(node_indices)": "len(right) / len(y)",
}

COMPUTE_INFORMATION_GAIN = [
    *_mistake(
        "the parent is the whole data set",
        "The parent's entropy is that of the rows in node_indices, not of all of y.",
        _PARENT_IS_TABLE,
    ),
    *_mistake(
        "shares of the whole data set",
        "A child's weight is its share of this node's rows, not of the whole table's.",
        _SHARES_OF_TABLE,
    ),
    *_mistake(
        "the whole data set",
        "This treats the whole table as the node. The split, the parent's entropy and the "
        "shares must all come from the rows in node_indices.",
        _PARENT_IS_TABLE | _SHARES_OF_TABLE,
        {"left, right =": "node_indices = list(range(len(y))); left, right ="},
    ),
    *_mistake(
        "no weights",
        "The two children count equally here. Weight each one's entropy by its share of the rows.",
        {"left_share *": "0.5 *", "right_share *": "0.5 *"},
        {"left_share * ": "", "right_share * ": ""},
    ),
    *_mistake(
        "weights swapped",
        "Each child's entropy is weighted by the other child's share.",
        {"left_share *": "(1 - left_share) *", "right_share *": "(1 - right_share) *"},
    ),
    *_mistake(
        "counts for shares",
        "The weights are numbers of rows here. They should be shares, which add up to 1.",
        {"left_share *": "len(left) *", "right_share *": "len(right) *"},
    ),
    *_mistake(
        "missing brackets",
        "The right child's term is added to the gain. Both children's terms are taken away: "
        "look at your brackets.",
        {"+ right_share": "- right_share"},
    ),
    *_mistake(
        "the wrong way round",
        "The sign is reversed. The gain is how far the entropy falls, so it is never negative.",
        {"before - after": "after - before"},
    ),
    *_mistake(
        "what remains, not what is gained",
        "This is the entropy that remains after the split. The gain is how much was removed.",
        {"before - after": "after"},
    ),
    *_mistake(
        "an empty array as an index",
        "An array made from an empty list holds floats, and NumPy refuses it as an index. "
        "When a child is empty, index with a plain list or an array of integers.",
        {"y[left]": "y[np.array(left)]", "y[right]": "y[np.array(right)]"},
    ),
    *_mistake(
        "a fixed answer",
        "These are the lesson's gains, whatever the table. Work them out from the arguments.",
        "return [0.034851554559677034, 0.12451124978365313, 0.2780719051126377][feature]",
    ),
]

_GAIN = "compute_information_gain(X, y, node_indices, feature)"
_BY_GINI = """\
def gini_times_rows(rows):
    return 2 * y[rows].sum() * (1 - y[rows].mean()) if len(rows) else 0.0
if gini_times_rows(node_indices) == 0:
    return -1
splits = [split_dataset(X, node_indices, feature) for feature in range(X.shape[1])]
return int(np.argmin([gini_times_rows(left) + gini_times_rows(right) for left, right in splits]))
"""

GET_BEST_SPLIT = [
    *_mistake(
        "a pure node gets a feature",
        "At a pure node every gain is 0, and yet a feature is chosen. A gain of 0 must not win "
        "there: look at where your search starts, and at how it compares.",
        {"-1, 0.0": "-1, -1.0"},
        {"-1, 0.0": "0, 0.0"},
        {"gain > best_gain": "gain >= best_gain"},
    ),
    *_mistake(
        "None for a pure node",
        "Where no feature is chosen, the result is the number -1, not None.",
        {"-1, 0.0": "None, 0.0"},
    ),
    *_mistake(
        "the whole data set",
        "This finds the best feature for the whole table. Use only the rows in node_indices.",
        {"y, node_indices,": "y, list(range(len(y))),"},
    ),
    *_mistake(
        "purity of the whole data set",
        "A node can be pure when the table is not. Test the node's own labels, not all of y.",
        {"-1, 0.0": "-1, (0.0 if len(set(y)) == 1 else -1.0)"},
    ),
    *_mistake(
        "ranking by Gini",
        "This ranks the features as Gini impurity or a count of errors would. They usually agree "
        "with entropy, but not always: rank by information gain.",
        _BY_GINI,
    ),
    *_mistake(
        "the gain for the feature",
        "This is the best gain. Return the number of the column that has it.",
        {"return best_feature": "return best_gain"},
        {"return best_feature": "return best_gain if best_feature >= 0 else -1"},
    ),
    *_mistake(
        "the best gain is not kept",
        "This is the last feature that gains anything. When you find a better feature, "
        "remember its gain as well as its number.",
        {"best_feature, best_gain = feature, gain": "best_feature = feature"},
    ),
    *_mistake(
        "small gains are lost",
        "A small gain is treated as none. Do not round gains or ask for a least gain: "
        "only differences below 1e-9 are rounding noise.",
        {"-1, 0.0": "-1, 0.01"},
        {"-1, 0.0": "-1, 1e-6"},
        {_GAIN: f"round({_GAIN}, 4)"},
    ),
    *_mistake(
        "the wrong columns",
        "The loop does not visit exactly the columns of X. It must begin at column 0, "
        "and take their number from the second entry of X.shape.",
        {"X.shape[1]": "X.shape[1] - 1"},
        {"X.shape[1]": "1, X.shape[1]"},
        {"X.shape[1]": "X.shape[0]"},
        {"X.shape[1]": "3"},
    ),
    *_mistake(
        "return inside the loop",
        "The search ends before every column has been tried. Is the return inside the loop?",
        {"return best_feature": "    return best_feature"},
    ),
    *_mistake(
        "a fixed answer",
        "Column 2 is best for the lesson's ten mushrooms, but not for every node of every table.",
        "return 2",
        "return -1 if len(set(y[node_indices])) == 1 else 2",
    ),
]
