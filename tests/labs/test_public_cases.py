"""The public cases alone find a wrong answer, and what they show as expected is right."""

import pytest

from support import LABS, lab_of
from treeschool.judge.replay import quick_try
from treeschool.model.compare import Equal
from treeschool.model.program import Program
from treeschool.notebook.lab import public_lab
from treeschool.run.here import run_here
from treeschool.run.steps import load_answer
from treeschool_grader.course.course_lab import declaration_of
from treeschool_grader.declare import Mistake

LAB_OF = {exercise.name: lab for lab in LABS for exercise in declaration_of(lab).exercises}

# Edits of the model answers. Each is right on most small, tidy cases.
SLIPS = {
    "candidate_thresholds: in the order of a set": {
        "(values[:-1] + values[1:]) / 2": "list(set((values[:-1] + values[1:]) / 2))"
    },
    "best_threshold: the gain in nats": {
        "return best, best_gain": "return best, best_gain * 0.693"
    },
    "best_numeric_split: four columns at most": {"range(X.shape[1])": "range(X.shape[1])[:4]"},
    "best_numeric_split: the first column that varies": {
        "best_feature is None or gain > best_gain": "best_feature is None"
    },
    "build_tree: a level too many": {"(y, depth, gain,": "(y, depth - 1, gain,"},
    "build_tree: only the right side gets deeper": {"depth + 1": "depth + (side is not goes_left)"},
    "predict: stops at the first node with a value": {"node.is_leaf": "node.value is not None"},
    "class_entropy: ten classes at most": {"np.bincount(y)": "np.bincount(y)[:10]"},
    "split_sse: spread in place of variance": {
        "np.sum((side - side.mean()) ** 2)": "len(side) * np.std(side)"
    },
    "best_sweep_split: never a side of one row": {
        "x[:-1] < x[1:]": "(x[:-1] < x[1:]) & (np.arange(1, len(x)) % max(len(x) - 1, 1) > 1)"
    },
    "rmse_and_r2: whole-number division": {"model_sse / len(y)": "model_sse // len(y)"},
    "prune_reduced_error: cuts only just above the leaves": {
        "if count_errors(leaf": "if kept.depth == 1 and count_errors(leaf"
    },
    "combine_predictions: a tie in the order of a set": {
        "np.bincount(votes).argmax()": "max(set(votes), key=list(votes).count)"
    },
    "fit_bagging: reads the first column alone": {
        "task, best_split)": "task, lambda X, y, task: best_split(X[:, :1], y, task))"
    },
    "learner_weight: half the say": {"return np.log": "return 0.5 * np.log"},
    "learner_weight: a higher floor": {"1e-10)": "1e-8)"},
    "fit_adaboost: stops once the vote is right": {
        "if not wrong.any():": "votes = [predict(tree, X) for tree in model.trees]\n"
        "        if not wrong.any() or (np.dot(model.weights, votes) * y > 0).all():"
    },
    "fit_gradient_boosting: always adds the first tree": {
        "predict(tree, X)": "predict(trees[0], X)"
    },
    "fit_xgboost: the rate shrinks from the third round": {
        "h, learning_rate,": "h, learning_rate ** max(len(trees), 1),"
    },
    "quantile_bins: bins of one byte": {"return cuts, bins": "return cuts, bins.astype(np.uint8)"},
    "gradient_histograms: bins of one byte": {"bins[rows].T": "bins[rows].T.astype(np.uint8)"},
    "early_stopping: no loss is below zero": {"loss < best_loss": "abs(loss) < abs(best_loss)"},
}


def public_outcomes(name, cell):
    suite = public_lab(LAB_OF[name]).suite(name)
    answer = load_answer(
        Program(name, quick_try(lab_of(LAB_OF[name]).code_with({name: cell}), name))
    )
    return list(zip(suite.cases, run_here(answer, suite.cases, suite.seconds), strict=True))


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_fails_a_public_case(slip):
    name = slip.partition(":")[0]
    cell = lab_of(LAB_OF[name]).with_mistake(name, Mistake(slip, "", SLIPS[slip]))
    pairs = public_outcomes(name, cell)
    # A wrong value, since a slip that crashes would prove nothing about the cases.
    assert any(outcome.kind == "value" and case.complaint(outcome) for case, outcome in pairs)


@pytest.mark.parametrize("name", LAB_OF)
def test_what_is_shown_as_expected_is_what_the_model_answer_gives(name):
    # Every field is shown, even one that the check ignores.
    for case, outcome in public_outcomes(name, lab_of(LAB_OF[name]).exercises[name]):
        same = Equal(rtol=1e-9, atol=1e-12, unordered=case.equal.unordered)
        if case.rule is None:
            assert any(same(outcome.value, shown) for shown in case.accepted), case.check
