"""Grade sheets and lists, as a platform or a spreadsheet saved them."""

from __future__ import annotations

import codecs
import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from treeschool_grader.course.workbook import workbook_rows
from treeschool_grader.errors import UsageError

DELIMITERS = ",;\t"
LARGEST_MB = 50
# How far down a header is looked for: people put titles above it.
TITLE_ROWS = 20
TOTALS = ("total", "totals", "grandtotal", "average")
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


@dataclass
class Sheet:
    """A table: all its cells, and what is needed to write it back in the same form."""

    path: Path
    rows: list[list[str]]
    delimiter: str
    newline: str
    has_mark: bool
    platform: str | None = None
    header: int = 0
    encoding: str = "utf-8"

    def column(self, *titles: str) -> int | None:
        wanted = [plain(title) for title in titles]
        found = [i for i, cell in enumerate(self.rows[self.header]) if plain(cell) in wanted]
        if len(found) > 1:
            raise UsageError(f"{self.path} has two columns called {titles[0]!r}. Remove one.")
        return found[0] if found else None

    def first_column(self, titles: Sequence[str]) -> int | None:
        """Return the column of the first of `titles` that the sheet has."""
        return next((found for found in map(self.column, titles) if found is not None), None)

    def body(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the rows below the header, numbered as in a spreadsheet.

        Empty rows, rules, totals and the header again are left out.
        """
        for number, row in enumerate(self.rows[self.header + 1 :], start=self.header + 2):
            first = next(filter(None, map(plain, row)), "total")
            if first not in TOTALS and row != self.rows[self.header]:
                yield number, row

    def refuse_unused(self, used: Collection[int | None], known: str) -> None:
        """Raise an error if a column that is not `used` has anything in it."""
        for number, row in self.body():
            for column, value in enumerate(row):
                title = cell(self.rows[self.header], column)
                if value.strip() and column not in used and not title.startswith("#"):
                    if not title:
                        raise self.fault(number, f"{value[:40]!r} has no title above it.")
                    raise UsageError(
                        f"{self.path}: the column {title!r} is filled in, but would not be used. "
                        f"The columns are {known}. To pass it over, put # before its title."
                    )

    def put(self, number: int, column: int, value: str) -> None:
        row = self.rows[number - 1]
        row += [""] * (column + 1 - len(row))
        row[column] = value

    def add_column(self, title: str) -> int:
        """Add an empty column after the last one in use, and return it."""
        header = self.rows[self.header]
        column = max(i for i, known in enumerate(header) if known.strip()) + 1
        if any(cell(row, column) for _, row in self.body()):
            column = len(header)
        for number, _ in list(self.body()):
            self.put(number, column, "")
        self.put(self.header + 1, column, title)
        return column

    def part(self, numbers: Collection[int], columns: Sequence[int]) -> Sheet:
        """Return a sheet of the header and these rows, with these columns alone."""
        rows = [self.rows[self.header], *(self.rows[number - 1] for number in sorted(numbers))]
        kept = [[row[i] if i < len(row) else "" for i in columns] for row in rows]
        return replace(self, rows=kept, header=0)

    def fault(self, number: int, cause: str) -> UsageError:
        return UsageError(f"{self.path}, row {number}: {cause}")

    def text(self) -> str:
        out = io.StringIO()
        csv.writer(out, delimiter=self.delimiter, lineterminator=self.newline).writerows(self.rows)
        return "\ufeff" * self.has_mark + out.getvalue()


def plain(text: str) -> str:
    """Return a title in lower case, without spaces or punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


def cell(row: list[str], column: int | None) -> str:
    return " ".join(row[column].split()) if column is not None and column < len(row) else ""


def read_sheet(path: Path, find_header: Callable[[Sheet], bool]) -> Sheet:
    """Read a CSV or an Excel workbook.

    `find_header` sets a sheet's header and says whether it found one, which tells the delimiter.
    """
    content = _content_of(path)
    if content.startswith(b"PK\3\4"):
        sheet = Sheet(path, workbook_rows(path, content, LARGEST_MB), ",", "\r\n", has_mark=False)
        has_header = find_header(sheet)
    else:
        sheet, has_header = _read_text(path, content, find_header)
    if has_header:
        _check_widths(sheet)
    return sheet


def _read_text(
    path: Path, content: bytes, find_header: Callable[[Sheet], bool]
) -> tuple[Sheet, bool]:
    text, encoding = _text_of(path, content)
    has_mark, newline = text.startswith("\ufeff"), "\r\n" if "\r" in text else "\n"
    text = re.sub(r"\Asep=.\r?\n", "", text.lstrip("\ufeff"))
    # A Moodle worksheet can hold a whole essay in one cell.
    csv.field_size_limit(LARGEST_MB * 2**20)
    readings = []
    for delimiter in DELIMITERS:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        sheet = Sheet(path, rows, delimiter, newline, has_mark, encoding=encoding)
        if has_header := find_header(sheet):
            break
        readings.append(sheet)
    else:
        sheet = min(readings, key=lambda sheet: sum(len(row) == 1 for row in sheet.rows))
    _check_quotes(sheet, text)
    return sheet, has_header


def read_list(path: Path, *needed: Sequence[str]) -> Sheet:
    """Read a table whose header has, for each of `needed`, a column with one of those titles."""

    def is_header(row: list[str]) -> bool:
        return all(set(map(plain, row)) & set(map(plain, titles)) for titles in needed)

    def find_header(sheet: Sheet) -> bool:
        sheet.header = next(
            (i for i, row in enumerate(sheet.rows[:TITLE_ROWS]) if is_header(row)), -1
        )
        return sheet.header >= 0

    if (sheet := read_sheet(path, find_header)).header < 0:
        wanted = "; and ".join(" or ".join(map(repr, titles[:3])) for titles in needed)
        raise UsageError(f"{path} needs a header with these columns: {wanted}.")
    return sheet


def _content_of(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_MB * 2**20:
            raise UsageError(f"{path} is larger than the limit of {LARGEST_MB} MB for a sheet.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None


def _text_of(path: Path, content: bytes) -> tuple[str, str]:
    """Return the file's text and its encoding."""
    # Blackboard's ".xls" and Excel's "Unicode Text" are UTF-16, and begin by saying so.
    encoding = "utf-16-le" if content.startswith(codecs.BOM_UTF16_LE) else "utf-8"
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := content.decode(encoding)):
            return text, encoding
    raise UsageError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8", or as .xlsx.')


def _check_quotes(sheet: Sheet, text: str) -> None:
    """Raise an error on a bad quote, since an open one would hide the rows below it."""
    number = 1
    try:
        for _ in csv.reader(io.StringIO(text, newline=""), delimiter=sheet.delimiter, strict=True):
            number += 1
    except csv.Error:
        raise sheet.fault(number, "a quote is left open, or text follows a closing one.") from None


def _check_widths(sheet: Sheet) -> None:
    """Raise an error if a row is wider than the header, since its grade would be misplaced."""
    width = len(sheet.rows[sheet.header])
    for number, row in sheet.body():
        if "".join(row[width:]).strip():
            raise sheet.fault(number, "there are more cells than the header has. Quote its commas.")
