"""Preparing a table for a model: converting it to numbers, and splitting its rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from pandas import DataFrame, Series


def to_numbers(table: DataFrame | Series) -> np.ndarray:
    """Convert a table to an (n, M) float matrix, or one column to an (n,) vector.

    Categories become 0, 1, 2, ...: in their own order where they have one, otherwise
    alphabetically. Missing values become NaN. The codes depend on which categories are
    present, so convert the whole table first and split its rows afterwards.
    """
    import pandas as pd

    if isinstance(table, pd.Series):
        if pd.api.types.is_numeric_dtype(table):
            return table.to_numpy(dtype=float, na_value=np.nan, copy=True)
        codes = pd.Categorical(table).codes
        return np.where(codes < 0, np.nan, codes.astype(float))
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"to_numbers takes a pandas table or column, not {type(table).__name__}")
    matrix = np.empty(table.shape)
    for index, (_, column) in enumerate(table.items()):
        matrix[:, index] = to_numbers(column)
    return matrix


def split_rows(
    n_rows: int, validation: float = 0.2, test: float = 0.2, seed: int = 0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Shuffle the row numbers 0 .. n_rows - 1 and split them into (training, validation, test).

    `validation` and `test` are shares of the rows, and may be 0. Training takes the rest.
    """
    if not isinstance(n_rows, int | np.integer):
        raise TypeError(f"split_rows takes the number of rows, not {type(n_rows).__name__}")
    if not (validation >= 0 and test >= 0 and validation + test < 1):
        raise ValueError(
            "validation and test must be shares of 0 or more that add up to less than 1, "
            f"not {validation} and {test}"
        )
    test_start = n_rows - round(n_rows * test)
    validation_start = test_start - round(n_rows * validation)
    if validation_start < 1:
        raise ValueError(f"{n_rows} rows are too few: none would be left for training")
    rows = np.random.default_rng(seed).permutation(n_rows)
    return rows[:validation_start], rows[validation_start:test_start], rows[test_start:]
