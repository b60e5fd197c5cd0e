"""A real course folder: the files that a lecturer puts into it, and those that come out."""

import csv
import io
import re
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from fractions import Fraction

from term.model import FINAL
from term.stand_in import notebook, write_lab
from treeschool_grader.commands.export import export
from treeschool_grader.course import Course

# The model's times are hours from now. Those that are played lie near one of these two, years away.
PAST, FUTURE = Fraction(-100_000), Fraction(100_000)
ROSTER = ["1001", "1002", "1003"]
_GRADE = """
    from grade join base_cell on base_cell.id = cell_id
    join submitted_notebook as work on work.id = grade.notebook_id
    join submitted_assignment as own on own.id = work.assignment_id
    join assignment on assignment.id = own.assignment_id
    where assignment.name = ? and student_id = ? and base_cell.name in (?, 'hidden_' || ?)"""


def clock(time, form="%Y-%m-%d %H:%M:%S"):
    year, hours = (2020, time - PAST) if time < 0 else (2120, time - FUTURE)
    return (datetime(year, 3, 1, 12) + timedelta(minutes=int(hours * 60))).strftime(form)


def file_name(attempt):
    """Name a file as the platform that knows so much about it would."""
    if attempt.upload:
        return f"madeup_{'LATE_' * attempt.late}{attempt.id}_{attempt.upload}_lab.ipynb"
    if attempt.time is not None:
        return f"Lab_{attempt.id}_attempt_{clock(attempt.time, '%Y-%m-%d-%H-%M-%S')}_lab.ipynb"
    return f"{attempt.id}.ipynb"


def number(text):
    return None if text in ("", None) else Fraction(str(text))


def _rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


class Lecturer:
    def __init__(self, folder):
        self.folder, self.course, self._files = folder, Course(folder / "course"), 0

    def write(self, path, content):
        path = self.folder / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def sheet(self, *rows):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return self.write("sheet.csv", text.getvalue())

    def canvas_sheet(self, labs, excused=()):
        """Write Canvas's gradebook. `labs` has each column's maximum."""
        return self.sheet(
            ["Student", "ID", "SIS Login ID", "Section"]
            + [f"{lab} ({7000 + n})" for n, lab in enumerate(labs)],
            ["Points Possible", "", "", "", *map(float, labs.values())],
            *(
                [f"Made-up, No{id}", id, f"login{id}", "A"]
                + ["EX" * ((lab, id) in excused) for lab in labs]
                for id in ROSTER
            ),
        )

    def configure(self, policy):
        lines = ["format = 1", "[due]", *(f"{k} = {clock(v)}" for k, v in policy.due.items())]
        keys = "percent_per_day", "max_percent", "grace_minutes"
        lines += ["[late]", *(f"{key} = {getattr(policy, key)}" for key in keys)]
        lines += ["[final]", f"drop_lowest = {policy.drop_lowest}"]
        if policy.weights:
            lines += ["[final.weights]", *(f"{k} = {v}" for k, v in policy.weights.items())]
        for (lab, id), (how, amount) in policy.extensions.items():
            lines += ["[[extensions]]", f'student = "{id}"', f'lab = "{lab}"' if lab else ""]
            lines += [f"{how} = {amount if how == 'days' else clock(amount)}"]
        self.write("course/course.toml", "\n".join(lines))

    def build(self, lab, parts):
        exercises, questions = (
            {name: float(part.worth) for name, part in parts.items() if part.is_question == kind}
            for kind in (False, True)
        )
        optional = [name for name, part in parts.items() if part.optional]
        write_lab(self.course, lab, exercises, questions, optional)

    def file(self, attempt, questions):
        """Return an attempt's bytes, which are those of no other file."""
        self._files += 1
        if attempt.answers is None:
            return f"%PDF {self._files}".encode()
        code = {name: a or None for name, a in attempt.answers.items() if name not in questions}
        words = {name: a for name, a in attempt.answers.items() if name in questions}
        return notebook(code, words, self._files)

    def download(self, attempts, questions):
        folder = self.folder / f"download{self._files}"
        for each in attempts:
            self.write(folder / file_name(each), self.file(each, questions))
        return folder

    def in_formgrader(self, lab, id, part):
        """Return what formgrader shows: the mark, the extra credit, and whether it has Resolve."""
        with closing(sqlite3.connect(self.course.gradebook)) as db:
            query = f"select manual_score, extra_credit, needs_manual_grade {_GRADE}"
            row = db.execute(query, (lab, id, part, part)).fetchone()
        return row and (number(row[0]), number(row[1]), bool(row[2]))

    def save_in_formgrader(self, lab, id, part, points, extra):
        """Do what formgrader's GradeHandler.put does."""
        points, extra = (None if each is None else float(each) for each in (points, extra))
        with closing(sqlite3.connect(self.course.gradebook)) as db, db:
            db.execute(
                "update grade set manual_score = ?, extra_credit = ?, "
                "needs_manual_grade = (? is null and auto_score is null) "
                f"where id = (select grade.id {_GRADE})",
                (points, extra, points, lab, id, part, part),
            )

    def exported(self, labs, provisional):
        """Return the plain sheet by (lab or FINAL, student): status, points, maximum, penalty."""
        export(self.course, ["all"], "csv", None, self.folder / "out.csv", None, provisional)
        cells = {}
        for row in _rows(self.folder / "out.csv"):
            cells[FINAL, row["student"]] = number(row["final"])
            for lab in (lab for lab in labs if lab in row):
                numbers = (number(row[lab + end]) for end in ("", " maximum", " late penalty"))
                cells[lab, row["student"]] = (row[f"{lab} status"], *numbers)
        return cells

    def uploaded(self, lab):
        """Return the cells of the upload for Canvas, by id."""
        rows = _rows(self.folder / "upload.csv")[1:]
        return {row["ID"]: row[name] for row in rows for name in row if name.startswith(lab)}

    def on_page(self, lab, student):
        """Return a feedback page's points and maximum, and whether it says "so far"; or None."""
        path = self.course.feedback(student, lab)
        page = path.read_text(encoding="utf-8") if path.exists() else ""
        found = re.search(r'(?s)class="total">\s*<strong>(\S+) / (\S+)</strong>(.*?)</p>', page)
        return found and (number(found[1]), number(found[2]), "so far" in found[3])

    def in_report(self, lab):
        """Return the total and status of each student in the report's last table."""
        table = self.course.report(lab).read_text(encoding="utf-8").partition('"everyone"')[2]
        rows = {}
        for row in re.findall(r"(?s)<tr><td>.*?</tr>", table):
            name, *_, total, status = (re.sub("<.*?>", "", c) for c in row.split("</td>")[:-1])
            rows[re.findall(r"\w+", name)[-1]] = (status.strip(), number(total.strip()))
        return rows

    def files(self):
        """Return the size and time of each file in the course, but the locks."""
        paths = (path for path in self.course.root.rglob("*") if path.suffix != ".lock")
        return {p: (s.st_size, s.st_mtime_ns) for p in paths if p.is_file() for s in [p.stat()]}
