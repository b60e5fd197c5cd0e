"""Lab 04's known mistakes."""

from treeschool_grader.declare import Mistake

AFTER = "(len(left) * np.var(left) + len(right) * np.var(right)) / len(y)"
SIDE_SSE = "np.sum((side - side.mean()) ** 2)"
CUT = "np.array_split(rows, k)"

VARIANCE_REDUCTION = [
    Mistake(
        "the sample variance",
        "This is the sample variance, which divides by n - 1. A tree's variance divides by n.",
        {
            "np.var(left)": "np.var(left, ddof=1)",
            "np.var(right)": "np.var(right, ddof=1)",
            "np.var(y)": "np.var(y, ddof=1)",
        },
    ),
    Mistake(
        "sides not weighted",
        "The two sides count equally here. Weight each one's variance by its share of the rows.",
        {AFTER: "(np.var(left) + np.var(right)) / 2"},
    ),
    Mistake(
        "the variance that is left",
        "This is the variance left after the split. The reduction is how much went away.",
        {"np.var(y) - after": "after"},
    ),
    Mistake(
        "the standard deviation",
        "These are standard deviations. The variance is the mean square, with no root taken.",
        {
            "np.var(left)": "np.std(left)",
            "np.var(right)": "np.std(right)",
            "np.var(y)": "np.std(y)",
        },
    ),
    Mistake(
        "an empty side",
        "The variance of no rows is NaN, and 0 times NaN is NaN. Deal with an empty side first.",
        {"len(left) == 0 or len(right) == 0": "False"},
    ),
]

SPLIT_SSE = [
    Mistake(
        "equal values go right",
        "A row whose value equals the threshold goes left.",
        {"x <= threshold": "x < threshold"},
    ),
    Mistake(
        "variances added",
        "This adds the two variances. An SSE sums over the rows: it does not average over them.",
        {SIDE_SSE: "np.var(side)"},
    ),
    Mistake(
        "one mean for both sides",
        "These errors are measured from the mean of all of y. Each side predicts its own mean.",
        {"side.mean()": "y.mean()"},
    ),
    Mistake(
        "errors not squared",
        "This adds the sizes of the errors. Square each error before adding.",
        {SIDE_SSE: "np.sum(np.abs(side - side.mean()))"},
    ),
    Mistake(
        "an empty side",
        "The variance of no rows is NaN, and 0 times NaN is NaN. An empty side adds nothing.",
        {"len(side) > 0": "True", SIDE_SSE: "len(side) * np.var(side)"},
    ),
]

BEST_SWEEP_SPLIT = [
    Mistake(
        "targets not sorted with x",
        "x was sorted and y was not, so the targets no longer belong to their rows.",
        {"y[order] - np.mean(y)": "y - np.mean(y)"},
    ),
    Mistake(
        "a cut between equal values",
        "No threshold can part two rows with the same x. Score only gaps between unequal values.",
        {"x[:-1] < x[1:]": "(x[:-1] <= x[1:]) & (x[0] < x[-1])"},
    ),
    Mistake(
        "targets not centred",
        "The squares of large targets round their differences away. Subtract the mean first.",
        {"y[order] - np.mean(y)": "y[order]", "None, np.sum(y**2)": "None, len(y) * np.var(y)"},
    ),
    Mistake(
        "targets centred in place",
        "`y -= ...` changes the caller's targets, and a tree's leaves would then be wrong. "
        "`y = y - ...` makes a new array.",
        {"order = np.argsort(x)": "y -= np.mean(y)\n    order = np.argsort(x)"},
    ),
    Mistake(
        "a value for a threshold",
        "This threshold is the last value on the left. It belongs half-way to the next one.",
        {"(x[gaps[best]] + x[gaps[best] + 1]) / 2": "x[gaps[best]]"},
    ),
    Mistake(
        "the greatest SSE",
        "This is the worst threshold. An SSE is an error, not a gain: less is better.",
        {"np.argmin(sse)": "np.argmax(sse)"},
    ),
    Mistake(
        "no error without a split",
        "With no threshold the rows stay together, and their error is the SSE of all of y.",
        {"None, np.sum(y**2)": "None, 0.0"},
    ),
]

BUILD_REGRESSION_TREE = [
    Mistake(
        "depth not counted",
        "The tree grows past max_depth. A child may ask one question fewer than its parent.",
        {"max_depth - 1": "max_depth"},
    ),
    Mistake(
        "min_rows not handed down",
        "Only the root obeys min_rows: its children fall back on the default.",
        {"max_depth - 1, min_rows": "max_depth - 1"},
    ),
    Mistake(
        "exactly min_rows",
        "A node with exactly min_rows rows may still be split. Only one with fewer may not.",
        {"len(y) < min_rows": "len(y) <= min_rows"},
    ),
    Mistake(
        "the median",
        "These values are medians. The number with the least squared error is the mean.",
        {"np.mean(y)": "np.median(y)"},
    ),
    Mistake(
        "equal targets split",
        "A node whose targets are all equal has no error to remove, so it stays a leaf.",
        {" or np.all(y == y[0])": ""},
    ),
    Mistake(
        "feature 0 taken for no feature",
        "The tree never splits on feature 0. In an `if`, 0 is false, just as None is.",
        {"if node.feature is not None:": "if node.feature:"},
    ),
    Mistake(
        "children swapped",
        "The children are the wrong way round: the rows with x <= threshold come first.",
        {"(goes_left, ~goes_left)": "(~goes_left, goes_left)"},
    ),
]

RMSE_AND_R2 = [
    Mistake(
        "no root",
        "The first value is the mean squared error. The R in RMSE is its square root.",
        {"np.sqrt(model_sse / len(y))": "model_sse / len(y)"},
    ),
    Mistake(
        "no mean",
        "The first value is the root of a sum. Average the squared errors before the root.",
        {"np.sqrt(model_sse / len(y))": "np.sqrt(model_sse)"},
    ),
    Mistake(
        "the share that remains",
        "The second value is the share of the error that remains. R² is the share that is gone.",
        {"1 - model_sse / mean_sse": "model_sse / mean_sse"},
    ),
    Mistake(
        "the SSE for R²",
        "The second value is the SSE. R² compares that with the SSE of predicting the mean.",
        {"1 - model_sse / mean_sse": "model_sse"},
    ),
    Mistake(
        "the mean of the predictions",
        "The baseline predicts the mean of the true targets, not the mean of the predictions.",
        {"np.mean(y)": "np.mean(predictions)"},
    ),
    Mistake(
        "R² kept above 0",
        "R² may be negative: that is how it says that a model is worse than the mean.",
        {"1 - model_sse / mean_sse": "max(0, 1 - model_sse / mean_sse)"},
    ),
    Mistake(
        "equal targets",
        "Where all the targets are equal, the formula divides by 0. Return np.nan for R² there.",
        {"np.all(y == y[0])": "False"},
    ),
]

K_FOLD_INDICES = [
    Mistake(
        "no shuffle",
        "The rows are dealt in their own order. Tables are often sorted, so shuffle first.",
        {"rng.permutation(n_rows)": "np.arange(n_rows)"},
    ),
    Mistake(
        "a generator of its own",
        "The shuffle ignores rng. Use the generator that is passed in, and make no other.",
        {"rng.permutation": "np.random.default_rng(0).permutation"},
    ),
    Mistake(
        "pairs the wrong way round",
        "Each pair is (training, validation): the held-out fold comes second.",
        {"(training, validation)": "(validation, training)"},
    ),
    Mistake(
        "the remainder dropped",
        "Where k does not divide n_rows, the rows left over still need a fold each.",
        {CUT: "np.split(rows[: n_rows // k * k], k)"},
    ),
    Mistake(
        "the remainder in one fold",
        "One fold takes all the rows left over. Spread them, at most one to a fold.",
        {CUT: "np.split(rows, np.arange(1, k) * (n_rows // k))"},
    ),
    Mistake(
        "training on every row",
        "The training rows include the fold that is held out, so the model would see its exam.",
        {"np.setdiff1d(rows, validation)": "rows"},
    ),
]
