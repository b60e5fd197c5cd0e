"""Converting a student's own CSV file into the X and y that a learner takes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from treeschool.data.csv_file import TableError, read_cells

PENGUINS = Path(__file__).parent / "files" / "penguins.csv.gz"
MIN_ROWS, MAX_ROWS = 30, 5000
MAX_CATEGORIES = 30
MIN_CLASS_ROWS = 10

_MAX_NUMBERED_CLASSES = 10
_SHARE_READABLE = 0.9
_MISSING = r"(?i)|n/?a|nan|null|[?.]|[-–—]+|-?inf|#[a-z/0]+[!?]?"
_DECORATION = r"[\s\u00a0\u202f'’$€£¥￥₹%]"
_DATE = r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([日 T].*)?"


@dataclass(frozen=True)
class OwnTable:
    """A table that is ready for a learner.

    `X` has NaN where a number is missing. `class_names` is None for regression.
    """

    X: np.ndarray
    y: np.ndarray
    feature_names: list[str]
    class_names: list[str] | None
    notes: list[str]

    def __str__(self) -> str:
        aim = "a number" if self.class_names is None else "one of " + ", ".join(self.class_names)
        size = f"{len(self.y):,} rows and {len(self.feature_names)} features"
        return "\n".join([f"{size}, to predict {aim}.", *(f"- {note}" for note in self.notes)])


def read_table(
    path: str | Path,
    target: str,
    *,
    leave_out: Sequence[str] = (),
    task: str | None = None,
    encoding: str | None = None,
) -> OwnTable:
    """Read a CSV file whose first row names the columns, or raise a TableError that says why not.

    target     the name of the column to predict
    leave_out  the names of columns that must not be features
    task       "classification" or "regression", where the guess from the target is wrong
    encoding   for a file that is neither Unicode nor Western European
    """
    if task not in (None, "classification", "regression"):
        raise TableError(f'task should be "classification" or "regression", not {task!r}.')
    cells, notes = read_cells(path, encoding)
    target = _column_named(target, cells)
    unwanted = [leave_out] if isinstance(leave_out, str) else leave_out
    unused = {target, *(_column_named(name, cells) for name in unwanted)}
    _require_rows(len(cells))
    cells = _without_totals(cells, notes)
    cells = cells.mask(cells.apply(lambda column: column.str.fullmatch(_MISSING)))
    decimal_mark = _decimal_mark(cells)
    targets, class_names = _targets(cells[target].dropna(), decimal_mark, task, notes)
    if n_unlabelled := len(cells) - len(targets):
        notes.append(f"Rows left out for want of a target: {n_unlabelled}.")
    _require_rows(len(targets))

    features: list[tuple[str, pd.Series]] = []
    for name in cells.columns.drop(list(unused)):
        features += _features(cells[name], decimal_mark, notes)
    if not features:
        raise TableError(" ".join(["No column is left to predict from.", *notes]))
    X = np.column_stack([column[targets.index] for _, column in features]).astype(float)
    y = targets.to_numpy()
    if len(y) > MAX_ROWS:
        notes.append(f"To be quick, {MAX_ROWS:,} of the {len(y):,} rows were drawn at random.")
        drawn = np.random.default_rng(0).choice(len(y), MAX_ROWS, replace=False)
        X, y = X[drawn], y[drawn]
    if class_names is not None:
        _require_two_classes(y, target)
    return OwnTable(X, y, [name for name, _ in features], class_names, notes)


def _column_named(name: str, cells: pd.DataFrame) -> str:
    columns: list[str] = list(cells.columns)
    if name in columns:
        return name
    for column in columns:
        if column.casefold() == " ".join(str(name).split()).casefold():
            return column
    raise TableError(
        f"No column is named {name!r}. The table's first row should name the columns, and it "
        f"reads: {', '.join(map(repr, columns[:40]))}."
    )


def _require_rows(n_rows: int) -> None:
    if n_rows < MIN_ROWS:
        raise TableError(f"Cross-validation needs {MIN_ROWS} rows with a target, not {n_rows}.")


def _require_two_classes(y: np.ndarray, target: str) -> None:
    if np.count_nonzero(np.bincount(y) >= MIN_CLASS_ROWS) < 2:
        raise TableError(
            f"{target!r} needs two classes with {MIN_CLASS_ROWS} rows or more each. "
            'If it is an amount, pass task="regression".'
        )


def _without_totals(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    label = cells.iloc[-1, 0]
    is_total = re.fullmatch(r"(?i)((grand )?totals?|sum|average|[合总總][计計]):?", label)
    if is_total and (cells.iloc[:, 0] == label).sum() == 1:
        notes.append(f"The last row, {label!r}, was left out.")
        return cells.iloc[:-1]
    return cells


def _numbers(column: pd.Series, decimal_mark: str) -> pd.Series:
    """Return the cells as floats, with NaN for any that is not a number with this decimal mark."""
    grouping = "," if decimal_mark == "." else "."
    whole = rf"([1-9]\d{{0,2}}(\{grouping}\d\d\d?)*\{grouping}\d{{3}}|\d*)"
    number = rf"[-+]?{whole}(\{decimal_mark}\d*)?([eE][-+]?\d+)?"
    text = column.dropna().str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
    text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # in accounts, (5) means -5
    text = text[text.str.fullmatch(number).astype(bool)]
    plain = text.str.replace(grouping, "").str.replace(decimal_mark, ".")
    values = pd.to_numeric(plain, errors="coerce").astype(float)
    return values[np.isfinite(values)].reindex(column.index)


def _decimal_mark(cells: pd.DataFrame) -> str:
    """Return the decimal mark that makes more cells numbers. A tie, as for 1,234, gives "."."""
    sample = pd.Series(cells.head(1000).to_numpy().ravel(), dtype=object)
    return max(".,", key=lambda mark: _numbers(sample, mark).count())


def _as_numeric(column: pd.Series, decimal_mark: str, notes: list[str]) -> pd.Series | None:
    """Return the column's numbers, or None for a column of text."""
    marks = sorted(".,", key=lambda mark: mark != decimal_mark)
    numbers = max((_numbers(column, mark) for mark in marks), key=pd.Series.count)
    if numbers.count() < _SHARE_READABLE * column.count():
        return None
    if len(strays := column[numbers.isna()].dropna()):
        notes.append(
            f"{column.name!r} has values that are not numbers, which count as missing: "
            f"{len(strays)}, such as {_first(strays)}."
        )
    return numbers


def _first(column: pd.Series) -> str:
    return f"{column.iloc[0][:40]!r} on line {column.index[0]}"


def _one_spelling(column: pd.Series) -> pd.Series:
    """Give each category its first spelling, so that "Yes" and "yes" become one category."""
    present = column.dropna()
    return present.groupby(present.str.casefold()).transform("first").reindex(column.index)


def _targets(
    column: pd.Series, decimal_mark: str, task: str | None, notes: list[str]
) -> tuple[pd.Series, list[str] | None]:
    """Return the targets of the rows that have one, and the class names for classification."""
    if column.nunique() < 2:
        raise TableError(f"{column.name!r} is empty or never varies: there is nothing to predict.")
    numbers = _as_numeric(column, decimal_mark, notes)
    if numbers is None:
        labels = _one_spelling(column)
        if task == "regression" or labels.nunique() > MAX_CATEGORIES:
            strays = column[_numbers(column, decimal_mark).isna()]
            raise TableError(
                f"{column.name!r} holds text, such as {_first(strays)}, with {labels.nunique()} "
                f"different values. A target is a number, or has {MAX_CATEGORIES} classes at most."
            )
    else:
        labels = numbers.dropna()
        if task is None and labels.nunique() <= _MAX_NUMBERED_CLASSES and (labels % 1 == 0).all():
            notes.append('The target was taken for classes. For amounts, pass task="regression".')
        elif task != "classification":
            return labels, None
        if labels.nunique() > MAX_CATEGORIES:
            raise TableError(f"{column.name!r} has more than {MAX_CATEGORIES} classes.")
    codes, classes = pd.factorize(labels, sort=True)
    names = [name if isinstance(name, str) else f"{name:g}" for name in classes]
    return pd.Series(codes, labels.index), names


def _features(
    column: pd.Series, decimal_mark: str, notes: list[str]
) -> list[tuple[str, pd.Series]]:
    """Return a column's features: one if numeric, one for each category if text, or none."""
    present, name = column.dropna(), str(column.name)
    if present.empty:
        return []
    numbers = _as_numeric(column, decimal_mark, notes)
    if reason := _why_useless(present, numbers):
        notes.append(f"{name!r} was left out: {reason}.")
        return []
    if numbers is not None:
        return [(name, numbers)]
    categories = _one_spelling(column)
    counts = categories.value_counts()
    if len(counts) > MAX_CATEGORIES:
        notes.append(f"{name!r} keeps the {MAX_CATEGORIES} commonest of {len(counts)} categories.")
    return [(f"{name}: {kept}", categories == kept) for kept in counts.index[:MAX_CATEGORIES]]


def _why_useless(present: pd.Series, numbers: pd.Series | None) -> str | None:
    if present.nunique() == 1:
        return "it never varies"
    if numbers is not None:
        named_id = re.search(r"(?i:(^|[ _])id$)|[a-z]I[dD]$", str(present.name))
        counting = (numbers.diff().iloc[1:] == 1).all()
        return "it numbers the rows" if counting or (named_id and present.is_unique) else None
    if present.str.fullmatch(_DATE).mean() >= _SHARE_READABLE:
        return "it holds dates. If you mean to predict the future, shuffled folds will flatter you"
    if present.nunique() > max(len(present) / 2, _MAX_NUMBERED_CLASSES):
        return f"it is text that seldom repeats, such as {_first(present)}"
    return None
