"""Reading a CSV file with pandas into a table of text, with errors that a student can act on."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import unicodedata
from collections import Counter
from pathlib import Path

import pandas as pd

MAX_CELLS = 50_000_000

_SEPARATORS = ",;\t|"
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


def read_cells(
    path: str | Path,
    encoding: str | None = None,
    *,
    separator: str | None = None,
    known_column: str | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """Return the cells as stripped text, indexed by line number, and notes on any guesses.

    `known_column` tells the header from a title above it. The table's `attrs` hold the separator.
    """
    notes: list[str] = []
    text = _decoded(_content(Path(path).expanduser()), encoding, notes)
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text))
    # Excel writes and obeys a first line such as "sep=;". It is emptied, to keep line numbers.
    if declared := re.match(r'"?sep=(.)"?(?=\n)', text):
        text, separator = text[declared.end() :], separator or declared[1]
    unquoted = re.sub(r'"[^"\n]*"', "", text).split("\n")
    separator = separator or _likeliest_separator(unquoted[:_LINES_SAMPLED])
    widths = pd.Series([line.count(separator) + 1 for line in unquoted])
    widths.index += 1
    rows, is_one_line = _parsed(text, separator, widths)

    first = _header_line(rows.head(_LINES_SAMPLED), known_column)
    if first != rows.index[0]:
        notes.append(f"The column names were taken from line {first}.")
    header, body = rows.loc[first], rows.loc[first + 1 :]
    width = widths[first] if is_one_line[first] else header[header != ""].index[-1] + 1
    if len(long := body.index[(body.iloc[:, width:] != "").any(axis=1)]):
        raise TableError(
            f"Line {long[0]} has {widths[long[0]]} values, but line {first} names {width} columns. "
            "Put quotes around any value that holds the separator, and delete any lines above "
            f'the column names. If the separator is not {separator!r}, name it: separator=";".'
        )
    body_widths = widths[body.index][is_one_line[body.index]]
    if len(short := body_widths.index[body_widths < min(width, body_widths.median())]):
        notes.append(f"Lines with too few values: {len(short)}, the first being line {short[0]}.")
    cells = body.iloc[:, :width].set_axis(_distinct(list(header.iloc[:width])), axis=1)
    cells.attrs["separator"] = separator
    return cells, notes


def plain_name(name: object) -> str:
    """Return a name without its differences of case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFC", str(name)).split()).casefold()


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


def _likeliest_separator(lines: list[str]) -> str:
    """Return the separator that splits the most lines into the same number of values.

    pandas looks at the first line alone, and so is misled by a title.
    """

    def merit(separator: str) -> tuple[int, int]:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(((n_lines, count) for count, n_lines in counts.items()), default=(0, 0))

    return max(_SEPARATORS, key=merit)


def _parsed(text: str, separator: str, widths: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """Return the rows that are not blank, by their first line, and which of them are one line."""
    if len(separator) != 1 or not separator.isascii() or separator in '"\n\r':
        raise TableError(f'separator should be one character, such as ";", not {separator!r}.')
    if len(widths) * widths.max() > MAX_CELLS:
        raise TableError(
            f"The file has {len(widths):,} lines of up to {widths.max():,} values, and the limit "
            f"is {MAX_CELLS:,} cells. Save fewer rows or columns."
        )
    try:
        rows = pd.read_csv(
            io.StringIO(text + "\n"),
            sep=separator,
            names=range(widths.max()),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        if opened := re.search(r"inside string starting at row (\d+)", str(error)):
            raise _open_quote(int(opened[1]) + 1) from None
        raise TableError(f"The file cannot be read as CSV. {error}") from None
    joined = pd.Series(["".join(row) for row in rows.to_numpy()], dtype=object)
    breaks = joined.str.count("\n")
    rows.index = joined.index = breaks.index = pd.Index((breaks + 1).cumsum() - breaks)
    # Two stray quotation marks make one cell of all the lines between them.
    if len(swallowed := rows.index[(breaks > 0) & (joined.str.count(re.escape(separator)) > 50)]):
        raise _open_quote(swallowed[0])
    rows = rows[joined.str.strip() != ""].map(str.strip).astype(object)
    if rows.empty:
        raise TableError("The file is empty.")
    return rows, breaks == 0


def _open_quote(line: int) -> TableError:
    return TableError(f"Line {line} opens a quotation mark that is not closed.")


def _header_line(rows: pd.DataFrame, known_column: str | None) -> int:
    """Return the first line of several cells that names the known column, or else the first."""
    rows = rows[(rows != "").sum(axis=1) > 1]
    if rows.empty:
        raise TableError(
            "The file has only one column, or its columns are not separated by commas, "
            f'semicolons or tabs. {_SAVE_AGAIN} Or name the separator: separator=" ".'
        )
    if not known_column:
        return int(rows.index[0])
    return int((rows.map(plain_name) == plain_name(known_column)).any(axis=1).idxmax())


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, start=1):
        name = " ".join(cell.split()) or f"column {number}"
        names.append(f"{name} (column {number})" if name in names else name)
    return names
