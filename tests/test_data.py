import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from treeschool import data

TABLES = [
    (data.toy_mushrooms, (10, 4), "edible", 0),
    (data.animals, (10, 6), "cat", 0),
    (data.five_rows, (5, 5), "flowers", 0),
    (data.mushrooms, (5644, 23), "edible", 0),
    (data.penguins, (344, 8), "species", 19),
    (data.adult, (32561, 15), "high_income", 4262),
    (data.diamonds, (53940, 10), "price", 0),
    (data.flights, (30000, 16), "delayed", 311),
]


@pytest.mark.parametrize(("load", "shape", "last", "n_missing"), TABLES)
def test_a_table_is_whole_and_converts_to_numbers(load, shape, last, n_missing):
    table = load()
    assert table.shape == shape
    assert table.columns[-1] == last
    assert table.isna().sum().sum() == n_missing
    assert np.array_equal(np.isnan(data.to_numbers(table)), table.isna())


@pytest.mark.parametrize("load", [data.animals, data.penguins])
def test_changing_a_table_does_not_change_the_next(load):
    table = load()
    name = table.columns[0]
    del table[name]
    assert name in load()


def test_labels_have_their_published_counts():
    assert data.mushrooms()["edible"].sum() == 3488
    assert data.adult()["high_income"].sum() == 7841
    species = data.penguins()["species"].value_counts().to_dict()
    assert species == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}


def test_flights_are_in_the_order_of_time_and_end_with_september():
    table = data.flights()
    times = list(zip(table["date"], table["scheduled_departure"], strict=True))
    assert times == sorted(times)
    assert (times[0][0], times[-1][0]) == ("2013-01-01", "2013-09-30")


def test_mushroom_codes_are_spelt_out():
    features = data.mushrooms().drop(columns="edible")
    assert min(map(len, set(features.to_numpy().ravel()))) > 1
    assert features.loc[0, ["cap_shape", "odour"]].tolist() == ["convex", "pungent"]


def test_diamond_grades_are_numbered_from_worst_to_best():
    table = data.diamonds()
    codes = dict(zip(table["cut"], data.to_numbers(table["cut"]), strict=True))
    assert codes == {"Fair": 0, "Good": 1, "Very Good": 2, "Premium": 3, "Ideal": 4}


def test_other_categories_are_numbered_alphabetically():
    table = pd.DataFrame({"ear": ["pointy", None, "floppy"], "weight": [7.5, 9, None]})
    np.testing.assert_array_equal(data.to_numbers(table), [[1, 7.5], [np.nan, 9], [0, np.nan]])


def test_to_numbers_refuses_what_is_not_a_table():
    with pytest.raises(TypeError, match="not list"):
        data.to_numbers([[1, 2]])


def test_split_rows_deals_every_row_once_in_a_seeded_order():
    parts = data.split_rows(100, validation=0.3, test=0.1, seed=4)
    rows = np.concatenate(parts)
    assert [len(part) for part in parts] == [60, 30, 10]
    assert sorted(rows) == list(range(100))
    assert np.array_equal(rows, np.concatenate(data.split_rows(100, 0.3, 0.1, seed=4)))
    assert not np.array_equal(rows, np.concatenate(data.split_rows(100, 0.3, 0.1, seed=5)))


@pytest.mark.parametrize(
    ("args", "error", "cause"),
    [
        ((10, 0.5, 0.5), ValueError, "less than 1"),
        ((10, -0.1, 0.2), ValueError, "0 or more"),
        ((2, 0.4, 0.4), ValueError, "too few"),
        (([1, 2, 3],), TypeError, "number of rows"),
    ],
)
def test_split_rows_names_what_is_wrong(args, error, cause):
    with pytest.raises(error, match=cause):
        data.split_rows(*args)


def test_the_files_stay_under_two_megabytes():
    files = (Path(data.__file__).parent / "files").iterdir()
    assert 0 < sum(file.stat().st_size for file in files) < 2_000_000


def test_importing_the_loaders_does_not_import_pandas():
    code = "import sys, treeschool.data; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
