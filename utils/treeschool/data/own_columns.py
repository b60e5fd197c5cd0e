"""Deciding what a column of text holds: numbers or labels, and which cells are missing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from treeschool.data.csv_file import TableError, plain_name

SHARE_READABLE = 0.9
FEW_VALUES = 10

_MISSING = r"(?i)|n/?a|nan|null|[?.]|[-–—]+|-?inf|#[a-z/0]+[!?]?"
# These also serve as labels: North America, or a negative test.
_MISSING_OR_LABEL = r"(?i)na|[-–—]+"
_SHARE_OF_A_LABEL = 0.05
_MAX_WORDS_AMONG_NUMBERS = 5
_DECORATION = r"[\s\u00a0\u202f'’$€£¥￥₹%]"
# The true minus sign, and the full-width characters of East Asian keyboards.
_TO_ASCII = {ord("−"): ord("-")} | {code + 0xFEE0: code for code in range(0x21, 0x7F)}


@dataclass(frozen=True)
class Encoding:
    """How one column becomes features: as a number, or one-hot over `categories`."""

    column: str
    decimal: str = "."
    categories: tuple[str, ...] = ()

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.column}: {category}" for category in self.categories] or [self.column]

    def features(self, cells: pd.Series) -> np.ndarray:
        """Return a matrix with a row for each cell, and a column for each feature."""
        if not self.categories:
            return as_numbers(cells, self.decimal).to_numpy(dtype=float)[:, None]
        names = np.array([plain_name(category) for category in self.categories], dtype=object)
        return (cells.map(plain_name).to_numpy(dtype=object)[:, None] == names).astype(float)


def as_numbers(column: pd.Series, decimal: str) -> pd.Series:
    """Return the cells as floats, with NaN for any that is not a number with this decimal mark."""
    grouping = "," if decimal == "." else "."
    whole = rf"([1-9]\d{{0,2}}(\{grouping}\d\d\d?)*\{grouping}\d{{3}}|\d*)"
    number = rf"[-+]?{whole}(\{decimal}\d*)?([eE][-+]?\d+)?"
    text = column.dropna().str.translate(_TO_ASCII).str.replace(_DECORATION, "", regex=True)
    text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # in accounts, (5) means -5
    text = text[text.str.fullmatch(number).astype(bool)]
    plain = text.str.replace(grouping, "").str.replace(decimal, ".")
    values = pd.to_numeric(plain, errors="coerce").astype(float)
    return values[np.isfinite(values)].reindex(column.index)


def example(column: pd.Series) -> str:
    """Return the first cell and its line, for a message."""
    return f"{column.iloc[0][:40]!r} on line {column.index[0]}"


@dataclass
class ColumnReader:
    """Reads the columns of one file. `decimal` and `missing` are the user's, or None."""

    cells: pd.DataFrame
    decimal: str | None
    missing: Sequence[str] | None
    notes: list[str]

    def present(self, name: str) -> pd.Series:
        """Return the cells that are not marked as missing."""
        column = self.cells[name]
        if self.missing is None:
            return column[~column.str.fullmatch(_MISSING).astype(bool)]
        return column[~column.map(plain_name).isin(["", *map(plain_name, self.missing)])]

    def numbers(self, name: str, *, is_target: bool = False) -> tuple[pd.Series, str] | None:
        """Return the column's numbers and its decimal mark, or None for a column of labels."""
        present = self.present(name)
        readings = {mark: as_numbers(present, mark) for mark in self.decimal or ".,"}
        mark = max(readings, key=lambda mark: readings[mark].count())
        strays = present[readings[mark].isna()]
        if not _is_numeric(readings[mark], strays, is_target):
            return None
        if self.decimal is None and readings["."].count() == readings[","].count():
            differs = (readings["."] - readings[","]).abs() > 0
            if differs.any():
                mark = self._settle_decimal(name, present[differs])
        if len(strays):
            self.notes.append(
                f"{name!r} has values that are not numbers, which count as missing: "
                f"{len(strays)}, such as {example(strays)}."
                + ("" if is_target else f" If they are labels, pass categorical=[{name!r}].")
            )
        return readings[mark].dropna(), mark

    def labels(self, name: str, *, is_target: bool = False) -> pd.Series:
        """Return the labels that are present, each in its first spelling: "yes" becomes "Yes"."""
        column = self.cells[name]
        kept = column.index.isin(self.present(name).index)
        if self.missing is None:
            doubtful = column[column.str.fullmatch(_MISSING_OR_LABEL).astype(bool)]
            n_others = column[kept].map(plain_name).nunique()
            for _, rows in doubtful.groupby(doubtful.map(plain_name)):
                if self._is_label(rows, n_others, is_target):
                    kept |= column.index.isin(rows.index)
        return column[kept].groupby(column[kept].map(plain_name)).transform("first")

    def _is_label(self, rows: pd.Series, n_other_labels: int, is_target: bool) -> bool:
        """Decide whether these cells, all "NA" or all "-", are a label or are missing."""
        found = f"{rows.name!r} has {rows.iloc[0]!r} in {len(rows):,} rows"
        as_missing = f"missing=[{rows.iloc[0]!r}]"
        is_common = len(rows) >= _SHARE_OF_A_LABEL * len(self.cells)
        if is_target and is_common and n_other_labels > 1:
            raise TableError(
                f"{found}, such as line {rows.index[0]}. If that is a class, pass missing=[]. "
                f"If it means that the value is missing, pass {as_missing}."
            )
        if is_common or n_other_labels == 1:
            self.notes.append(f"{found}, read as a label. If it is not, pass {as_missing}.")
            return True
        self.notes.append(f"{found}, read as missing. If it is a label, pass missing=[].")
        return False

    def _settle_decimal(self, name: str, doubtful: pd.Series) -> str:
        """Return the decimal mark of a column whose numbers, like 1.234, can be read two ways."""
        separator, marks = self.cells.attrs["separator"], self._marks_in_use
        if len(marks) > 1 and separator != "," or not marks and separator == ";":
            as_point, as_comma = (as_numbers(doubtful, mark).iloc[0] for mark in ".,")
            raise TableError(
                f"{name!r} has {example(doubtful)}, which can be read in two ways. Pass "
                f'decimal="." to read it as {as_point:g}, or decimal="," for {as_comma:g}.'
            )
        mark = marks[0] if marks else "."
        if not (separator == "," and mark == "." and "." in doubtful.iloc[0]):
            other = "," if mark == "." else "."
            self.notes.append(
                f"In {name!r}, {example(doubtful)} was read as "
                f'{as_numbers(doubtful, mark).iloc[0]:g}. If that is wrong, pass decimal="{other}".'
            )
        return mark

    @cached_property
    def _marks_in_use(self) -> str:
        """The decimal marks of the columns that can be read in one way only."""
        marks = set()
        for name in self.cells:
            sample = self.present(name).head(1000)
            point, comma = (as_numbers(sample, mark).count() for mark in ".,")
            if point != comma and max(point, comma) > len(sample) / 2:
                marks.add("." if point > comma else ",")
        return "".join(mark for mark in ".," if mark in marks)


def _is_numeric(numbers: pd.Series, strays: pd.Series, is_target: bool) -> bool:
    """Tell amounts with a word such as "unknown" from labels such as 2, 3, 4 and "5 or more"."""
    if numbers.count() >= max(1, SHARE_READABLE * len(numbers)):
        return True
    n_words = strays.map(plain_name).nunique()
    may_be_labels = is_target or strays.str.contains(r"\d").any()
    most_labels = FEW_VALUES if may_be_labels else 3 * n_words - 1
    return 0 < n_words <= _MAX_WORDS_AMONG_NUMBERS and numbers.nunique() > most_labels
