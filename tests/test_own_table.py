"""A CSV file as people really save it is read, or gets a message that names the cause."""

import numpy as np
import pytest

from treeschool.data.csv_file import TableError
from treeschool.data.own_table import MAX_ROWS, PENGUINS, read_table

N = 40
AREAS = [50.5 + 3 * row for row in range(N)]
PRICES = [1000.25 + 137 * row for row in range(N)]
TOWNS = ["Köln", "Bonn"] * (N // 2)


def houses(separator=",", number=str, end="\n", header=("area", "town", "price")):
    rows = zip(map(number, AREAS), TOWNS, map(number, PRICES), strict=True)
    return "".join(separator.join(row) + end for row in [header, *rows])


def with_column(name, values):
    lines = houses().splitlines()
    return "\n".join(f"{cell},{line}" for cell, line in zip([name, *values], lines, strict=True))


def german(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


@pytest.fixture
def read(tmp_path):
    def reading(content, target="price", **options):
        path = tmp_path / "mine.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, target, **options)

    return reading


SAVED = {
    "plain": houses(),
    "Excel's UTF-8": houses(end="\r\n").encode("utf-8-sig"),
    "Excel's Unicode text": houses("\t", end="\r\n").encode("utf-16"),
    "German Excel": houses(";", german, "\r\n").encode("cp1252"),
    "French": houses(";", lambda v: f"{v:,.2f} €".replace(",", "\u202f").replace(".", ",")),
    "quoted decimal commas": houses(number=lambda v: f'"{german(v)}"'),
    "commas in the names too": houses(";", german, header=("area, m2", "town", "price")),
    "dollars": houses(number=lambda v: f'"${v:,.2f}"'),
    "old Mac": houses(end="\r"),
    "sep line": "sep=;\n" + houses(";"),
    "bars": houses(" | "),
    "spaces and capitals": houses(", ", header=("area", "town", "Price ")),
    "title": "House prices\n\n" + houses(),
    "padded title": "House prices,,\n,,\n" + houses(),
    "empty rows and columns": houses(end=",,\n") + ",,,,\n\n",
    "rows that end in a comma": houses(end=",\n").replace("price,", "price"),
    "total": houses() + "Total,,146870\n",
    "pandas' index": with_column("", range(N)),
    "identifiers": with_column("house_id", range(7 * N, 0, -7)),
    "names": with_column("owner", (f'"Person {row},\nEsq."' for row in range(N))),
    "dates": with_column("sold", (f"2024-0{row % 3 + 1}-15" for row in range(N))),
    "a constant": with_column("country", ["DE"] * N),
    "two spellings": houses().replace("Bonn", "Bonn ", 3).replace(",Bonn,", ",BONN,", 2),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_the_same_table_however_it_was_saved(read, content):
    table = read(content)
    assert (table.y.tolist(), table.class_names) == (PRICES, None)
    assert table.X.tolist() == [
        [a, t == "Köln", t == "Bonn"] for a, t in zip(AREAS, TOWNS, strict=True)
    ]
    assert table.feature_names[1:] == ["town: Köln", "town: Bonn"]


REFUSED = {
    "empty": "\n\n",
    "workbook": b"PK\x03\x04\x14\x00",
    "JSON": '[{"area": 1, "price": 2}]',
    "not plain text": b"\x89PNG\r\n\x1a\n\0\0",
    "cannot be read": b"\x1f\x8b\x08",
    "only one column": houses(" "),
    "encoding is not UTF-8": houses().replace("Köln", "北京").encode("gb18030"),
    "first row should name the columns": houses().partition("\n")[2],
    "Line 3 has 4 values": houses().replace("Bonn", "Bonn, Mitte", 1),
    "Line 3 opens a quotation mark": houses().replace("Bonn", '"Bonn', 1),
    "30 rows with a target, not 0": "area,town,price\n",
    "30 rows with a target, not 5": "\n".join(houses().splitlines()[:6]),
    "nothing to predict": houses(number=lambda _: "7"),
    "holds text, such as '1000.25 EUR' on line 2": houses(number=lambda v: f"{v} EUR"),
    "two classes": "x,price\n" + "".join(f"{2 * row},{int(row < 3)}\n" for row in range(N)),
    "No column is left": "id,price\n" + "".join(f"{n},{p}\n" for n, p in enumerate(PRICES)),
}


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_a_file_that_cannot_be_used_names_the_cause(read, cause, content):
    with pytest.raises(TableError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target": "cost"}, "No column is named 'cost'.*'area', 'town', 'price'"),
        ({"leave_out": ["year"]}, "No column is named 'year'"),
        ({"task": "ranking"}, "task should be"),
        ({"target": "town", "task": "regression"}, "holds text"),
        ({"task": "classification"}, "more than 30 classes"),
        ({"encoding": "ascii"}, "not in the encoding"),
        ({"encoding": "klingon"}, "not in the encoding"),
    ],
)
def test_a_wrong_setting_names_the_cause(read, options, cause):
    with pytest.raises(TableError, match=cause):
        read(houses(), **options)


def test_a_wrong_path_names_the_cause(tmp_path):
    with pytest.raises(TableError, match="There is no file"):
        read_table(tmp_path / "absent.csv", "price")
    with pytest.raises(TableError, match="is a folder"):
        read_table(tmp_path, "price")


def test_a_named_encoding(read):
    content = houses().replace("Köln", "北京").encode("gb18030")
    assert read(content, "town", encoding="gb18030").class_names == ["Bonn", "北京"]


def test_gaps_and_stray_words_are_missing_values(read):
    content = houses().replace("\n50.5,", "\n#N/A,").replace("\n53.5,", "\nask,")
    table = read(content.replace(str(PRICES[-1]), "?"))
    assert np.isnan(table.X[:, 0]).nonzero()[0].tolist() == [0, 1]
    assert table.y.tolist() == PRICES[:-1]
    assert "want of a target: 1" in str(table)
    assert "'ask' on line 3" in str(table)


def test_signs_and_percentages(read):
    cells = ["(1.5)", "−2", "+3e1", "4%"]
    assert read(with_column("change", cells * 10)).X[:4, 0].tolist() == [-1.5, -2, 30, 4]


def test_a_repeated_name_keeps_both_columns(read):
    table = read(with_column("area", PRICES), leave_out="town")
    assert table.feature_names == ["area", "area (column 2)"]


def test_a_few_whole_numbers_are_classes_unless_told_otherwise(read):
    content = with_column("rooms", [3, 5] * 20)
    assert read(content, "rooms").class_names == ["3", "5"]
    assert read(content, "rooms", task="regression").y[:2].tolist() == [3, 5]


def test_a_long_file_is_sampled_by_whole_rows(read):
    table = read("x,price\n" + "".join(f"{2 * row},{6 * row}\n" for row in range(MAX_ROWS + 9)))
    assert len(table.y) == MAX_ROWS
    assert (table.y == 3 * table.X[:, 0]).all()


def test_the_penguins():
    table = read_table(PENGUINS, "species", leave_out=["year"])
    assert table.X.shape == (344, 9)
    assert table.class_names == ["Adelie", "Chinstrap", "Gentoo"]
    assert np.bincount(table.y).tolist() == [152, 68, 124]
