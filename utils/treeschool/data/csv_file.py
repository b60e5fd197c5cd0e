"""Reading a CSV file with pandas into a table of text, with errors that a student can act on."""

from __future__ import annotations

import codecs
import csv
import gzip
import io
import re
import unicodedata
from pathlib import Path

import charset_normalizer
import pandas as pd

MAX_CELLS = 50_000_000

_SEPARATORS = ",;\t|"
_OTHER_ENCODINGS = ["cp1251", "cp1253", "gb18030", "big5", "cp932", "cp949"]
# A whole word in Chinese, Japanese, Korean, Greek or Cyrillic characters.
_OTHER_SCRIPT = re.compile(r"\b([\u3040-\ud7af]{2,}|[\u0370-\u04ff]{4,})\b")
_LINES_SAMPLED = 200
_CHARACTERS_SAMPLED = 100_000  # of each line: the csv module refuses a much longer cell
_NOT_TEXT = {
    b"PK\x03\x04": "an Excel or Numbers workbook, or a zip",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet file",
    b"{\\rtf": "a rich text document",
}
_SAVE_AGAIN = 'Open it in a spreadsheet and save it as "CSV UTF-8".'
_NAME_THE_ENCODING = (
    'Or name the encoding: encoding="cp1252" (Western European), "cp1250" (Central European), '
    '"cp1251" (Cyrillic), "gb18030" or "big5" (Chinese), "cp932" (Japanese) or another.'
)


class TableError(ValueError):
    """A file cannot be used. The message says why, and what to do."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def read_cells(
    path: str | Path,
    encoding: str | None = None,
    *,
    separator: str | None = None,
    known_column: str,
) -> tuple[pd.DataFrame, list[str]]:
    """Return the cells as stripped text, indexed by line number, and notes on any guesses.

    `known_column` tells the header from a title above it. The table's `attrs` hold the separator.
    """
    notes: list[str] = []
    text = _decoded(_content(Path(path).expanduser()), encoding, notes)
    if "\0" in text:
        raise TableError(f"The file is not plain text. {_SAVE_AGAIN}")
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text))
    # Excel writes and obeys a first line such as "sep=;". It is emptied, to keep line numbers.
    if declared := re.match(r'"?sep=(.)"?(?=\n)', text):
        text, separator = text[declared.end() :], separator or declared[1]
    sample = [line[:_CHARACTERS_SAMPLED] for line in text.split("\n")[:_LINES_SAMPLED]]
    separator = separator or _sniffed_separator(sample, known_column)
    unquoted = re.sub(r'"[^"\n]*"', "", text).split("\n")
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
    """Return the file's text. If it is not Unicode, ask charset_normalizer what it may be."""
    is_utf_16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode(encoding or ("utf-16" if is_utf_16 else "utf-8")).lstrip("\ufeff")
    except (LookupError, UnicodeError):
        if encoding:
            raise TableError(f"The file is not in the encoding {encoding!r}.") from None
    # A table has too few words for the library's first choice to be trusted: it takes "Köln" for
    # Chinese. So a file that may be in another script is refused, and any other gets a note.
    matches = charset_normalizer.from_bytes(content, cp_isolation=_OTHER_ENCODINGS)
    if any(_OTHER_SCRIPT.search(str(match)) for match in matches):
        raise TableError(f"The file's encoding is not UTF-8. {_SAVE_AGAIN} {_NAME_THE_ENCODING}")
    text = content.decode("cp1252", errors="replace")
    word = next(re.finditer(r"[a-zA-Z]{0,20}[^\0-\x7f]\w{0,20}", text))[0]
    notes.append(
        f"The file is not UTF-8, and was read as Western European text, such as {word!r}. "
        f"Does that look wrong? {_SAVE_AGAIN} {_NAME_THE_ENCODING}"
    )
    return text


def _sniffed_separator(lines: list[str], known_column: str) -> str:
    """Return the separator that `csv.Sniffer` finds, among those that fit the known column.

    If it finds none, return the first of them. A wrong one ends in an error that says what to pass.
    """
    possible = [each for each in _SEPARATORS if _has_cell(lines, each, known_column)]
    # It is shown no other text, since it takes an apostrophe for a quotation mark.
    sample = re.sub(f'"[^"]*"|[^{_SEPARATORS}\n]', "", "\n".join(lines))
    try:
        return csv.Sniffer().sniff(sample, "".join(possible) or _SEPARATORS).delimiter
    except csv.Error:
        return (possible or _SEPARATORS)[0]


def _has_cell(lines: list[str], separator: str, name: str) -> bool:
    """Return whether this separator divides a line into several cells, of which one is `name`."""
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
    return any(len(row) > 1 and plain_name(name) in map(plain_name, row) for row in rows)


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


def _header_line(rows: pd.DataFrame, known_column: str) -> int:
    """Return the first line of several cells that names the known column, or else the first."""
    rows = rows[(rows != "").sum(axis=1) > 1]
    if rows.empty:
        raise TableError(
            "The file has only one column, or its columns are not separated by commas, "
            f'semicolons or tabs. {_SAVE_AGAIN} Or name the separator: separator=" ".'
        )
    return int((rows.map(plain_name) == plain_name(known_column)).any(axis=1).idxmax())


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, start=1):
        name = " ".join(cell.split()) or f"column {number}"
        names.append(f"{name} (column {number})" if name in names else name)
    return names
