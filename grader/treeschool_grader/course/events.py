"""The things that can happen in a term. The record is a list of these, and none is ever edited.

The names of the classes and of their fields are the record's format. Times are ISO text, in UTC.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from treeschool_grader.course.rubric import RubricItem


@dataclass(frozen=True)
class Event:
    """Something that happened."""


@dataclass(frozen=True)
class Identified(Event):
    """What a roster or a download showed of who is who. Each field adds to that of `People`."""

    names: dict[str, str] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)
    placed: dict[str, dict[str, str]] = field(default_factory=dict)
    folder_names: dict[str, dict[str, str]] = field(default_factory=dict)
    doubles: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Joined(Event):
    """Two ids are one student, who goes by `kept`."""

    kept: str
    other: str


@dataclass(frozen=True)
class Parted(Event):
    """The join of these two ids is taken back."""

    kept: str
    other: str


@dataclass(frozen=True)
class Removed(Event):
    """A student is left out of all grades, or is taken back in."""

    student: str
    is_removed: bool = True


@dataclass(frozen=True)
class RosterGiven(Event):
    """These students are in the class for a lab."""

    lab: str
    students: list[str]


@dataclass(frozen=True)
class TeamsGiven(Event):
    """These are a lab's teams, each with its members, in place of any earlier ones."""

    lab: str
    teams: dict[str, list[str]]
    from_moodle: bool = False


@dataclass(frozen=True)
class Attempt(Event):
    """Files were handed in. A later event with the same `id` says more about the same files.

    student    the id that they came in by
    folder     where they are kept, in originals/<student>/<lab>/
    files      each kept file's name, and the name that the student gave it
    time       when they were handed in, by the platform's word
    late       the word of a platform that gives no time
    upload     Canvas's number for the upload, which grows with time
    refusal    why the files could not be taken in
    other_lab  they are another lab's
    addresses  each platform's own name for them, by which feedback goes back
    repeat     counts the times that the very same files came in again after others
    """

    lab: str
    student: str
    folder: str
    files: dict[str, str] = field(default_factory=dict)
    time: str | None = None
    late: bool | None = None
    upload: int = 0
    notes: list[str] = field(default_factory=list)
    refusal: str | None = None
    other_lab: bool = False
    addresses: dict[str, str] = field(default_factory=dict)
    repeat: int = 0

    @property
    def id(self) -> str:
        return f"{self.student}/{self.folder}/{self.repeat}"


@dataclass(frozen=True)
class Dated(Event):
    """A person says when an attempt was handed in. That overrules the platform.

    `number` is that by which a list named the attempt, if it did. The new time may change it.
    """

    lab: str
    attempt: str
    time: str | None
    number: int = 0


@dataclass(frozen=True)
class Chosen(Event):
    """A person says which attempt counts, or takes that choice back."""

    lab: str
    attempt: str
    why: str = ""
    is_chosen: bool = True


@dataclass(frozen=True)
class Marked(Event):
    """All that a person gives one answer of the attempt that they read.

    part        the grade id of the exercise or question
    points      None leaves the points to the tests
    out_of      what the answer was worth at the time
    items       the rubric items that the answer got; `missed` are those that it did not get
    why         the reason for an adjustment
    is_resolved  the person accepts points that the tests could not vouch for
    is_doubted   the points are from an earlier answer, and nobody has confirmed them
    """

    lab: str
    attempt: str
    part: str
    points: float | None = None
    out_of: float | None = None
    extra: float = 0.0
    comment: str = ""
    items: tuple[RubricItem, ...] = ()
    missed: tuple[RubricItem, ...] = ()
    why: str = ""
    is_resolved: bool = False
    is_doubted: bool = False

    def __post_init__(self) -> None:
        # JSON gives them back as lists.
        for name in ("items", "missed"):
            if isinstance(listed := getattr(self, name), list):
                object.__setattr__(self, name, tuple(RubricItem(*item) for item in listed))

    @property
    def has_points(self) -> bool:
        return self.points is not None or bool(self.extra)


@dataclass(frozen=True)
class Waived(Event):
    """Everyone whose work can be read gets an exercise's full points, or no longer does."""

    lab: str
    exercise: str
    is_waived: bool = True


@dataclass(frozen=True)
class Extended(Event):
    """A list gives a student more days, or a new deadline. No days and no date take it back."""

    lab: str
    student: str
    days: float = 0
    until: str | None = None


@dataclass(frozen=True)
class WorksheetRead(Event):
    """What Moodle says of a student: new deadlines, any whose date is `unread`, and a draft."""

    lab: str
    student: str
    until: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    draft: bool = False


@dataclass(frozen=True)
class Excused(Event):
    """A lab does not count for a student, or counts again. `by_sheet` is a platform's word."""

    lab: str
    student: str
    why: str = ""
    is_excused: bool = True
    by_sheet: bool = False


@dataclass(frozen=True)
class ExtraGiven(Event):
    """A student has these extra points for a lab, in place of any given before."""

    lab: str
    student: str
    points: float
    why: str = ""


@dataclass(frozen=True)
class Undone(Event):
    """The step with this number is taken back, with all its events."""

    step: int
