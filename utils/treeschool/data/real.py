"""The real data sets, which ship with the toolkit as compressed CSV files."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame

_DIAMOND_GRADES = {
    "cut": ["Fair", "Good", "Very Good", "Premium", "Ideal"],
    "colour": ["J", "I", "H", "G", "F", "E", "D"],
    "clarity": ["I1", "SI2", "SI1", "VS2", "VS1", "VVS2", "VVS1", "IF"],
}


def mushrooms() -> DataFrame:
    """Return 5,644 mushrooms: 22 text features, none missing, and the label `edible` (0 or 1)."""
    return _read("mushrooms")


def penguins() -> DataFrame:
    """Return 344 penguins: 7 mixed features, and `species` (Adelie, Chinstrap or Gentoo).

    Eleven rows have a missing value; `penguins().dropna()` leaves 333.
    """
    return _read("penguins")


def adult() -> DataFrame:
    """Return 32,561 people of a 1994 US survey: 14 features, and `high_income` (1 if > $50,000).

    `work_class`, `occupation` and `native_country` have missing values. Several columns are
    sensitive: docs/data.md says what that means for real use.
    """
    return _read("adult")


def diamonds() -> DataFrame:
    """Return 53,940 diamonds: 9 features, and the target `price` in US dollars.

    `cut`, `colour` and `clarity` are ordered categories, worst first. The rows come in runs
    sorted by price, so shuffle before taking a part of them.
    """
    import pandas as pd

    table = _read("diamonds")
    for column, grades in _DIAMOND_GRADES.items():
        table[column] = pd.Categorical(table[column], grades, ordered=True)
    return table


def flights() -> DataFrame:
    """Return 30,000 flights from New York, January to September 2013, in the order of time.

    The label `delayed` is 1 if the flight left more than an hour late. `date` is text, such as
    "2013-01-31", and 545 as a time means 05:45. `actual_departure` and `arrival_delay` are not
    known before the flight, so they leak the label. docs/data.md lists all the columns.
    """
    return _read("flights")


def _read(name: str) -> DataFrame:
    import pandas as pd

    path = Path(__file__).parent / "files" / f"{name}.csv.gz"
    if not path.is_file():
        raise LookupError(f"A one-file lab carries only the tables that it uses, and not {name}.")
    return pd.read_csv(path)
