"""Canvas gradebooks and Moodle worksheets, as the platform or a spreadsheet saved them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from treeschool_grader.errors import UsageError

DELIMITERS = ",;\t"
LARGEST_MB = 50
# How far down a header is looked for: people put titles above it.
TITLE_ROWS = 20
# "Participant 2001", in any language.
PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t]*?(\d+)")
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


@dataclass
class Sheet:
    """Every cell of the file, and what is needed to write it back in the same form."""

    path: Path
    rows: list[list[str]]
    delimiter: str
    newline: str
    has_mark: bool
    platform: str | None = None
    header: int = 0

    def column(self, *titles: str) -> int | None:
        wanted = [plain(title) for title in titles]
        found = [i for i, cell in enumerate(self.rows[self.header]) if plain(cell) in wanted]
        if len(found) > 1:
            raise UsageError(f"{self.path} has two columns called {titles[0]!r}. Remove one.")
        return found[0] if found else None

    def body(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the non-empty rows below the header, numbered as in a spreadsheet."""
        for number, row in enumerate(self.rows[self.header + 1 :], start=self.header + 2):
            if any(cell.strip() for cell in row) and row != self.rows[self.header]:
                yield number, row

    def put(self, number: int, column: int, value: str) -> None:
        row = self.rows[number - 1]
        row += [""] * (column + 1 - len(row))
        row[column] = value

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


def read_sheet(path: Path) -> Sheet:
    """Read a table. Its `platform` is "canvas", "moodle", or None for any other."""
    text = _text_of(path)
    has_mark, newline = text.startswith("\ufeff"), "\r\n" if "\r" in text else "\n"
    text = re.sub(r"\Asep=.\r?\n", "", text.lstrip("\ufeff"))
    # A Moodle worksheet can hold a whole essay in one cell.
    csv.field_size_limit(LARGEST_MB * 2**20)
    readings = []
    for delimiter in DELIMITERS:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        sheet = Sheet(path, rows, delimiter, newline, has_mark)
        if _find_header(sheet):
            break
        readings.append(sheet)
    else:
        sheet = max(readings, key=lambda sheet: sum(len(row) > 1 for row in sheet.rows))
    _check_quotes(sheet, text)
    if sheet.platform:
        _check_widths(sheet)
    return sheet


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_MB * 2**20:
            raise UsageError(f"{path} is larger than the limit of {LARGEST_MB} MB for a sheet.")
        text = path.read_bytes().decode("utf-8")
        if "\0" not in text:
            return text
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        pass
    raise UsageError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".')


def _find_header(sheet: Sheet) -> bool:
    filled = [(i, row) for i, row in enumerate(sheet.rows[:TITLE_ROWS]) if "".join(row).strip()]
    for index, row in filled:
        titles = set(map(plain, row))
        if "id" in titles and titles & {"student", "lastname", "sisloginid", "sisuserid"}:
            sheet.platform, sheet.header = "canvas", index
            return True
        if "identifier" in titles and len(titles) > 1:
            sheet.platform, sheet.header = "moodle", index
            return True
    # A worksheet in another language is recognised by its layout.
    for (index, header), (_, row) in zip(filled, filled[1:], strict=False):
        if _is_foreign_header(header) and PARTICIPANT.fullmatch(cell(row, 0)):
            if any(NUMBER.fullmatch(value.strip()) for value in row[2:]):
                sheet.platform, sheet.header = "moodle", index
                return True
    return False


def _is_foreign_header(row: list[str]) -> bool:
    titles = set(map(plain, row)) - {""}
    is_list = titles & {"name", "fullname", "firstname", "student", "studentid", "login"}
    return len(titles) >= 8 and not is_list and not PARTICIPANT.fullmatch(cell(row, 0))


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
