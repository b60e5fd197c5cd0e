"""Reading an Excel workbook as the rows of text that a CSV of it should have had."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

from treeschool_grader.errors import UsageError

MOST_CELLS = 2_000_000


def workbook_rows(path: Path, content: bytes, largest_mb: int) -> list[list[str]]:
    """Return the rows of the one visible worksheet that has anything in it."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > largest_mb * 2**20:
                raise UsageError(f"{path} unpacks to more than the limit of {largest_mb} MB.")
        # openpyxl warns of styles and extensions, which change no value.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            shown = [each for each in book.worksheets if each.sheet_state == "visible"]
            tables = {each.title: _rows(path, each) for each in shown}
    except UsageError:
        raise
    except Exception as error:  # Its errors share no other base.
        advice = 'Save it as "CSV UTF-8", or as .xlsx.'
        raise UsageError(f"{path} is not an Excel workbook ({error}). {advice}") from None
    filled = [title for title, rows in tables.items() if any(map(any, rows))]
    if len(filled) > 1:
        raise UsageError(f"{path} has several worksheets: {', '.join(filled)}. Save just one.")
    return tables[filled[0]] if filled else []


def _rows(path: Path, worksheet: Any) -> list[list[str]]:
    # The size that a worksheet states is often wrong.
    worksheet.reset_dimensions()
    rows, n_cells = [], 0
    for row in worksheet.iter_rows():
        if (n_cells := n_cells + len(row) + 1) > MOST_CELLS:
            raise UsageError(f"{path} has more than the limit of {MOST_CELLS:,} cells.")
        rows.append([_text(cell.value, cell.number_format or "") for cell in row])
    return rows


def _text(value: object, number_format: str) -> str:
    """Return a cell as it reads: a date with no hour stays a date, and an id keeps its zeros."""
    if isinstance(value, datetime):
        has_hour = value.time() != datetime.min.time() or "h" in number_format.lower()
        return f"{value:%Y-%m-%d %H:%M:%S}" if has_hour else f"{value:%Y-%m-%d}"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0+", number_format):
        return str(value).zfill(len(number_format))
    return "" if value is None else str(value)
