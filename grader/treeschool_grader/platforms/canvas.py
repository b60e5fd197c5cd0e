"""Canvas: the names in its download, its gradebook, and its zip of feedback."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from markupsafe import Markup

from treeschool_grader.course.sheets import Sheet, cell, plain
from treeschool_grader.files import zipped
from treeschool_grader.platforms.base import (
    Claim,
    Download,
    Enrolled,
    FileName,
    Platform,
    Recipient,
    id_in,
    joined,
    name_columns,
    other_ids,
    titles_of,
    words_of,
)
from treeschool_grader.platforms.column import (
    Export,
    FilledSheet,
    Filling,
    column_for,
    columns_like,
    decimal_mark,
    exempt_in,
    identity_columns,
    maximum_of,
    only_what_we_give,
)

# An upload's number has three digits or more, which tells it from a date in a file's name.
_END = r"_(?:(?P<upload>[1-9]\d{2,17})_(?P<file>.+)|(?P<page>(?:text|link)\.html))$"
ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<also_late>LATE_)?(?P<id>[A-Za-z0-9]{5})" + _END)
# A lookahead, so that readings which overlap are all found.
FILE = re.compile(rf"(?=_(?P<id>[1-9]\d*){_END})")
ASSIGNMENT_ID = re.compile(r"\(\d+\)\s*$")
WHO_IS_WHO = {"student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "section"}
WHO_IS_WHO |= {"integrationid", "rootaccount"}


def read_names(download: Download) -> dict[str, FileName]:
    """Parse the names whose id has only one student's name, as is always so in Canvas's download.

    Files such as ada_1_2026_x and bo_1_2026_x match Canvas's pattern only by chance.
    """
    named = {n: found for n in download.names if (found := _read_name(n, download.canvas_ids))}
    names = defaultdict(set)
    for found in named.values():
        names[found.claim.label].add(found.claim.name)
    return {name: found for name, found in named.items() if len(names[found.claim.label]) == 1}


def _read_name(name: str, known_ids: Container[str]) -> FileName | None:
    """Parse the name of a file in Canvas's zip.

    A group's name may end in a number, and a file's may begin with one, as in team_2_1004_50002_x.
    So an id that the course knows is preferred, then one of three digits or more, then the first.
    """
    if found := ANONYMOUS.match(name):
        claim, late = Claim("canvas", f"anon_{found['id']}"), found["late"] or found["also_late"]
    elif readings := list(FILE.finditer(name)):
        found = max(readings, key=lambda each: (each["id"] in known_ids, len(each["id"]) > 2))
        front = name[: found.start()]
        claim = Claim("canvas", found["id"], front.removesuffix("_LATE"))
        late = front.endswith("_LATE")
    else:
        return None
    file = found["file"] or found["page"]
    return FileName(claim, file, late=bool(late), upload=int(found["upload"] or 0))


def is_header(row: list[str], _: list[str]) -> bool:
    titles = titles_of(row)
    return "id" in titles and bool(titles & {"student", "lastname", "sisloginid", "sisuserid"})


def students(sheet: Sheet) -> Iterator[Enrolled]:
    id_column, names = sheet.column("ID"), name_columns(sheet)
    others = [sheet.column("SIS Login ID"), sheet.column("SIS User ID"), sheet.column("Email")]
    # A class list of the instructor's own making may share these titles, with ids of any form.
    from_canvas = others[:2] != [None, None] or sheet.column("Section") is not None
    for number, row in sheet.body():
        label, name = id_in(sheet, number, cell(row, id_column)), joined(row, names)
        aliases = other_ids(cell(row, column) for column in others)
        if name in ("Student, Test", "Test Student") or not (label or aliases):
            continue
        if not label.isdigit() and (from_canvas or not label):
            cause = f"the ID {label!r} is not a Canvas id. Save that column as plain digits."
            raise sheet.fault(number, cause)
        yield Enrolled("canvas" if label.isdigit() else None, label, name, number, aliases=aliases)


def exempt_rows(sheet: Sheet, lab: str, labs: Sequence[str]) -> set[int]:
    return exempt_in(sheet, columns_like(lab, _titles(sheet), labs))


def fill(export: Export) -> FilledSheet:
    sheet, fillings = export.sheet, []
    identity = identity_columns(sheet, WHO_IS_WHO)
    points_row = next((n for n, row in sheet.body() if "pointspossible" in map(plain, row)), None)
    # Canvas's importer reads no tabs.
    if sheet.delimiter == "\t":
        sheet.delimiter = ";" if decimal_mark(sheet) == "," else ","
    for grades in export.columns:
        column = column_for(export, grades.title, _titles(sheet))
        if column is None:
            column = sheet.add_column(grades.title)
            concern = (
                "no column has this title, so one was added, and Canvas will propose a new "
                "assignment (to fill an existing one, retitle it so, and keep its number)"
            )
            export.concerns.warn(concern, grades.title)
        fillings.append(filling := Filling(export, grades, column))
        theirs = grades.maximum
        if points_row and (stated := filling.text_in(points_row)):
            theirs = maximum_of(sheet, points_row, stated)
        elif points_row:
            filling.put_number(points_row, theirs)
        else:
            filling.warn(f"no row says Points Possible; grades are out of {theirs:g}")
        filling.fill(theirs, excused_as="EX")
    return only_what_we_give(sheet, fillings, identity, [points_row] if points_row else [])


def _titles(sheet: Sheet) -> dict[int, str]:
    return {i: ASSIGNMENT_ID.sub("", title) for i, title in enumerate(sheet.rows[sheet.header])}


def feedback_files(to: Recipient, page: str) -> dict[str, bytes]:
    """Return a file of the kind that was handed in, since Canvas gives it that file's name."""
    files = {}
    for named in filter(None, (_read_name(name, to.canvas_ids) for name in to.addresses)):
        # Without digits, so that no part of the name can be taken for an id.
        name = re.sub(r"\d", "", "".join(words_of(named.claim.name))) or "student"
        who = f"{name}_{named.claim.label}" if named.claim.label.isdigit() else named.claim.label
        suffix = Path(named.file).suffix.lower()
        wrap = {".ipynb": _as_notebook, ".py": _as_script, ".zip": _as_zip}.get(suffix)
        if wrap and named.upload:
            files[f"{who}_{named.upload}_feedback{suffix}"] = wrap(page)
    return files


def _as_notebook(page: str) -> bytes:
    """Return a notebook whose one output is the page, without styles that would alter Jupyter's."""
    shown = {"text/html": _body(page), "text/plain": "\n".join(_lines(page))}
    only_cell: dict[str, object] = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {},
        "source": "# Your feedback is below. Running this cell would clear it.",
        "execution_count": None,
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": shown}],
    }
    # Without a kernel's name, JupyterLab covers the page with a question.
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = {"cells": [only_cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()


def _as_script(page: str) -> bytes:
    return "".join(f"# {line}\n" for line in _lines(page)).encode()


def _as_zip(page: str) -> bytes:
    return zipped({"feedback.html": page.encode()})


def _body(page: str) -> str:
    return re.sub(r"(?s)\A.*?<body[^>]*>|</body>\s*</html>\s*\Z", "", page)


def _lines(page: str) -> list[str]:
    texts = (Markup(line).striptags() for line in _body(page).splitlines())
    return [line for text in texts for line in text.splitlines()]


PLATFORM = Platform(
    "canvas",
    "a Canvas gradebook (Grades, Export), with the columns Student and ID",
    read_names,
    is_header,
    students,
    exempt_rows,
    fill,
    feedback_files,
)
