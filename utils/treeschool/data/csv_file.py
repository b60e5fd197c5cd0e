"""Reading a CSV file, in any common encoding and dialect, into a table of text."""

from __future__ import annotations

import codecs
import csv
import gzip
import io
import re
from collections import Counter
from pathlib import Path

import pandas as pd

_DELIMITERS = ",;\t|"
_LINES_SAMPLED = 200
_NOT_TEXT = {
    b"PK\x03\x04": "an Excel or Numbers workbook, or a zip",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet file",
    b"{\\rtf": "a rich text document",
}
_SAVE_AGAIN = 'Open it in a spreadsheet and save it as "CSV UTF-8".'


class TableError(ValueError):
    """A file cannot be used. The message says why, and what to do."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def read_cells(path: str | Path, encoding: str | None = None) -> tuple[pd.DataFrame, list[str]]:
    """Return the cells as stripped text, indexed by line number, and notes on any guesses."""
    notes: list[str] = []
    text = _decoded(_content(Path(path).expanduser()), encoding, notes)
    # Excel writes and obeys a first line such as "sep=;". It is emptied, to keep line numbers.
    declared = re.match(r'"?sep=(.)"?(?=[\r\n])', text)
    text = text[declared.end() :] if declared else text
    rows = _rows(text, declared[1] if declared else _delimiter(text))
    if not rows:
        raise TableError("The file is empty.")
    width, _ = _usual_width(rows)
    # Skip any title above the table. A title's row has only one filled cell.
    first = next((line for line, row in rows.items() if sum(map(bool, row)) > 1), None)
    if first is None or width < 2:
        raise TableError(
            "The file has only one column, or its columns are not separated by commas, "
            f"semicolons or tabs. {_SAVE_AGAIN}"
        )
    if first != min(rows):
        notes.append(f"The column names were taken from line {first}.")
    header = rows[first]
    body = {line: row for line, row in rows.items() if line > first}
    for line, row in body.items():
        if any(row[len(header) :]):
            raise TableError(
                f"Line {line} has {len(row)} values, but line {first} names {len(header)} columns. "
                "Put quotes around any value that holds the separator, and delete any lines above "
                "the column names."
            )
    if short := [line for line, row in body.items() if len(row) < min(width, len(header))]:
        notes.append(f"Lines with too few values: {len(short)}, the first being line {short[0]}.")
    padded = [(row + [""] * len(header))[: len(header)] for row in body.values()]
    return pd.DataFrame(padded, list(body), _distinct(header), dtype=object), notes


def _content(path: Path) -> bytes:
    if path.is_dir():
        raise TableError(f"{path} is a folder. Name the CSV file in it.")
    try:
        content = path.read_bytes()
        if content.startswith(b"\x1f\x8b"):
            content = gzip.decompress(content)
    except FileNotFoundError:
        raise TableError(
            f"There is no file {path}. Put it in the notebook's folder, {Path.cwd()}, or give its "
            "whole path, with / between the folders."
        ) from None
    except (OSError, EOFError) as error:
        raise TableError(f"{path} cannot be read: {error}") from None
    for start, kind in _NOT_TEXT.items():
        if content.startswith(start):
            raise TableError(f"{path.name} is {kind}, not a CSV file. {_SAVE_AGAIN}")
    if re.match(rb'\s*(\{\s*"|\[\s*[\[{]|<[!?a-zA-Z])', content):
        raise TableError(f"{path.name} holds JSON, XML or a web page, not CSV.")
    return content


def _decoded(content: bytes, encoding: str | None, notes: list[str]) -> str:
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError):
            raise TableError(f"The file is not in the encoding {encoding!r}.") from None
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    if b"\0" in content:
        raise TableError(f"The file is not plain text. {_SAVE_AGAIN}")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    # Western accents are single non-ASCII bytes. Other scripts give long runs of such bytes.
    runs = re.findall(rb"[\x80-\xff]+", content)
    if sum(map(len, runs)) > 1.5 * len(runs):
        raise TableError(
            f"The file's encoding is not UTF-8. {_SAVE_AGAIN} Or name the encoding, such as "
            'encoding="gb18030" (simplified Chinese), "big5" (traditional) or "cp1251" (Cyrillic).'
        )
    notes.append("The file is not UTF-8, and was read as Western European text.")
    return content.decode("cp1252", errors="replace")


def _rows(text: str, delimiter: str) -> dict[int, list[str]]:
    """Return the rows that are not blank, keyed by the line on which each starts."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows, line = {}, 1
    try:
        for row in reader:
            # A multi-line cell with this many delimiters means that a quote was not closed.
            if sum(cell.count(delimiter) for cell in row if "\n" in cell) > 50:
                raise csv.Error
            if any(cells := [cell.strip() for cell in row]):
                rows[line] = cells
            line = reader.line_num + 1
    except csv.Error:
        raise TableError(f"Line {line} opens a quotation mark that is not closed.") from None
    return rows


def _usual_width(rows: dict[int, list[str]]) -> tuple[int, int]:
    """Return the commonest number of values in a row, and how many rows have it."""
    return Counter(map(len, rows.values())).most_common(1)[0]


def _delimiter(text: str) -> str:
    """Return the delimiter that splits the most lines into the same number of values.

    A tie goes to the delimiter that gives more values.

    csv.Sniffer is misled by decimal commas and by a title line.
    """
    sample = text.splitlines()[:_LINES_SAMPLED]

    def merit(delimiter: str) -> tuple[int, int]:
        unquoted = (re.sub(r'"[^"]*"', "", line) for line in sample)
        counts = Counter(line.count(delimiter) for line in unquoted if delimiter in line)
        return max(((lines, count) for count, lines in counts.items()), default=(0, 0))

    return max(_DELIMITERS, key=merit)


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, start=1):
        name = " ".join(cell.split()) or f"column {number}"
        names.append(f"{name} (column {number})" if name in names else name)
    return names
