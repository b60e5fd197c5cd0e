"""Parsing the file names in a learning platform's download."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from treeschool_grader.intake.items import Item, Refused
from treeschool_grader.intake.people import Claim

MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
# Those who are in no group share one submission, which has no number.
MOODLE_DEFAULT_GROUP = re.compile(r"(?P<name>[^_]+)_+assignsubmission_[a-z]+(?:_(?P<file>.*))?")
BLACKBOARD = re.compile(
    r"(?P<front>.+_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))"
)
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<time>(?:(?! - ).)*\d{4}(?:(?! - ).)*)(?: - (?P<file>.+))?"
)
# An upload's number has three digits or more, which tells it from a date in a file's name.
CANVAS_FILE = r"_(?:(?P<upload>[1-9]\d{2,17})_(?P<file>.+)|(?P<page>(?:text|link)\.html))$"
CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<also_late>LATE_)?(?P<id>[A-Za-z0-9]{5})" + CANVAS_FILE
)
# A lookahead, so that readings which overlap are all found.
CANVAS = re.compile(rf"(?=_(?P<id>[1-9]\d*){CANVAS_FILE})")
RECEIPT_NAME = re.compile(r"^Name: *(.*) \((\S+)\)\s*$", re.MULTILINE)
TIME_FORMATS = (
    "%Y-%m-%d-%H-%M-%S",
    "%b %d %Y %I:%M %p",
    "%B %d %Y %I:%M %p",
    "%d %B %Y %I:%M %p",
    "%d %b %Y %I:%M %p",
    "%d %B %Y %H:%M",
    "%d %b %Y %H:%M",
    "%b %d %Y %H:%M",
    "%B %d %Y %H:%M",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%d %I:%M %p",
    "%Y-%m-%d %I:%M:%S %p",
    "%Y-%m-%dT%H:%M:%S",
)


@dataclass(frozen=True)
class Named:
    """The parts of a name that a platform wrote.

    `time` is the platform's own text. `file` is the student's name for the file.
    """

    claim: Claim
    file: str = ""
    time: str = ""
    late: bool | None = None
    upload: int = 0


def read_names(
    items: Sequence[Item], lab: str, canvas_ids: Container[str] = ()
) -> dict[str, Named]:
    """Parse the first part of each item's path, if a platform wrote it."""
    tops = {item.parts[0]: item for item in items}
    named: dict[str, Named] = {}
    blackboard: dict[str, re.Match[str]] = {}
    canvas: dict[str, Named] = {}
    for top in tops:
        if len(top) > 1000:
            continue
        if found := MOODLE.fullmatch(top):
            named[top] = Named(Claim("moodle", found["id"], found["name"]), found["file"] or "")
        elif found := MOODLE_DEFAULT_GROUP.fullmatch(top):
            named[top] = Named(Claim("moodle", found["name"], found["name"]), found["file"] or "")
        elif found := BLACKBOARD.fullmatch(top):
            blackboard[top] = found
        elif found := BRIGHTSPACE.fullmatch(top):
            claim = Claim("brightspace", found["id"], found["name"])
            named[top] = Named(claim, found["file"] or "", found["time"])
        elif reading := canvas_name(top, canvas_ids):
            canvas[top] = reading
    return (
        _unnamed_if_blind(named) | _blackboard(blackboard, tops, lab) | _consistent_canvas(canvas)
    )


def canvas_name(name: str, known_ids: Container[str] = ()) -> Named | None:
    """Parse the name of a file in Canvas's zip.

    A group's name may end in a number, and a file's may begin with one, as in team_2_1004_50002_x.
    So an id that the course knows is preferred, then one of three digits or more, then the first.
    """
    if found := CANVAS_ANONYMOUS.match(name):
        claim, late = Claim("canvas", f"anon_{found['id']}"), found["late"] or found["also_late"]
    elif readings := list(CANVAS.finditer(name)):
        found = max(readings, key=lambda each: (each["id"] in known_ids, len(each["id"]) > 2))
        front = name[: found.start()]
        claim, late = (
            Claim("canvas", found["id"], front.removesuffix("_LATE")),
            front.endswith("_LATE"),
        )
    else:
        return None
    file = found["file"] or found["page"]
    return Named(claim, file, late=bool(late), upload=int(found["upload"] or 0))


def local_time(text: str, zone: ZoneInfo) -> datetime | None:
    """Parse a platform's English time in `zone`, and return it in UTC, or None if unreadable."""
    text = re.sub(r"^\w+day\b", "", text, flags=re.IGNORECASE).replace(",", " ")
    # Brightspace leaves out the colon: 1110 PM, 905 AM.
    text = re.sub(r"(?<=\d{4} )(\d\d?)[_.]?(\d\d)(?= ?[AP]M$|$)", r"\1:\2", " ".join(text.split()))
    for form in TIME_FORMATS:
        try:
            return datetime.strptime(text, form).replace(tzinfo=zone).astimezone(UTC)
        except (ValueError, OverflowError):
            continue
    return None


def _unnamed_if_blind(named: dict[str, Named]) -> dict[str, Named]:
    """Drop the word that stands for every name under Moodle's anonymous marking."""
    claims = {found.claim for found in named.values() if found.claim.platform == "moodle"}
    names = {claim.name for claim in claims}
    words = names if len(names) == 1 and len(claims) > 2 else {"Participant"}
    return named | {
        top: replace(found, claim=replace(found.claim, name=""))
        for top, found in named.items()
        if found.claim in claims and found.claim.name in words
    }


def _consistent_canvas(named: dict[str, Named]) -> dict[str, Named]:
    """Keep the entries whose id has only one name, as is always so in a Canvas download.

    Files such as ada_1_2026_x and bo_1_2026_x match Canvas's pattern only by chance.
    """
    names = defaultdict(set)
    for found in named.values():
        names[found.claim.label].add(found.claim.name)
    return {top: found for top, found in named.items() if len(names[found.claim.label]) == 1}


def _blackboard(
    matches: dict[str, re.Match[str]], tops: dict[str, Item], lab: str
) -> dict[str, Named]:
    """Parse Blackboard's file names, using the receipts to find each login.

    An underscore separates the title from the login, but both may contain underscores too.
    """
    fronts = sorted({found["front"] for found in matches.values()})
    claims: dict[str, Claim] = {}
    for top, found in matches.items():
        if found["receipt"] and (said := RECEIPT_NAME.search(_receipt(tops[top]))):
            if found["front"].endswith(f"_{said[2]}"):
                claims[found["front"]] = Claim("blackboard", said[2], said[1])
    titles = {front.removesuffix(claim.label) for front, claim in claims.items()}
    common = os.path.commonprefix(fronts)
    if not titles and f"{lab}_" in common:
        titles = {common[: common.index(f"{lab}_") + len(lab) + 1]}
    title = min(titles, key=len, default=common[: common.rfind("_") + 1])
    for front in fronts:
        login = front.removeprefix(title) if front.startswith(title) else front
        claims.setdefault(front, Claim("blackboard", login or front))
    return {
        top: Named(claims[found["front"]], found["file"] or "receipt.txt", found["time"])
        for top, found in matches.items()
    }


def _receipt(item: Item) -> str:
    try:
        return item.read().decode("utf-8-sig", errors="replace") if item.size < 100_000 else ""
    except Refused:
        return ""
