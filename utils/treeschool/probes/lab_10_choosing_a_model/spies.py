"""Spies (learners that record what they were fitted on), and rules that read their records.

Each prediction of a spy is a unique number, called a ticket, that identifies one row and one fit.
So the numbers in an answer's result show where each prediction came from, whatever the order of the
answer's calls.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treeschool.model.complaint import Complaint

Answer = Callable[..., Any]
Origin = dict[str, Any]
Folds = Sequence[tuple[np.ndarray, np.ndarray]]

_FIRST_TARGET = 100.0
_FIRST_TICKET = 1000
_PRIME = 1_000_003


class _Ledger:
    def __init__(self) -> None:
        self._origins: dict[float, Origin] = {}

    def spy(self, number: int) -> Callable[..., np.ndarray]:
        """Return a recording learner, for a table whose only feature is the row number."""

        def learner(X_train: ArrayLike, y_train: ArrayLike, X_test: ArrayLike) -> np.ndarray:
            rows = np.asarray(X_train)[:, 0]
            fit = {
                "learner": number,
                "fitted": sorted(rows.tolist()),
                "paired": np.array_equal(np.asarray(y_train), _FIRST_TARGET + rows),
            }
            asked = np.asarray(X_test)[:, 0].tolist()
            return np.array([self.issue(fit | {"row": row}) for row in asked])

        return learner

    def issue(self, origin: Origin) -> float:
        # Tickets are spread irregularly, so that a mean of tickets is not itself a ticket.
        ticket = float(_FIRST_TICKET + (7919 * (len(self._origins) + 1)) ** 2 % _PRIME)
        self._origins[ticket] = origin
        return ticket

    def trace(self, tickets: Any) -> Any:
        """Replace each ticket by its origin, and any other value by None, keeping the shape."""
        if isinstance(tickets, list | tuple) or np.ndim(tickets):
            return [self.trace(ticket) for ticket in tickets]
        return self._origins.get(float(tickets)) if isinstance(tickets, Real) else None


def _numbered(start: int, stop: int) -> np.ndarray:
    return np.arange(start, stop, dtype=float)[:, None]


def spy_on_folds(function: Answer, n_rows: int, folds: Folds) -> Any:
    """Called with a learner that records which rows it is fitted on."""
    ledger, X = _Ledger(), _numbered(0, n_rows)
    return ledger.trace(function(ledger.spy(0), X, _FIRST_TARGET + X[:, 0], folds))


def spy_on_stack(function: Answer, n_learners: int, n_rows: int, n_test: int, folds: Folds) -> Any:
    """Called with learners, and a meta-learner, that record what they are given."""
    ledger, X = _Ledger(), _numbered(0, n_rows)
    meta_fits: list[dict[str, Any]] = []

    def meta_learner(X_train: ArrayLike, y_train: ArrayLike, X_test: ArrayLike) -> np.ndarray:
        meta_fits.append(
            {
                "training": ledger.trace(np.asarray(X_train)),
                "rows": (np.asarray(y_train) - _FIRST_TARGET).tolist(),
                "test": ledger.trace(np.asarray(X_test)),
            }
        )
        asked = meta_fits[-1]["test"]
        return np.array([ledger.issue({"given": row}) for row in asked])

    spies = [ledger.spy(number) for number in range(n_learners)]
    X_test = _numbered(n_rows, n_rows + n_test)
    returned = function(spies, meta_learner, X, _FIRST_TARGET + X[:, 0], X_test, folds)
    return {"returned": ledger.trace(returned), "meta_fits": meta_fits}


def not_out_of_fold(got: Any, n_rows: int, folds: Folds) -> Complaint | None:
    """Check that `spy_on_folds` saw each row predicted by the fit that held it out."""
    if not isinstance(got, list) or len(got) != n_rows or any(isinstance(o, list) for o in got):
        return Complaint(
            "wrong shape",
            f"The result should be a flat array of {n_rows} predictions, one for each row.",
        )
    return _not_held_out(got, range(n_rows), folds)


def meta_learner_misled(
    got: Any, n_learners: int, n_rows: int, n_test: int, folds: Folds
) -> Complaint | None:
    """Check that `spy_on_stack` saw the meta-learner fitted on out-of-fold predictions."""
    if not got["meta_fits"]:
        return Complaint("meta-learner not called", "The meta-learner was never called.")
    for fit in got["meta_fits"]:
        if sorted(fit["rows"]) != list(range(n_rows)):
            return Complaint(
                "wrong meta-learner targets", "The meta-learner's targets should be y_train."
            )
        if complaint := _not_a_table(fit["training"], n_rows, n_learners, "training"):
            return complaint
        for column in zip(*fit["training"], strict=True):
            if complaint := _not_held_out(column, fit["rows"], folds):
                return Complaint(
                    f"training table: {complaint.id}",
                    f"In the meta-learner's training table: {complaint}",
                )
    return _not_from_meta_learner(got, n_test)


def not_refitted(
    got: Any, n_learners: int, n_rows: int, n_test: int, folds: Folds
) -> Complaint | None:
    """Check that `spy_on_stack` saw test predictions from learners refitted on all rows."""
    if complaint := _not_from_meta_learner(got, n_test):
        return complaint
    table = [origin["given"] for origin in got["returned"]]
    if complaint := _not_a_table(table, n_test, n_learners, "test"):
        return complaint
    for row, origins in enumerate(table, start=n_rows):
        for origin in origins:
            if origin["row"] != row:
                return Complaint(
                    "test rows out of order",
                    "The meta-learner's test table should follow the rows of X_test.",
                )
            if origin["fitted"] != list(range(n_rows)) or not origin["paired"]:
                return Complaint(
                    "not refitted",
                    "A test row was predicted by a learner not fitted on all the training rows.",
                )
    # To fit every learner once, on all the rows, is no refit: it leaves out the folds.
    training = [row for fit in got["meta_fits"] for row in fit["training"]]
    seen = [origin for row in training if isinstance(row, list) for origin in row]
    if seen and all(origin and origin["row"] in origin["fitted"] for origin in seen):
        return Complaint(
            "folds left out",
            "Only the test rows should be predicted from all the training rows.",
        )
    return None


def _not_from_meta_learner(got: Any, n_test: int) -> Complaint | None:
    returned = got["returned"]
    if not isinstance(returned, list) or len(returned) != n_test:
        return Complaint(
            "wrong length", f"The result should hold {n_test} predictions, one for each test row."
        )
    if not all(isinstance(origin, dict) and "given" in origin for origin in returned):
        return Complaint(
            "not from meta-learner",
            "The result should be the meta-learner's predictions, as it gave them.",
        )
    return None


def _not_a_table(table: Any, n_rows: int, n_learners: int, which: str) -> Complaint | None:
    name = f"The meta-learner's {which} table"
    if len(table) != n_rows or any(not isinstance(r, list) or len(r) != n_learners for r in table):
        return Complaint(
            f"{which} table: wrong shape",
            f"{name} should have a row for each {which} row, and a column for each learner.",
        )
    if any(origin is None for row in table for origin in row):
        return Complaint(
            f"{which} table: not a prediction", f"{name} holds a number that no learner predicted."
        )
    if any(origin["learner"] != number for row in table for number, origin in enumerate(row)):
        return Complaint(
            f"{which} table: columns out of order",
            f"{name} should have its columns in the order of the learners.",
        )
    return None


def _not_held_out(
    origins: Sequence[Origin | None], rows: Sequence[float], folds: Folds
) -> Complaint | None:
    allowed = {row: sorted(training.tolist()) for training, held in folds for row in held.tolist()}
    for row, origin in zip(rows, origins, strict=True):
        if origin is None:
            return Complaint(
                "not a prediction", f"Row {row:g} has a number that the learner never predicted."
            )
        if origin["row"] != row:
            return Complaint(
                "rows out of order",
                f"The place of row {row:g} holds the prediction for row {origin['row']:g}.",
            )
        if row in origin["fitted"]:
            return Complaint(
                "fitted on own row",
                f"Row {row:g} was predicted by a learner that had been fitted on it.",
            )
        if origin["fitted"] != allowed[row]:
            return Complaint(
                "wrong training rows",
                f"Row {row:g} was not predicted from exactly the training rows of its fold.",
            )
        if not origin["paired"]:
            return Complaint(
                "targets do not match rows",
                "The learner was given targets that do not belong to its rows.",
            )
    return None
