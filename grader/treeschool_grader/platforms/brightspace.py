"""Brightspace: the names in its download, its grade sheet, and its zip of feedback."""

from __future__ import annotations

import re
from functools import partial

from treeschool_grader.platforms import grade_items
from treeschool_grader.platforms.base import (
    Claim,
    Download,
    FileName,
    Platform,
    Recipient,
    titles_of,
)
from treeschool_grader.platforms.column import (
    Export,
    FilledSheet,
    identity_columns,
    only_what_we_give,
)

# Not "brightspace", since no id in its sheet is the number in its zip.
BRIGHTSPACE_SHEET = "brightspace sheet"
# The name may have a login or an id in front of it, and may lack the space behind it.
FILE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<time>(?:(?!- ).)*(?<!\w)(?:19|20)\d\d(?!\d)(?:(?! - ).)+)(?: - (?P<file>.+))?"
)
TITLE = re.compile(
    r"(?P<name>.*) Points Grade(?: <.*?(?:MaxPoints:(?P<maximum>[\d.,]+).*)?>)?", re.IGNORECASE
)


def read_names(download: Download) -> dict[str, FileName]:
    matches = {name: found for name in download.names if (found := FILE.fullmatch(name))}
    return {
        name: FileName(
            Claim("brightspace", each["id"], each["name"]), each["file"] or "", each["time"]
        )
        for name, each in matches.items()
    }


def without_login(name: str) -> str:
    """Return a name from the zip without a first word that is plainly a login or an id."""
    first, _, rest = name.partition(" ")
    is_login = rest.startswith("- ") or (" " in rest and not first.istitle() and first.isascii())
    return rest.removeprefix("- ") if is_login else name


def is_header(row: list[str], _: list[str]) -> bool:
    titles = titles_of(row)
    return "endoflineindicator" in titles and bool(titles & {"orgdefinedid", "username"})


def fill(export: Export) -> FilledSheet:
    sheet, fillings = export.sheet, grade_items.fill_items(export, TITLE, "Points Grade")
    end = grade_items.own_column(sheet, "End-of-Line Indicator")
    for number, _ in list(sheet.body()):
        sheet.put(number, end, "#")
    return only_what_we_give(
        sheet, fillings, [*identity_columns(sheet, grade_items.WHO_IS_WHO), end]
    )


def feedback_files(to: Recipient, page: str) -> dict[str, bytes]:
    folders = filter(None, map(FILE.fullmatch, to.addresses))
    return {f"{each.string[: each.end('time')]}/feedback.html": page.encode() for each in folders}


PLATFORM = Platform(
    "brightspace",
    "a Brightspace export, with Username or OrgDefinedId, and End-of-Line Indicator",
    read_names,
    is_header,
    partial(grade_items.students_by_login, platform=BRIGHTSPACE_SHEET, needs_username=False),
    partial(grade_items.exempt_rows, TITLE),
    fill,
    feedback_files,
)
