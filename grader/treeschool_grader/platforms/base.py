"""What each learning platform's module provides, and the types that they share."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from treeschool_grader.course.sheets import Sheet, cell, plain

if TYPE_CHECKING:
    from treeschool_grader.platforms.column import Export, FilledSheet

NAME_TITLES = ("name", "full name", "student name", "student")
FIRST_NAME, LAST_NAME = ("first name", "given name"), ("last name", "surname", "family name")
# A whole number as a spreadsheet may show it: '1001, 1001.0 or 1,001. And one that it has lost.
_FORMATTED = re.compile(r"'?(\d{1,3}(?:[., ]\d{3})+|\d+)(?:[.,]0{1,2})?")
_SPOILT = re.compile(r"\d(?:[.,]\d+[eE]\+?|[eE]\+)\d+|#(?:N/A|[A-Z/0]+[!?]|#+)")
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


class Claim(NamedTuple):
    """The author of a submission, according to its file name."""

    platform: str | None
    label: str
    name: str = ""


class FileName(NamedTuple):
    """The parts of a name that a platform wrote.

    `time` is the platform's own text. `file` is the student's name for the file.
    """

    claim: Claim
    file: str = ""
    time: str = ""
    late: bool | None = None
    upload: int = 0


class Download(NamedTuple):
    """The names at the top of a download, a way to read a small text among them, and its lab."""

    names: Collection[str]
    text_of: Callable[[str], str]
    lab: str
    canvas_ids: Container[str] = ()


class Enrolled(NamedTuple):
    """One student's row. `label` is the platform's number, or the id in a plain list.

    The fields from `handed_in` on are the text of a Moodle worksheet's cells.
    """

    platform: str | None
    label: str
    name: str
    row: int
    email: str = ""
    aliases: tuple[str, ...] = ()
    handed_in: str = ""
    status: str = ""
    due: str = ""
    group: str = ""


class Recipient(NamedTuple):
    """A student who gets a page of feedback.

    addresses  the platform's names for the work that came from them, or from their Moodle group
    group      that group's name, if the worksheet has groups
    """

    row: Enrolled | None
    addresses: Sequence[str]
    group: str
    canvas_ids: Container[str]


@dataclass(frozen=True)
class Platform:
    """All that Treeschool knows of one learning platform.

    sheet           what to call its grade sheet, and how to get one
    read_names      parses those names in a download that the platform wrote
    is_header       says, of a row and the next one, whether the first is its sheet's header
    students        reads the students of its sheet
    exempt_rows     returns the rows that its sheet excuses from a lab, given all the labs' names
    fill            puts grades into its sheet
    feedback_files  returns the files, by name, in which a page reaches a student
    """

    name: str
    sheet: str
    read_names: Callable[[Download], dict[str, FileName]]
    is_header: Callable[[list[str], list[str]], bool]
    students: Callable[[Sheet], Iterable[Enrolled]]
    exempt_rows: Callable[[Sheet, str, Sequence[str]], set[int]]
    fill: Callable[[Export], FilledSheet]
    feedback_files: Callable[[Recipient, str], Mapping[str, bytes]] | None = None


def name_columns(sheet: Sheet) -> list[int | None]:
    """Return the columns that hold a student's name: first and last, or the full name."""
    parts = [sheet.column(*FIRST_NAME), sheet.column(*LAST_NAME)]
    return parts if parts != [None, None] else [sheet.first_column(NAME_TITLES)]


def joined(row: list[str], columns: list[int | None]) -> str:
    return " ".join(cell(row, column) for column in columns).strip()


def titles_of(header: list[str]) -> set[str]:
    return set(map(plain, header)) - {""}


def id_in(sheet: Sheet, number: int, text: str) -> str:
    """Return an id without what a spreadsheet adds to a number. Refuse one that it has spoilt."""
    if _SPOILT.fullmatch(text):
        cause = f"the ID {text!r} has lost digits. Format that column as text, and fill it again."
        raise sheet.fault(number, cause)
    return _as_typed(text)


def other_ids(texts: Iterable[str]) -> tuple[str, ...]:
    """Return a row's further ids, without any that a spreadsheet has spoilt."""
    return tuple(_as_typed(text) for text in texts if text and not _SPOILT.fullmatch(text))


def _as_typed(text: str) -> str:
    found = _FORMATTED.fullmatch(text)
    return "".join(str(int(sign)) for sign in found[1] if sign.isdigit()) if found else text


def words_of(name: str) -> list[str]:
    """Return a name's words, without any sign that could mean something in a file's name."""
    return re.findall(r"(?:[^\W_]|[\u200c\u200d])+", name)
