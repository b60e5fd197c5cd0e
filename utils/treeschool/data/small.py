"""Tables small enough to work by hand."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame


def toy_mushrooms() -> DataFrame:
    """Return ten made-up mushrooms: three features of 0 and 1, and the label `edible`."""
    return _table(
        brown_cap=[1, 1, 1, 1, 1, 0, 0, 1, 0, 1],
        tapering_stalk=[1, 0, 0, 0, 1, 1, 0, 0, 1, 0],
        solitary=[1, 1, 0, 0, 1, 1, 0, 1, 0, 0],
        edible=[1, 1, 0, 0, 1, 0, 0, 1, 1, 0],
    )


def animals() -> DataFrame:
    """Return ten made-up cats and dogs, with `weight` in pounds and the label `cat`.

    `ear_shape` is a separate, three-valued example: use it in place of `pointy_ears`.
    The two do not describe the same ears, so do not show them side by side.
    """
    return _table(
        pointy_ears=[1, 0, 0, 1, 1, 1, 0, 1, 0, 0],
        round_face=[1, 0, 1, 0, 1, 1, 0, 1, 1, 1],
        whiskers=[1, 1, 0, 1, 1, 0, 0, 0, 0, 0],
        weight=[7.2, 8.8, 15.0, 9.2, 8.4, 7.6, 11.0, 10.2, 18.0, 20.0],
        ear_shape="pointy oval oval pointy oval pointy floppy oval floppy floppy".split(),
        cat=[1, 1, 0, 0, 1, 1, 0, 1, 0, 0],
    )


def five_rows() -> DataFrame:
    """Return five made-up pot plants: four categorical features, and the label `flowers`."""
    return _table(
        age=["old", "young", "young", "young", "young"],
        soil=["good", "average", "poor", "average", "average"],
        light=["high", "middle", "high", "high", "low"],
        watered=["no", "yes", "no", "yes", "no"],
        flowers=[0, 1, 0, 1, 0],
    )


def _table(**columns: list[Any]) -> DataFrame:
    import pandas as pd

    return pd.DataFrame(columns)
