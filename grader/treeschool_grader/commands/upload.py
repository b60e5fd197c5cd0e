"""What goes back to a platform: its own sheet with the grades filled in, and a zip of feedback."""

from __future__ import annotations

import zipfile
from collections import defaultdict
from collections.abc import Container, Sequence
from pathlib import Path

from treeschool_grader.books import Books
from treeschool_grader.course.names import listed, name_key
from treeschool_grader.course.settings import FinalPolicy
from treeschool_grader.course.sheets import Sheet, plain
from treeschool_grader.errors import UsageError
from treeschool_grader.files import zipped
from treeschool_grader.grades.lab_grades import StudentGrade
from treeschool_grader.intake.files import ZIP_FAULTS
from treeschool_grader.intake.matching import Matcher, match_rows
from treeschool_grader.intake.sheet_news import sheet_news
from treeschool_grader.platforms import PLATFORMS, students_in
from treeschool_grader.platforms.base import Enrolled, Recipient
from treeschool_grader.platforms.brightspace import without_login
from treeschool_grader.platforms.column import Column, Concerns, Entry, Export
from treeschool_grader.platforms.comments import read_sent
from treeschool_grader.reports.feedback_page import feedback_page
from treeschool_grader.reports.notes import Notes
from treeschool_grader.reports.prose import without_mathml

# Not "Final" alone, which on a platform is often the exam's column.
FINAL = "Treeschool final"
ZIP_COMMENT = b"Feedback from Treeschool"


class Uploader:
    """Fills in a platform's sheet. It first adds the sheet's own news to the books."""

    def __init__(
        self, books: Books, sheet: Sheet, labs: Sequence[str], provisional: bool, concerns: Concerns
    ) -> None:
        self._books, self._sheet, self._labs = books, sheet, labs
        self._provisional, self._concerns = provisional, concerns
        self._platform, self._rows = PLATFORMS[str(sheet.platform)], students_in(sheet)
        self.sent_comments = read_sent(books.course)
        matcher = Matcher(books.term.people, labs[0])
        if any(row.group for row in self._rows):
            matcher.enrol(self._rows)
        news = [*sheet_news(books.course, books.term, matcher.people, books.settings, labs, sheet)]
        books.add(events := [*matcher.events(), *news])
        self.has_news = bool(events)

    def sheets(self, out: Path, with_final: bool) -> dict[Path, bytes]:
        """Return the content of each sheet to upload."""
        columns = [self._column(lab) for lab in self._labs if self._books.grades.labs[lab].work]
        if not columns:
            raise UsageError(f"Nothing has been handed in for {', '.join(self._labs)}.")
        if with_final and self._takes_final():
            finals = self._books.grades.finals
            entries = {
                s: Entry(f.provisional if self._provisional else f.points)
                for s, f in finals.items()
            }
            columns.append(Column(FINAL, 100, self._matched(self._labs[0], finals), entries))
        # A lab with no grades needs no column, and must not get an empty one.
        given = [
            each for each in columns if any(e.points is not None for e in each.entries.values())
        ]
        labs = self._books.course.labs()
        export = Export(self._sheet, given or columns[:1], labs, self.sent_comments, self._concerns)
        filled = self._platform.fill(export)
        more = {out.with_stem(f"{out.stem}-{lab}"): sheet for lab, sheet in filled.by_lab.items()}
        if more:
            self._concerns.warn(
                f"Also upload {', '.join(map(str, more))}. Those students lack a grade for one of "
                "the labs, and a blank cell would clear theirs on the platform"
            )
        earlier = (out.with_stem(f"{out.stem}-{title}") for title in (*labs, FINAL))
        if stale := [str(path) for path in earlier if path not in more and path.exists()]:
            self._concerns.warn(f"Do not upload {', '.join(stale)}, from an earlier export")
        # Only Blackboard reads UTF-16.
        encoding = self._sheet.encoding if self._platform.name == "blackboard" else "utf-8"
        return {path: s.text().encode(encoding) for path, s in ({out: filled.sheet} | more).items()}

    def _takes_final(self) -> bool:
        """Return whether the sheet has, or can be given, a column for the final grade."""
        name, header = self._platform.name, self._sheet.rows[self._sheet.header]
        has_column = any(plain(title).startswith(plain(FINAL)) for title in header)
        if has_column or (name == "canvas" and self._books.settings.final != FinalPolicy()):
            self._concerns.note("Let the platform count either the labs or the final", "not both")
            return True
        if name != "moodle":
            self._concerns.note(
                "To upload the final grade too, add a grade item named", repr(FINAL)
            )
        return False

    def _matched(self, lab: str, among: Container[str]) -> list[tuple[Enrolled, str | None]]:
        students = match_rows(self._books.term.people, lab, self._rows, among)
        return list(zip(self._rows, students, strict=True))

    def _column(self, lab: str) -> Column:
        grades, people = self._books.grades.labs[lab], self._books.term.people
        known = {
            s: grade for s, grade in grades.students.items() if grade.status != "no submission"
        }
        rows = self._matched(lab, known)
        lacking = sorted({s for s, g in known.items() if g.work} - {student for _, student in rows})
        self._require_no_namesakes(rows, lacking)
        if not any(student and known[student].work for _, student in rows):
            raise UsageError(
                f"No row of {self._sheet.path} matches anyone who has work in {lab}, such as "
                f"{listed([people.label(each) for each in lacking[:3]])}. Is it this class's "
                "sheet? If it is, give it to `treeschool grade` as --roster, and `join` the ids."
            )
        if lacking:
            self._concerns.warn("handed in work, but not in the sheet", lab, *lacking)
        numbers = {student: number for number, student in people.moodle_numbers(lab).items()}
        for row, student in rows:
            if (
                student
                and row.platform == "moodle"
                and numbers.get(student, row.label) != row.label
            ):
                concern = "the work has another number (is this another assignment's worksheet?)"
                self._concerns.warn(concern, lab, student)
        return Column(lab, grades.maximum, rows, {s: self._entry(g) for s, g in known.items()})

    def _require_no_namesakes(
        self, rows: Sequence[tuple[Enrolled, str | None]], lacking: Sequence[str]
    ) -> None:
        """Stop if work cannot be matched to a row because its name, the only link, is shared."""
        people, free = self._books.term.people, defaultdict(list)
        for row, student in rows if self._platform.name == "brightspace" else ():
            if student is None and row.name:
                free[name_key(row.name)].append(row.label)
        for student in lacking:
            if logins := free.get(name_key(without_login(people.names.get(student, "")))):
                raise UsageError(
                    f"{self._sheet.path}: only a name links {people.label(student)} to "
                    f"{' or '.join(logins)}, and two students have it. Give this sheet to "
                    "`treeschool grade` as --roster, and then say who it is, as in "
                    f"`treeschool join {logins[0]} {student}`."
                )

    def _entry(self, grade: StudentGrade) -> Entry:
        """Return a grade with its comment, which begins with our words and so is no formula."""
        said = [
            f"On {each.part.title}: {text}"
            for each in grade.parts
            for text in filter(None, [each.comment, each.why])
        ]
        if grade.extra:
            said.append(f"Extra points: {grade.extra.points:g}. {grade.extra.why}".strip())
        if grade.penalty and grade.lateness.note:
            said.append(grade.lateness.note)
        points = grade.provisional if self._provisional else grade.points
        return Entry(points, bool(grade.excusal), "\n".join(said).splitlines())

    def feedback_zip(self) -> bytes:
        """Return the zip of one lab's pages, which are made now from the grades as they stand."""
        books, lab, platform = self._books, self._labs[0], self._platform
        assert platform.feedback_files
        grades, people, notes = books.grades.labs[lab], books.term.people, Notes(books.term, lab)
        row_of = {student: row for row, student in self._matched(lab, grades.students)}
        has_groups, canvas_ids = any(row.group for row in self._rows), people.canvas_ids()
        files: dict[str, bytes] = {}
        for student, grade in grades.students.items():
            is_held_back = grade.status == "waiting" and not self._provisional
            if not (grade.work and grade.verdict) or is_held_back:
                continue
            group = grade.team.name if has_groups else ""
            # Work that came by email afterwards is still answered through the platform.
            addresses = {
                each.student: each.addresses[platform.name]
                for each in grade.work.attempts
                if platform.name in each.addresses
                and (group or people.main_id(each.student) == student)
            }
            result = books.store.result(lab, grade.work.attempt.id)
            page = feedback_page(books.lab(lab), grade, result, notes).decode()
            # JupyterLab, in which Canvas's feedback opens, would show only a formula's letters.
            page = without_mathml(page) if platform.name == "canvas" else page
            to = Recipient(row_of.get(student), list(addresses.values()), group, canvas_ids)
            if own := platform.feedback_files(to, page):
                files |= own
            else:
                concern = (
                    "no feedback is in the zip, since the platform has no latest file of theirs "
                    "that can carry it (send them their page from feedback/)"
                )
                self._concerns.warn(concern, lab, student)
        return zipped(files, ZIP_COMMENT)


def is_feedback_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == ZIP_COMMENT
    except ZIP_FAULTS:
        return False
