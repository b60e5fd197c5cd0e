"""Taking in a download and a roster: the files go to originals/, and the events are returned."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.course.events import Attempt, Event
from treeschool_grader.course.settings import MEGABYTE, Settings
from treeschool_grader.course.term import LabFacts, Term
from treeschool_grader.course.times import iso, local_time, parse_timestamp
from treeschool_grader.errors import UsageError
from treeschool_grader.intake.files import File, Refused
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.matching import Matcher
from treeschool_grader.intake.originals import attempt_of, keep, read_within_limits
from treeschool_grader.intake.sheet_news import sheet_news, worksheet_times
from treeschool_grader.intake.submitted import TIMESTAMP
from treeschool_grader.intake.unplaced import update_unplaced
from treeschool_grader.intake.uploads import Sorter, Upload
from treeschool_grader.platforms import read_grade_sheet, students_in

# How many uploads are opened to tell whether a download is another lab's.
_SAMPLE = 20


@dataclass
class Intake:
    """What a download and a roster tell. `students` are the ids that had work in the paths."""

    events: list[Event] = field(default_factory=list)
    students: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)


def take_in(
    course: Course,
    term: Term,
    settings: Settings,
    lab: str,
    paths: Sequence[Path],
    roster: Path | None,
) -> Intake:
    """Keep the files in `paths`, and return the events. A wrong call writes nothing."""
    facts, matcher = term.labs[lab], Matcher(term.people, lab)
    outside, inside = _check_paths(course, lab, paths, facts)
    sheet = read_grade_sheet(roster) if roster else None
    rows = students_in(sheet) if sheet else []
    enrolled = matcher.enrol(rows) if rows else []
    chooser, intake = Chooser(course, lab, settings.limits), Intake(students=inside)
    with ExitStack() as zips:
        sorter = Sorter(course, lab, zips, matcher.people.canvas_ids())
        sorter.add(outside)
        if outside and not sorter.uploads and not inside:
            causes = "".join(f"\n  {cause}" for cause, _ in sorter.unplaced[:10])
            raise UsageError(f"Found no submission in {', '.join(map(str, outside))}.{causes}")
        _require_this_lab(course, sorter.uploads, chooser)
        owners = matcher.place(upload.claim for upload in sorter.uploads)
        intake.events += matcher.events()
        if sheet:
            uploading = {student for student, _ in owners.values()}
            news = sheet_news(course, term, matcher.people, settings, [lab], sheet, uploading)
            intake.events += news
        times = worksheet_times(matcher.people, lab, rows, enrolled)

        by_student: dict[str, list[Upload]] = defaultdict(list)
        for upload in sorter.uploads:
            by_student[owners[upload.claim][0]].append(upload)
        known, taken = facts.attempts_by_student(), list[Upload]()
        for student, own in by_student.items():
            uploads, rivalry = _without_rivals(student, own, sorter)
            history = _History(facts, known.get(student, []))
            for upload in uploads:
                is_listed = upload.claim.platform == "moodle" and upload is uploads[-1]
                said = times.get(student, "") if is_listed else upload.time
                notes = [owners[upload.claim][1], rivalry]
                attempt = _kept(course, chooser, settings, student, upload, said, notes)
                is_meant = upload.is_named or (len(by_student) == 1 and not upload.claim.platform)
                intake.warnings += history.add(attempt, counts_again=is_meant)
            intake.events += history.events.values()
            taken += uploads
        update_unplaced(course, lab, outside, sorter, taken, settings)
    intake.students.update(by_student)
    intake.warnings += [
        f"A file is named after the lab, and so stands as the student {student!r}. To give it to "
        "somebody, run `treeschool undo`, rename it to their id, and take it in again."
        for student in by_student
        if lab.casefold() in student.casefold() and student not in term.people.names
    ]
    return intake


class _History:
    """One id's attempts at one lab, and the events that new uploads add to them."""

    def __init__(self, facts: LabFacts, attempts: list[Attempt]) -> None:
        self._facts, self._attempts = facts, {each.id: each for each in attempts}
        self.events: dict[str, Attempt] = {}

    def add(self, attempt: Attempt, counts_again: bool) -> Iterator[str]:
        """Add an attempt, or what is new about a known one. Yield any warning."""
        attempts = list(self._attempts.values())
        if same := [each for each in attempts if each.folder == attempt.folder]:
            known = same[-1]
            # A newer worksheet's time is that of a later attempt, and not of this old file.
            is_taken = any(each.time == attempt.time for each in attempts)
            time = attempt.time if attempt.time and not is_taken else known.time
            if known is not attempts[-1] and counts_again and not attempt.addresses:
                attempt = replace(attempt, repeat=len(same))
            else:
                if known is not attempts[-1] and not attempt.addresses:
                    yield (
                        f"The file of {known.student} came in before, and a later one still "
                        f"counts. To change that, see `treeschool why` and `adjust --attempt`."
                    )
                notes = list(dict.fromkeys(known.notes + attempt.notes))
                addresses = known.addresses | attempt.addresses
                attempt = replace(known, time=time, notes=notes, addresses=addresses)
        self._attempts[attempt.id] = attempt
        if attempt != self._facts.attempts.get(attempt.id):
            self.events[attempt.id] = attempt


def _kept(
    course: Course,
    chooser: Chooser,
    settings: Settings,
    student: str,
    upload: Upload,
    said: str,
    notes: list[str | None],
) -> Attempt:
    """Keep an upload's files, and return its attempt. `said` is the platform's time for it."""
    contents, left_out, refusal = read_within_limits(upload.files, settings.limits)
    origin = upload.time + str(upload.number) + (refusal or "")
    attempt = attempt_of(chooser.lab, student, contents, origin)
    keep(course, attempt, contents)
    time = local_time(said, settings.time_zone) if said else None
    if said and not time:
        notes = [*notes, f"The time {said!r} was not understood: check the order of attempts."]
    # In a platform's download, a file of this name came from the student, so it is not trusted.
    if upload.claim.platform is None:
        time = parse_timestamp(dict(contents).get(TIMESTAMP, b""))
    return replace(
        attempt,
        time=iso(time),
        late=upload.late,
        upload=upload.number,
        notes=[*filter(None, notes), *left_out],
        refusal=refusal,
        other_lab=chooser.is_other_lab(*(content for _, content in contents)),
        addresses={upload.claim.platform: upload.address} if upload.claim.platform else {},
    )


def _require_this_lab(course: Course, uploads: Sequence[Upload], chooser: Chooser) -> None:
    """Refuse a download in which most notebooks are another lab's."""
    if len(uploads) == 1 and not uploads[0].claim.platform:
        return
    sample, others = uploads[:: max(1, len(uploads) // _SAMPLE)], []
    for upload in sample:
        with suppress(Refused):
            if (file := chooser.to_grade(upload.files).file) and chooser.is_other_lab(file.read()):
                others.append(file.read())
    if len(others) > len(sample) / 2:
        choosers = (Chooser(course, lab, chooser.limits) for lab in course.labs())
        theirs = next((each.lab for each in choosers if not each.is_other_lab(others[0])), None)
        advice = f"Did you mean `treeschool grade {theirs}`?" if theirs else "Check the download."
        raise UsageError(
            f"Most of these notebooks are another lab's, not {chooser.lab}, so nothing was taken "
            f"in. {advice}"
        )


def _check_paths(
    course: Course, lab: str, paths: Sequence[Path], facts: LabFacts
) -> tuple[list[Path], set[str]]:
    """Return the paths to import, and the students named by paths already in submitted/."""
    outside, students = {}, set[str]()
    submitted = course.root.resolve() / "submitted"
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            raise UsageError(f"There is no file or folder {path}.")
        if path.is_file() and path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
            raise UsageError(f"{path} is a sheet, not a student's work. Put --roster before it.")
        real = path.resolve()
        if real == submitted.parent:
            raise UsageError(f"{path} is the course itself. Name the download, or no path at all.")
        student = real.relative_to(submitted).parts[:1] if real.is_relative_to(submitted) else None
        if student == ():
            students.update(attempt.student for attempt in facts.attempts.values())
        elif student and course.submitted(student[0], lab).is_dir():
            students.add(student[0])
        else:
            outside[real.parent / path.name] = path
    return list(outside.values()), students


def _without_rivals(
    student: str, uploads: list[Upload], sorter: Sorter
) -> tuple[list[Upload], str | None]:
    """Return the uploads to keep, and a note if others were moved to the unplaced.

    Two different files with one name, imported together and not from a platform, may belong to two
    people. So only the first is kept.
    """
    plain, note = [upload for upload in uploads if upload.claim.platform is None], None
    cause = f"other files are already {student}'s. Rename one, or take it in alone."
    for rival in plain[1:]:
        if not _alike(rival, plain[0]):
            sorter.unplaced += [(f"{_where(rival, file)}: {cause}", file) for file in rival.files]
            note = f"Other files under this name, in {rival.source}, were not placed."
    return [each for each in uploads if each.claim.platform or each is plain[0]], note


def _alike(one: Upload, other: Upload) -> bool:
    if [file.size for file in one.files] != [file.size for file in other.files]:
        return False
    pairs = zip(one.files, other.files, strict=True)
    try:
        return all(a.size < 100 * MEGABYTE and a.read() == b.read() for a, b in pairs)
    except Refused:
        return False


def _where(upload: Upload, file: File) -> str:
    folder = "" if file.stem == upload.claim.label else f"{upload.claim.label}/"
    return f"{upload.source}/{folder}{file.name}"
