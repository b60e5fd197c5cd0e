"""Play terms against the model and the real commands, and compare them after every step.

Hypothesis picks the kind of event, and a seed from which the rest is picked, since its own choices
lean to the first student and the first lab. A failure prints the term's diary.
"""

from collections import Counter
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import partial
from random import Random

from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)

from term.comparison import Comparison, agree, exported_cell
from term.lecturer import FUTURE, PAST, ROSTER, clock, file_name, number
from term.model import Attempt, Fact, Mark, Part, Policy, Term
from term.stand_in import stand_in_judge
from treeschool_grader.commands import adjust, export, grade, lists, membership
from treeschool_grader.marking.take import take_marks

STEPS = 10
SALT = st.integers(0, 2**32)
IDS = [*ROSTER, "ada"]
PARTS = {
    "split": Part(Fraction(4)),
    "grow": Part(Fraction(2)),
    "written": Part(Fraction(2), is_question=True),
    "prune": Part(Fraction(3)),
    "why": Part(Fraction(1), is_question=True),
}
QUESTIONS = [name for name, part in PARTS.items() if part.is_question]
CODE = ["1", "1", "1", "0.5", "0.5  ", "0.25", "0", "", "0.5 # person"]
WORDS = ["", "", "B gains more.", "B  gains more. ", "A gains more."]
TIMES = [PAST + Fraction(hours) for hours in ("-30", "-1", "0", "0.1", "5", "24", "30", "100")]
EXTENSIONS = [("days", 1), ("days", 3), ("until", PAST + 26), ("until", FUTURE)]


def play(terms, seed_number, steps=STEPS, shrink=False, reached=None):
    """Play so many terms. Return how often each command, status and reason was reached."""
    reached = Counter() if reached is None else reached
    options = settings(
        max_examples=terms,
        stateful_step_count=steps,
        phases=[Phase.generate, *[Phase.shrink] * shrink],
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        verbosity=Verbosity.quiet,
        deadline=None,
        database=None,
    )
    with stand_in_judge():
        run_state_machine_as_test(
            seed(seed_number)(lambda: Machine(reached, seed_number)), settings=options
        )
    return reached


def _as_read(attempt):
    """The order in which one download's files come in, which the rules leave open."""
    return attempt.time is None and not attempt.upload, attempt.upload or 0, file_name(attempt)


def _rule(name, *events):
    """Make a rule in which one of these methods is called."""

    def happen(self, salt):
        self.shuffle(salt)
        self.lab = self.pick([*self.term.labs, *["01_first"] * 3])
        if self.term.present():
            self.with_diary(self.pick(events))

    happen.__name__ = name
    return rule(salt=SALT)(happen)


class Machine(Comparison, RuleBasedStateMachine):
    def __init__(self, reached, salt):
        super().__init__(reached)
        self.random, self.lab = Random(salt), "01_first"
        self.downloads, self.uploads, self.copies = [], [], {}

    def shuffle(self, salt):
        self.random = Random(f"{self.random.random()} {salt}")

    def with_diary(self, event):
        try:
            event(self)
        except Exception as error:
            error.add_note("\n".join(["The term:", *self.diary]))
            raise

    @initialize(salt=SALT)
    def begin(self, salt):
        self.shuffle(salt)
        self.with_diary(Machine.start_the_term)

    def start_the_term(self):
        self.reached["terms"] += 1
        names = ["01_first", "02_second", "03_third"][: self.pick([2, 2, 3])]
        self.term = Term({lab: dict(list(PARTS.items())[:3]) for lab in names}, None)
        for lab, parts in self.term.labs.items():
            self.lecturer.build(lab, parts)
        self.term.policy = self.new_policy()
        self.configure()
        self.take_in([self.new_attempt(id) for id in self.random.sample(IDS, 3)], roster=True)
        if self.chance(0.5):
            self.mark_by_sheet()
        if len(names) == 3 and self.chance(0.7):  # Dropping the lowest of three needs work in all.
            for lab in names[1:]:
                self.lab = lab
                self.take_in([self.new_attempt(self.pick(IDS))])

    def someone(self):
        return self.pick(self.term.present())

    # Handing in

    def new_attempt(self, id):
        parts, earlier = self.term.labs[self.lab], self.term.attempts(self.lab, IDS)
        answers = {name: self.pick(WORDS if name in QUESTIONS else CODE) for name in parts}
        if earlier and self.chance(0.4):
            copied = self.pick(earlier).answers or {}
            answers |= {name: copied[name] for name in parts if name in copied and self.chance(0.8)}
        if self.chance(0.08):  # A notebook of an older edition.
            answers.pop(self.pick(list(PARTS)[1:]), None)
        answers = self.pick([*[answers] * 6, dict.fromkeys(parts, ""), None])
        platform = self.pick(
            ["blackboard", "blackboard", "loose", *["canvas"] * 2 * (id in ROSTER)]
        )
        if platform == "canvas":
            self.uploads.append(1000 * self.random.randrange(1, 9) + len(self.uploads))
            return Attempt(self.lab, id, answers, upload=self.uploads[-1], late=self.chance(0.4))
        # No two of an id's files have one name, which would make them one attempt.
        times = [t for t in TIMES if not any(e.id == id and e.time == t for e in earlier)]
        time = self.pick(times or [None]) if platform == "blackboard" else None
        return Attempt(self.lab, id, answers, time)

    def take_in(self, attempts, folder=None, roster=False):
        lab = attempts[0].lab
        if folder is None:
            folder = self.lecturer.download(attempts, QUESTIONS)
            self.downloads.append((attempts, folder))
        facts = [Fact("roster", id) for id in ROSTER if roster]
        facts += [Fact("attempt", each) for each in self.new_in(attempts)]
        sheet = self.lecturer.canvas_sheet({}) if roster else None
        self.run(
            f"grade {lab} {folder.name}:" + "".join(f"\n  {self.said(a)}" for a in attempts),
            lambda: grade.grade(self.course, lab, [folder], roster=sheet).outcome,
            facts,
            then=lambda: self.judge(lab),
        )

    def new_in(self, attempts):
        """Return a download's new attempts. One loose file alone is meant to count again."""
        known = self.term.attempts(attempts[0].lab, IDS)
        new = [each for each in sorted(attempts, key=_as_read) if each not in known]
        if not new and [file_name(each) for each in attempts] == [f"{attempts[0].id}.ipynb"]:
            copies = self.copies.setdefault(attempts[0], [attempts[0], copy(attempts[0])])
            if self.term.attempts(copies[0].lab, [copies[0].id])[-1] not in copies:
                copies.append(copy(copies[0]))
                return [next(each for each in copies if each not in known)]
        return new

    def judge(self, lab):
        self.term.judge(self.term.attempts(lab, IDS))

    def said(self, attempt):
        time = attempt.time and clock(attempt.time)
        return f"{attempt.id} {attempt.answers} {time=} upload={attempt.upload} late={attempt.late}"

    def hand_in(self):
        self.take_in([self.new_attempt(id) for id in self.random.sample(IDS, self.pick([1, 2, 3]))])

    def take_an_old_download(self):
        self.take_in(*self.pick(self.downloads))

    def grade_again(self):
        if self.term.attempts(lab := self.lab, IDS):
            self.run(
                f"grade {lab}",
                lambda: grade.grade(self.course, lab).outcome,
                [],
                then=lambda: self.judge(lab),
            )

    def grade_if_needed(self):
        attempts, parts = self.term.attempts(self.lab, IDS), self.term.labs[self.lab]
        if any(self.term.graded_with.get(each) != parts for each in attempts):
            self.grade_again()

    def in_submitted(self, id):
        """Return the id's attempt that counts for someone, or else its latest."""
        term, lab = self.as_left, self.lab
        counting = [term.counting(lab, term.team(lab, student)) for student in term.present()]
        return max(term.attempts(lab, [id])[::-1], key=counting.__contains__, default=None)

    def put_in_submitted(self):
        lab, id = self.lab, self.pick(IDS)
        if ("submitted", lab, id) in self.unseen:
            return
        folder = self.course.submitted(id, lab)
        attempt = Attempt(lab, id, self.new_attempt(id).answers)
        old, facts = self.in_submitted(id), []
        if old:
            attempt = replace(attempt, time=self.term.time(old), upload=old.upload, late=old.late)
        if self.chance(0.5):
            attempt = replace(attempt, time=PAST + 101 + len(self.diary))
            self.lecturer.write(folder / "timestamp.txt", f"{clock(attempt.time)} UTC")
        elif old and old is self.term.chosen(lab, self.ids_with(self.term.student(id))):
            facts = [Fact("chosen", attempt)]
        self.lecturer.write(folder / f"{lab}.ipynb", self.lecturer.file(attempt, QUESTIONS))
        self.term.outside([Fact("attempt", attempt), *facts])
        self.changed_outside(f"submitted/ {lab} {self.said(attempt)}", "submitted", lab, id)
        if self.chance(0.6):
            self.grade_again()

    # Marks

    def graded_work(self, term):
        """Return the attempt that counts for each student, where that has been graded."""
        work = {s: term.counting(self.lab, term.team(self.lab, s)) for s in term.present()}
        return {student: each for student, each in work.items() if each in term.graded_with}

    def ids_with(self, student, term=None):
        term = term or self.term
        return term.ids(*term.team(self.lab, student))

    def new_mark(self, student, attempt, part, points):
        """Return the facts of a mark from a command. It keeps this answer's extra credit."""
        old, is_old = self.term.mark(attempt, part, self.ids_with(student))
        old = None if is_old else old
        mark = Mark(attempt, part, self.term.labs[self.lab][part].worth, points)
        mark = replace(mark, extra=old.extra) if old else mark
        return [] if old and replace(old, attempt=attempt) == mark else [Fact("mark", None, mark)]

    def points_for(self, part):
        return self.term.labs[self.lab][part].worth * self.pick([0, Fraction(1, 2), 1, 1])

    def mark_by_sheet(self):
        self.grade_if_needed()  # `mark` refuses a lab whose questions have changed.
        rows, facts = [], []
        for attempt, student in {a: s for s, a in self.graded_work(self.term).items()}.items():
            for part in (name for name in self.term.labs[self.lab] if name in QUESTIONS):
                is_read = attempt.answers and part in self.term.graded_with[attempt]
                if is_read and attempt.answer(part) and self.chance(0.8):
                    rows.append([student, part, float(points := self.points_for(part)), ""])
                    facts += self.new_mark(student, attempt, part, points)
        if rows:
            sheet = self.lecturer.sheet(["student", "question", "points", "comment"], *rows)
            self.run(
                f"mark {self.lab} {rows}",
                lambda: take_marks(self.course, self.lab, [sheet], replace=True),
                facts,
            )

    def adjust(self, student, facts, then=None, **options):
        self.run(
            f"adjust {self.lab} {student} {options}",
            lambda: adjust.adjust(self.course, self.lab, student, **options),
            facts,
            then,
        )

    def mark_by_adjust(self):
        if work := self.graded_work(self.term):
            student, attempt = self.pick(work.items())
            parts = [name for name, part in self.term.labs[self.lab].items() if not part.optional]
            if attempt.answers is None and self.chance(0.6):
                self.waive()  # An unreadable file gains nothing by it.
                attempt = self.graded_work(self.term)[student]
            for part in parts if attempt.answers is None else [self.pick(parts)]:
                facts = self.new_mark(student, attempt, part, points := self.points_for(part))
                self.adjust(student, facts, exercise=part, points=float(points))
            if self.chance(0.4):
                self.change_a_lab(part)

    def mark_in_formgrader(self):
        """Formgrader shows the term as the latest command left it."""
        lab, term = self.lab, self.as_left
        work = self.graded_work(term)
        cells = [
            (student, attempt, part, shown)
            for student, attempt in work.items()
            for part in term.labs[lab]
            if part in term.graded_with[attempt]
            and ("formgrader", lab, attempt.id, part) not in self.unseen
            and (shown := self.lecturer.in_formgrader(lab, attempt.id, part))
        ]
        if not cells:
            return
        flagged = [cell for cell in cells if cell[3][2]]
        student, attempt, part, shown = self.pick(
            flagged if flagged and self.chance(0.7) else cells
        )
        points, extra, has_resolve = shown
        worth = term.labs[lab][part].worth
        action = self.pick(["points", "extra", *["resolve"] * 2 * has_resolve])
        if action == "points":
            points = self.pick([0, worth / 2, worth, None])
        elif action == "extra":
            extra = self.pick([Fraction(1), Fraction(3), None])
        points = points and min(points, worth)
        self.lecturer.save_in_formgrader(lab, attempt.id, part, points, extra)
        if self.lecturer.in_formgrader(lab, attempt.id, part) != shown:
            old, _ = term.mark(attempt, part, self.ids_with(student, term))
            is_resolved = has_resolve or bool(old and old.is_resolved and shown[0] is None)
            mark = Mark(attempt, part, worth, points, extra or 0, is_resolved and points is None)
            self.term.outside([Fact("mark", None, mark)])
            said = f"formgrader:{action} {lab} {attempt.id} {part} {points=} {extra=}"
            self.changed_outside(said, "formgrader", lab, attempt.id, part)

    # One student's exceptions

    def own(self, kind, student):
        return self.term.latest(kind, *((self.lab, id) for id in self.term.ids(student)))

    def excuse_or_give_extra(self):
        student, kind = self.someone(), self.pick(["excused", "extra"])
        value = kind == "excused" or Fraction(self.pick([-3, 1, 4]))
        options = {"excuse": True} if value is True else {"extra": float(value)}
        maximum = sum(part.worth for part in self.term.labs[self.lab].values() if not part.optional)
        if abs(value) > maximum:
            command = partial(adjust.adjust, self.course, self.lab, student, **options)
            return self.refused(f"adjust {self.lab} {student} {options}", command)
        if self.own(kind, student) and self.chance(0.7):
            value, options["undo"] = None, True
        facts = [Fact(kind, (self.lab, student), value)] * (value != self.own(kind, student))
        self.adjust(student, facts, **options)

    def choose_an_attempt(self):
        student = max(
            self.term.present(),
            key=lambda s: (
                len(self.term.attempts(self.lab, self.ids_with(s))) * self.random.random()
            ),
        )
        ids = self.ids_with(student)
        if attempts := self.term.attempts(self.lab, ids):
            attempt, old = self.pick(attempts), self.term.chosen(self.lab, ids)
            undo = bool(old) and self.chance(0.5)
            attempt = old if undo else attempt
            facts = [Fact("chosen", attempt, not undo)] * (undo or attempt is not old)
            options = {"attempt": attempts.index(attempt) + 1, "undo": undo}
            self.adjust(student, facts, lambda: self.term.judge([attempt]), **options)
            if attempt.answers is None:
                self.waive()

    def waive(self):
        lab, part = self.lab, self.pick(self.term.labs[self.lab])
        self.grade_if_needed()  # `waive` would judge some of the attempts itself.
        waived = bool(self.term.latest("waived", (lab, part)))
        self.run(
            f"waive {lab} {part} undo={waived}",
            lambda: adjust.waive(self.course, lab, part, waived),
            [Fact("waived", (lab, part), not waived)],
        )

    def upload_to_canvas(self):
        lab, term = self.lab, self.term
        on_roster = [fact.about for fact in term.of_kind("roster")]
        students = [s for s in term.present() if s in on_roster and term.ids(s) == [s]]
        if not any(term.attempts(lab, self.ids_with(student)) for student in students):
            return
        excused = [(lab, s) for s in students if self.chance(0.25)]
        facts = [Fact("excused", key) for key in excused if not term.latest("excused", key)]
        maximum = sum(part.worth for part in term.labs[lab].values() if not part.optional)
        sheet = self.lecturer.canvas_sheet({lab: maximum}, excused)
        out, provisional = self.lecturer.folder / "upload.csv", self.chance(0.5)

        def command():
            return export.export(self.course, [lab], "canvas", sheet, out, None, provisional)

        said = f"export {lab} to Canvas, {provisional=}, with EX for {excused}"
        if facts:
            self.run(said, command, facts)
        else:
            self.diary.append(said)
            command()
        cells, expected, found = self.lecturer.uploaded(lab), {}, {}
        for student in students:
            each, cell = term.grade(lab, student), cells.get(student, "")
            expected[student] = (
                "EX" if each.status == "excused" else exported_cell(lab, each, provisional)[1]
            )
            found[student] = "EX" if (lab, student) in excused or cell == "EX" else number(cell)
        agree("The upload", expected, found)

    # People

    def make_teams(self):
        students, teams = self.term.present(), {}
        self.random.shuffle(students)
        rows = [[student, self.pick(["Oak", "Oak", "Oak", "Elm", ""])] for student in students]
        for student, team in rows:
            teams.setdefault(team, []).append(student)
        teams = [members for team, members in teams.items() if team]
        labs = self.pick([[self.lab], list(self.term.labs)])
        facts = [Fact("teams", lab, teams) for lab in labs]
        is_news = any(self.term.latest("teams", lab, otherwise=[]) != teams for lab in labs)
        sheet = self.lecturer.sheet(["student", "team"], *rows)
        self.run(
            f"teams {labs} {rows}",
            lambda: lists.take_teams(self.course, sheet, labs),
            facts * is_news,
        )

    def join(self):
        joins, students = self.term.joins(), self.term.present()
        if joins and self.chance(0.5):
            pair = self.pick(joins).about
            said, command = f"join {pair} --undo", lambda: membership.part(self.course, *pair)
            self.run(said, command, [Fact("join", pair, False)])
        elif len(students) > 1:
            pair = tuple(self.random.sample(students, 2))
            said, command = f"join {pair}", lambda: membership.join(self.course, pair)
            if any(self.in_two_teams(lab, pair) for lab in self.term.labs):
                self.refused(said, command)
            else:
                self.run(said, command, [Fact("join", pair)])

    def in_two_teams(self, lab, students):
        ids, teams = set(self.term.ids(*students)), self.term.latest("teams", lab, otherwise=[])
        return sum(not ids.isdisjoint(team) for team in teams) > 1

    def remove(self):
        students = self.term.students()
        student = self.pick([*students, *[*filter(self.term.is_removed, students)] * 6])
        back = self.term.is_removed(student)
        self.run(
            f"remove {student} undo={back}",
            lambda: membership.remove(self.course, [student], back),
            [Fact("removed", student, not back)],
        )

    # Dates

    def give_dates(self):
        term, lab, rows, facts = self.term, self.lab, [], []
        for student in {term.team(lab, s)[0]: s for s in term.present()}.values():
            attempts, attempt = term.attempts(lab, self.ids_with(student)), self.to_date(student)
            if attempts and self.chance(0.5):
                time, which = self.pick(TIMES), self.pick(attempts)
                is_plain = self.chance(0.6) and all(
                    term.latest("time", a) != time for a in attempts
                )
                row = "" if is_plain else attempts.index(which) + 1, time
                rows.append([student, clock(time), row[0], "", ""])
                if not is_plain:
                    dated = [each for each in attempts if Fact("row", row, each) in term.facts]
                    attempt = [*dated, which][0]
                    facts += [Fact("row", row, attempt)] * (not dated)
                facts += [Fact("time", attempt, time)] * (time != term.latest("time", attempt))
            elif lab in term.policy.due and self.chance(0.6):
                how, amount = extension = self.pick([*EXTENSIONS, ("days", 0)])
                if how == "until" and amount < term.policy.due[lab]:
                    continue
                cells = ["", amount] if how == "days" else [clock(amount), ""]
                rows.append([student, "", "", *cells])
                for id in term.ids(student):
                    old = term.latest("extended", (lab, id))
                    new = extension if id == student else old and ("days", 0)
                    facts += [Fact("extended", (lab, id), new)] * (new != old)
        if rows:
            sheet = self.lecturer.sheet(["student", "handed in", "attempt", "until", "days"], *rows)
            command = partial(lists.take_dates, self.course, sheet, lab)
            self.run(f"dates {lab} {rows}", command, facts)
            if self.chance(0.3):
                self.run("dates with the same list", command, [])

    def to_date(self, student):
        """Return the attempt that a row of times is about, if it names none."""
        term, lab = self.term, self.lab
        counting = term.counting(lab, term.team(lab, student))
        own = term.attempts(lab, term.ids(student))
        is_settled = counting in own and not term.is_displaced(counting, self.ids_with(student))
        return counting if is_settled or not own else own[-1]

    def new_policy(self):
        labs = list(self.term.labs)
        due = {lab: time for lab in labs if (time := self.pick([*[PAST] * 4, FUTURE, None]))}
        extensions = {}
        for _ in range(self.pick([0, 1, 2]) if due else 0):
            extension, lab = self.pick(EXTENSIONS), self.pick(due)
            if extension[0] == "days" or due[lab] == PAST:
                is_general = extension[0] == "days" and self.chance(0.5)
                extensions[None if is_general else lab, self.pick(IDS)] = extension
        weighed = labs[: self.pick([0, 2, 3, 3])]
        weights = dict(zip(weighed, self.random.sample([1, 2, 3], len(weighed)), strict=True))
        late = self.pick([0, 10, 10, 15, 25]), self.pick([100, 30]), self.pick([0, 15])
        return Policy(due, extensions, *late, weights, self.pick([0, 1, len(labs) - 2]))

    def configure(self):
        self.lecturer.configure(self.term.policy)
        text = (self.course.root / "course.toml").read_text(encoding="utf-8")
        self.diary.append(f"course.toml {' '.join(text.splitlines())}")

    def change_the_policy(self):
        self.term.policy = self.new_policy()
        self.configure()
        self.changed_outside("course.toml changed")

    # Changed labs, and undo

    def change_a_lab(self, name=None):
        """Any part but the first may go, come or be optional, so the lab is always worth points."""
        marked = [fact.value.part for fact in self.term.of_kind("mark")]
        lab, name = self.lab, name or self.pick([*PARTS, *marked * 2])
        parts = dict(self.term.labs[lab])
        change = self.pick(
            ["reweight", "reweight", *["drop", "drop", "optional"] * (name != "split")]
        )
        if name not in parts:
            change, parts[name] = "add", PARTS[name]
        elif change == "drop":
            del parts[name]
        elif change == "optional":
            parts[name] = replace(parts[name], optional=not parts[name].optional)
        else:
            parts[name] = replace(parts[name], worth=Fraction(self.pick([1, 2, 4, 6])))
        parts = {each: parts[each] for each in PARTS if each in parts}
        self.term.labs = self.term.labs | {lab: parts}
        self.lecturer.build(lab, parts)
        self.changed_outside(f"lab:{change} {lab} {name} {parts.get(name)}")
        if self.chance(0.6):
            self.grade_again()
        if change == "drop" and self.chance(0.4):
            self.change_a_lab(name)

    def undo(self):
        assert self.commands() == self.term.commands(), adjust.undo_list(self.course)
        for _ in range(min(self.pick([1, 1, 2, 3]), self.term.commands() - 1)):
            self.run("undo", lambda: adjust.undo(self.course), [], self.term.undo)

    # Hypothesis leans to the rules that come first by name, so those are the commonest events.
    work = _rule("answers_come_in", *[hand_in] * 5, *[put_in_submitted] * 2, take_an_old_download)
    marks = _rule(
        "answers_get_marks", mark_by_sheet, *[mark_by_adjust] * 2, *[mark_in_formgrader] * 4
    )
    people = _rule("class_changes", make_teams, make_teams, join, join, remove)
    changes = _rule("course_changes", *[change_a_lab] * 3, change_the_policy, grade_again)
    dates = _rule("dates_are_given", give_dates, give_dates, upload_to_canvas, Comparison.read)
    exceptions = _rule(
        "exceptions_are_made", *[excuse_or_give_extra] * 2, *[choose_an_attempt] * 2, waive
    )
    undoing = _rule("steps_are_undone", undo, undo, undo, Comparison.read)
