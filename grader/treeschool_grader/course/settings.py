"""A course's settings, read from course.toml and checked."""

from __future__ import annotations

import difflib
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, fields
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError

FORMAT = 1
MEGABYTE = 2**20


@dataclass(frozen=True)
class Limits:
    memory_mb: int = 1024
    time_factor: float = 1.0
    notebook_mb: float = 50
    zip_mb: float = 200


@dataclass(frozen=True)
class LatePolicy:
    percent_per_day: float = 0
    max_percent: float = 100
    grace_minutes: float = 0


@dataclass(frozen=True)
class FinalPolicy:
    weights: Mapping[str, float] = field(default_factory=dict)
    drop_lowest: int = 0
    behind_percent: float = 50


@dataclass(frozen=True)
class Extension:
    days: float = 0
    until: datetime | None = None


@dataclass(frozen=True)
class Settings:
    """A course's settings.

    Times are in `time_zone`. An extension's key is (student, lab), or (student, None) for all labs.
    """

    time_zone: ZoneInfo = ZoneInfo("UTC")
    due: Mapping[str, datetime] = field(default_factory=dict)
    late: LatePolicy = LatePolicy()
    extensions: Mapping[tuple[str, str | None], Extension] = field(default_factory=dict)
    limits: Limits = Limits()
    final: FinalPolicy = FinalPolicy()
    count_optional: frozenset[str] = frozenset()


def load_settings(course: Course) -> Settings:
    path = course.root / "course.toml"
    try:
        return _settings(course, tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError, UsageError) as error:
        raise UsageError(f"{path}: {error}") from None


def _settings(course: Course, document: dict[str, Any]) -> Settings:
    _table(document, "", ("format", *(each.name for each in fields(Settings))))
    if "format" not in document:
        raise UsageError(f"the line `format = {FORMAT}` is missing from the top.")
    if document["format"] != FORMAT:
        raise UsageError(f"format is {document['format']!r}; this Treeschool reads {FORMAT}.")
    zone = _zone(document.get("time_zone", "UTC"))
    due: dict[str, datetime] = {}
    for name, value in _table(document.get("due", {}), "due").items():
        lab = _lab(course, name, f"due.{name}")
        if lab in due:
            raise UsageError(f"due.{name}: {lab} has two due dates.")
        due[lab] = _moment(value, zone, f"due.{name}")
    return Settings(
        time_zone=zone,
        due=due,
        late=_late_policy(document.get("late", {})),
        extensions=_extensions(course, document.get("extensions", []), zone, due),
        limits=_limits(document.get("limits", {})),
        final=_final_policy(course, document.get("final", {})),
        count_optional=_labs(course, document.get("count_optional", []), "count_optional"),
    )


def _labs(course: Course, names: object, where: str) -> frozenset[str]:
    if not isinstance(names, list):
        raise UsageError(f"{where} must be a list of labs, such as [5], not {names!r}.")
    return frozenset(_lab(course, str(name), where) for name in names)


def _final_policy(course: Course, value: object) -> FinalPolicy:
    defaults = asdict(FinalPolicy())
    table = defaults | _table(value, "final", defaults)
    weights: dict[str, float] = {}
    for name, weight in _table(table["weights"], "final.weights").items():
        if (lab := _lab(course, name, f"final.weights.{name}")) in weights:
            raise UsageError(f"final.weights.{name}: {lab} has two weights.")
        weights[lab] = _number(weight, f"final.weights.{name}", 0, 1_000_000)
    if weights and not any(weights.values()):
        raise UsageError("final.weights are all 0, so no lab would count.")
    if (drop := _number(table["drop_lowest"], "final.drop_lowest", 0, 100)) != int(drop):
        raise UsageError(f"final.drop_lowest must be a whole number, not {drop!r}.")
    behind = _number(table["behind_percent"], "final.behind_percent", 0, 100)
    return FinalPolicy(dict(sorted(weights.items())), int(drop), behind)


def _late_policy(value: object) -> LatePolicy:
    defaults = asdict(LatePolicy())
    table = defaults | _table(value, "late", defaults)
    return LatePolicy(
        _number(table["percent_per_day"], "late.percent_per_day", 0, 100),
        _number(table["max_percent"], "late.max_percent", 0, 100),
        _number(table["grace_minutes"], "late.grace_minutes", 0, 1440),
    )


def _limits(value: object) -> Limits:
    defaults = asdict(Limits())
    table = defaults | _table(value, "limits", defaults)
    return Limits(
        int(_number(table["memory_mb"], "limits.memory_mb", 64, 1_000_000)),
        float(_number(table["time_factor"], "limits.time_factor", 0.01, 1000)),
        _number(table["notebook_mb"], "limits.notebook_mb", 0.001, 100_000),
        _number(table["zip_mb"], "limits.zip_mb", 0.001, 100_000),
    )


def _extensions(
    course: Course, blocks: object, zone: ZoneInfo, due: Mapping[str, datetime]
) -> dict[tuple[str, str | None], Extension]:
    if not isinstance(blocks, list):
        raise UsageError("begin each extension with [[extensions]], in double brackets.")
    granted: dict[tuple[str, str | None], Extension] = {}
    labs: dict[str, str] = {}
    for number, block in enumerate(blocks, start=1):
        where = f"extensions[{number}]"
        table = _table(block, where, ("student", "lab", "days", "until"))
        if type(table.get("student")) not in (str, int) or table["student"] == "":
            raise UsageError(f'{where} needs a student, such as student = "ada".')
        student, lab = str(table["student"]), None
        if "lab" in table:
            name = str(table["lab"])
            lab = labs[name] = labs.get(name) or _lab(course, name, f"{where}.lab")
        if (student, lab) in granted:
            raise UsageError(f"{where}: {student} has two extensions for {lab or 'every lab'}.")
        if ("days" in table) == ("until" in table):
            raise UsageError(f"{where} needs either days or until.")
        if "days" in table:
            granted[student, lab] = Extension(days=_number(table["days"], f"{where}.days", 0, 3650))
            continue
        if lab is None:
            raise UsageError(f"{where}.until needs a lab. For every lab, give days.")
        until = _moment(table["until"], zone, f"{where}.until")
        if lab in due and until < due[lab]:
            raise UsageError(f"{where}.until is before the due date of {lab}.")
        granted[student, lab] = Extension(until=until)
    return granted


def _table(value: object, where: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UsageError(f"{where} must be a table, not {value!r}.")
    for key in value:
        if keys is not None and key not in keys:
            close = difflib.get_close_matches(key, list(keys), n=1)
            advice = f"Did you mean {close[0]}?" if close else f"Known here: {', '.join(keys)}."
            raise UsageError(f"there is no setting {f'{where}.{key}'.lstrip('.')}. {advice}")
    return value


def _number(value: Any, where: str, least: float, most: float) -> float:
    if type(value) not in (int, float) or not least <= value <= most:
        raise UsageError(f"{where} must be a number from {least} to {most}, not {value!r}.")
    return value


def _zone(name: Any) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, TypeError, OSError):
        raise UsageError(f'time_zone {name!r} is not a zone such as "Europe/Berlin".') from None


def _lab(course: Course, name: str, where: str) -> str:
    try:
        return course.lab_named(name)
    except UsageError as error:
        raise UsageError(f"{where}: {error}") from None


def _moment(value: object, zone: ZoneInfo, where: str) -> datetime:
    moment = value
    if isinstance(value, str):
        try:
            moment = (datetime if len(value) > 10 else date).fromisoformat(value)
        except ValueError:
            pass
    if not isinstance(moment, date) or not 1970 < moment.year < 9000:
        raise UsageError(f"{where} must be a date such as 2026-03-01 23:59:00, not {value!r}.")
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time.max, zone)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
