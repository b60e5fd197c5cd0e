"""Blackboard: the names in its download, and its gradebook."""

from __future__ import annotations

import os
import re
from functools import partial

from treeschool_grader.platforms import grade_items
from treeschool_grader.platforms.base import Claim, Download, FileName, Platform, titles_of
from treeschool_grader.platforms.column import (
    Export,
    FilledSheet,
    identity_columns,
    only_what_we_give,
)
from treeschool_grader.platforms.comments import fill_comments

# The word before the time is "attempt" in the language of the course, such as "poging".
FILE = re.compile(
    r"(?P<front>.+_.+?)_[^\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))"
)
RECEIPT_NAME = re.compile(r"^[^:：\n]{1,30}[:：] *(.*) \((\S+)\)\s*$", re.MULTILINE)
TITLE = re.compile(
    r"(?P<name>.*) \[Total Pts: (?P<maximum>[\d.,]+)(?: Score)?\] ?\|\d+", re.IGNORECASE
)


def read_names(download: Download) -> dict[str, FileName]:
    """Parse the file names, using the receipts to find each login.

    An underscore separates the title from the login, but both may contain underscores too.
    """
    matches = {name: found for name in download.names if (found := FILE.fullmatch(name))}
    fronts, lab = sorted({found["front"] for found in matches.values()}), download.lab
    claims: dict[str, Claim] = {}
    for name, found in matches.items():
        if found["receipt"] and (said := RECEIPT_NAME.search(download.text_of(name))):
            if found["front"].endswith(f"_{said[2]}"):
                claims[found["front"]] = Claim("blackboard", said[2], said[1])
    titles = {front.removesuffix(claim.label) for front, claim in claims.items()}
    common = os.path.commonprefix(fronts)
    if not titles and f"{lab}_" in common:
        titles = {common[: common.index(f"{lab}_") + len(lab) + 1]}
    title = min(titles, key=len, default=common[: common.rfind("_") + 1])
    for front in fronts:
        claims.setdefault(front, Claim("blackboard", front.removeprefix(title) or front))
    return {
        name: FileName(claims[found["front"]], found["file"] or "receipt.txt", found["time"])
        for name, found in matches.items()
    }


def is_header(row: list[str], _: list[str]) -> bool:
    titles = titles_of(row)
    has_totals = any("totalpts" in title for title in titles)
    return "username" in titles and (has_totals or {"lastaccess", "availability"} <= titles)


def fill(export: Export) -> FilledSheet:
    sheet, columns = export.sheet, identity_columns(export.sheet, grade_items.WHO_IS_WHO)
    fillings = grade_items.fill_items(export, TITLE, "[Total Pts: 12 Score] |409581")
    if len(fillings) == 1 and (filling := fillings[0]).has_comments:
        text = grade_items.own_column(sheet, "Feedback to Learner")
        form = grade_items.own_column(sheet, "Feedback Format")
        if fill_comments(export, text, filling):
            columns += [text, form]
            for row in filling.given:
                sheet.put(row, form, "HTML")
    elif any(each.has_comments for each in fillings):
        export.concerns.note(
            "Comments were left out", "Blackboard takes them for one lab at a time"
        )
    return only_what_we_give(sheet, fillings, columns)


PLATFORM = Platform(
    "blackboard",
    "a Blackboard gradebook, with Username and titles like 'Lab 1 [Total Pts: 12]'",
    read_names,
    is_header,
    partial(grade_items.students_by_login, platform="blackboard", needs_username=True),
    partial(grade_items.exempt_rows, TITLE),
    fill,
)
