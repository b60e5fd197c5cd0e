"""A plain, slow model of the rules in docs/grades.md. It imports nothing of the product.

A term is a list of steps, and a step is a list of facts. To undo is to delete a step. Every
question is answered by looking through all the facts again. Points are fractions, and a time is
in hours from now, so it is past if it is negative.
"""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import ceil

REAL, UNTOUCHED, UNREADABLE = 2, 1, 0
FINAL = "final"


@dataclass(frozen=True)
class Part:
    worth: Fraction
    is_question: bool = False
    optional: bool = False


@dataclass(frozen=True, eq=False)
class Attempt:
    """A file. `answers` is None if it is unreadable.

    An exercise's answer begins with the share of its tests that pass, and may say "person".
    An empty answer is not attempted, or blank. `late` is Canvas's word.
    """

    lab: str
    id: str
    answers: dict | None
    time: Fraction | None = None
    upload: int | None = None
    late: bool | None = None

    def answer(self, part):
        return self if self.answers is None else "".join(self.answers.get(part, "").split())


@dataclass(frozen=True)
class Mark:
    """What a person left on an answer, when it was `worth` so much."""

    attempt: Attempt
    part: str
    worth: Fraction
    points: Fraction | None
    extra: Fraction = Fraction(0)
    is_resolved: bool = False

    @property
    def has_points(self):
        return self.points is not None or bool(self.extra)


@dataclass(frozen=True)
class Fact:
    """`kind` is one of these, with this `about` and `value`:

    attempt  the attempt                  roster     id
    time     the attempt, its time        removed    id, True or False
    row      (number, time), the attempt that a row of a list has dated
    chosen   the attempt, True or False   join       (kept, other), True or False
    mark     None, a Mark                 teams      lab, lists of ids
    extra    (lab, id), points or None    waived     (lab, part), True or False
    excused  (lab, id), True or None
    extended (lab, id), ("days", n) or ("until", time)
    """

    kind: str
    about: object
    value: object = True


@dataclass
class Policy:
    """course.toml. An extension's key is (lab or None, id)."""

    due: dict = field(default_factory=dict)
    extensions: dict = field(default_factory=dict)
    percent_per_day: int = 0
    max_percent: int = 100
    grace_minutes: int = 0
    weights: dict = field(default_factory=dict)
    drop_lowest: int = 0


@dataclass(frozen=True)
class Grade:
    status: str
    points: Fraction | None = None
    maximum: Fraction | None = None
    penalty: Fraction = Fraction(0)
    reasons: frozenset = frozenset()
    has_extra: bool = False


def rounded(number):
    """Round a float to two decimals. Which way an exact half goes depends on how it was made."""
    return Fraction(f"{number:.2f}")


def _tests(parts):
    """These labs are the course's own, so each exercise is one of its own tests."""
    return {name: part.worth for name, part in parts.items() if not part.is_question}


class Term:
    def __init__(self, labs, policy):
        self.labs, self.policy = labs, policy
        self.steps = []  # Pairs: whether `undo` can take the step back, and its facts.
        self.facts, self._ids = [], {}
        self.graded_with = {}  # By attempt: the lab's parts when it was last graded.

    # What happens

    def command(self, facts):
        if facts:
            self._keep([*self.steps, (True, facts)])

    def outside(self, facts):
        """Record what was done in formgrader or in submitted/."""
        self._keep([*self.steps, (False, facts)])

    def undo(self):
        last = max(n for n, (is_command, _) in enumerate(self.steps) if is_command)
        self._keep(self.steps[:last] + self.steps[last + 1 :])

    def commands(self):
        return sum(is_command for is_command, _ in self.steps)

    def judge(self, attempts):
        self.graded_with = self.graded_with | {each: self.labs[each.lab] for each in attempts}

    def _keep(self, steps):
        self.steps, self.facts = steps, [fact for _, facts in steps for fact in facts]
        self._ids = self._ids_by_student()

    def of_kind(self, kind):
        return [fact for fact in self.facts if fact.kind == kind]

    def latest(self, kind, *abouts, otherwise=None):
        values = [fact.value for fact in self.facts if fact.kind == kind and fact.about in abouts]
        return values[-1] if values else otherwise

    # People

    def joins(self):
        """Return the joins that hold, the earliest first."""
        held = []
        for fact in self.of_kind("join"):
            held = [each for each in held if each.about != fact.about] + [fact] * fact.value
        return held

    def _ids_by_student(self):
        known = [fact.about for fact in self.of_kind("roster")]
        known += [fact.about.id for fact in self.of_kind("attempt")]
        students = {id: [id] for id in known}
        for fact in self.joins():
            kept, other = (next(s for s in students if id in students[s]) for id in fact.about)
            if kept != other:
                students[kept] += students.pop(other)
        return students

    def students(self):
        """Return each student's kept id, the removed ones too."""
        return sorted(self._ids)

    def ids(self, *students):
        return [id for student in students for id in self._ids[student]]

    def student(self, id):
        return next((s for s, ids in self._ids.items() if id in ids), None)

    def is_removed(self, student):
        return self.latest("removed", student, otherwise=False)

    def present(self):
        return [student for student in self.students() if not self.is_removed(student)]

    def teams(self, lab):
        """Return the lab's teams, in which one who works alone is a team of one."""
        listed = self.latest("teams", lab, otherwise=[])
        teams = [list(dict.fromkeys(map(self.student, ids))) for ids in listed]
        return teams + [[s] for s in self.students() if not any(s in team for team in teams)]

    def team(self, lab, student):
        return next(team for team in self.teams(lab) if student in team)

    # Which attempt counts

    def time(self, attempt):
        return self.latest("time", attempt, otherwise=attempt.time)

    def _is_known_earlier(self, one, other):
        times = self.time(one), self.time(other)
        if None not in times:
            return times[0] < times[1]
        return None not in (one.upload, other.upload) and one.upload < other.upload

    def attempts(self, lab, ids):
        """Return these ids' attempts, the earliest first."""
        ordered = []
        for new in (fact.about for fact in self.of_kind("attempt")):
            if new.lab == lab and new.id in ids:
                later = [n for n, old in enumerate(ordered) if self._is_known_earlier(new, old)]
                ordered.insert(min(later, default=len(ordered)), new)
        return ordered

    def kind(self, attempt):
        """Until a file has been graded, it may be real work."""
        if attempt not in self.graded_with:
            return REAL
        if attempt.answers is None:
            return UNREADABLE
        parts = self.graded_with[attempt]
        return REAL if any(attempt.answer(part) for part in parts) else UNTOUCHED

    def chosen(self, lab, ids):
        choice, attempts = None, self.attempts(lab, ids)
        for fact in self.facts:
            if fact.kind in ("attempt", "chosen") and fact.about in attempts:
                choice = fact.about if fact.kind == "chosen" and fact.value else None
        return choice

    def counting_of_id(self, lab, id):
        attempts = self.attempts(lab, [id])
        real = [attempt for attempt in attempts if self.kind(attempt) == REAL]
        return (real or attempts or [None])[-1]

    def counting_of_student(self, lab, student):
        ids = self.ids(student)
        join = next((fact for fact in self.joins()[::-1] if fact.about[0] in ids), None)
        since = max((n for n, fact in enumerate(self.facts) if fact is join), default=0)

        def rank(attempt):
            came = self.facts.index(Fact("attempt", attempt))
            return self.kind(attempt), came if came > since else 0

        return max(filter(None, (self.counting_of_id(lab, i) for i in ids)), key=rank, default=None)

    def counting(self, lab, team):
        def rank(attempt):
            return self.kind(attempt), self.time(attempt) is not None, self.time(attempt) or 0

        own = filter(None, (self.counting_of_student(lab, student) for student in team))
        return self.chosen(lab, self.ids(*team)) or max(own, key=rank, default=None)

    def is_displaced(self, attempt, ids):
        is_latest = attempt is self.attempts(attempt.lab, [attempt.id])[-1]
        return not is_latest and not self.chosen(attempt.lab, ids)

    # Points

    def mark(self, attempt, part, ids):
        """Return the mark that an answer gets, if any, and whether it was given to another."""
        marks = [
            mark
            for mark in (fact.value for fact in self.of_kind("mark"))
            if mark.attempt.lab == attempt.lab and mark.attempt.id in ids and mark.part == part
        ]

        def answer(attempt):
            is_missing = part not in (attempt.answers or {})
            return attempt.answer(part), is_missing and not self.labs[attempt.lab][part].is_question

        if same := [mark for mark in marks if answer(mark.attempt) == answer(attempt)]:
            return same[-1], False
        attempts = self.attempts(attempt.lab, ids)
        old = [mark for mark in marks if mark.attempt in attempts[: attempts.index(attempt)]]
        return (old[-1], True) if old and old[-1].has_points else (None, False)

    def _part(self, attempt, name, ids):
        """Return a part's points, its extra credit, and the reasons for which it waits."""
        part, reasons = self.labs[attempt.lab][name], set()
        then = self.graded_with[attempt]
        mark, is_old = self.mark(attempt, name, ids)
        extra = mark.extra if mark else 0
        if is_old:
            reasons.add("rewritten")
        if mark and mark.has_points and mark.worth != part.worth:
            reasons.add("reweighted")
        if mark and mark.points is not None:
            return min(mark.points, part.worth), extra, reasons
        if attempt.answers is None:
            return 0, extra, reasons | {"unreadable"}
        if self.latest("waived", (attempt.lab, name)):
            return part.worth, extra, reasons
        if name not in then:
            return 0, extra, reasons | {"lab changed"}
        answer, is_resolved = attempt.answers.get(name), mark and mark.is_resolved
        if part.is_question:
            return 0, extra, reasons | ({"unmarked"} if answer != "" else set())
        if answer and "person" in answer and not is_resolved:
            reasons.add("needs a person")
        if answer is None and not is_resolved:
            reasons.add("older notebook")
        share = Fraction(answer.split()[0]) if answer else 0
        return min(share * then[name].worth, part.worth), extra, reasons

    # Lateness

    def deadline(self, lab, ids):
        if (due := self.policy.due.get(lab)) is None:
            return None
        given, deadlines = self.policy.extensions, [due]
        for id in ids:
            own = given.get((lab, id), given.get((None, id)))
            for how, amount in filter(None, [own, self.latest("extended", (lab, id))]):
                deadlines.append(due + 24 * amount if how == "days" else amount)
        return max(deadlines)

    def percent_off(self, attempt, ids):
        """Return what lateness costs, or None if that is not known."""
        deadline, time, policy = self.deadline(attempt.lab, ids), self.time(attempt), self.policy
        if deadline is None or not policy.percent_per_day or not policy.max_percent:
            return 0
        if time is None:
            return 0 if attempt.late is False or deadline > 0 else None
        if time - deadline <= Fraction(policy.grace_minutes, 60):
            return 0
        return min(ceil((time - deadline) / 24) * policy.percent_per_day, policy.max_percent)

    # Grades

    def grade(self, lab, student):
        own = [(lab, id) for id in self.ids(student)]
        if self.latest("excused", *own):
            return Grade("excused")
        parts = {name: part for name, part in self.labs[lab].items() if not part.optional}
        maximum, bonus = sum(part.worth for part in parts.values()), self.latest("extra", *own)
        team = self.team(lab, student)
        attempt, ids = self.counting(lab, team), self.ids(*team)
        if attempt is None and bonus is None:
            return Grade("no submission")
        if attempt is None:
            return Grade("graded", max(bonus, 0), maximum, has_extra=True)
        if attempt not in self.graded_with:
            return Grade("not graded")

        found = [self._part(attempt, name, ids) for name in parts]
        extras = [bonus or 0, *(extra for _, extra, _ in found)]
        points = max(sum(points for points, _, _ in found) + sum(extras), 0)
        reasons = set().union(*(reasons for _, _, reasons in found))
        if _tests(self.labs[lab]) != _tests(self.graded_with[attempt]):
            reasons.add("lab changed")
        if self.chosen(lab, ids):
            reasons.discard("unreadable")
        if self.is_displaced(attempt, ids):
            reasons.add("displaced")
        marks = [self.mark(attempt, name, ids)[0] for name in parts]
        if "unreadable" in reasons and not any(mark and mark.has_points for mark in marks):
            return Grade("unreadable")

        percent = self.percent_off(attempt, ids)
        if percent is None and (points or reasons):
            reasons.add("unknown lateness")
        penalty = rounded((percent or 0) / 100 * float(points))
        status = "waiting" if reasons else "graded"
        return Grade(status, points - penalty, maximum, penalty, frozenset(reasons), any(extras))

    def has_work(self, lab):
        teams = [team for team in self.teams(lab) if not all(map(self.is_removed, team))]
        return any(self.attempts(lab, self.ids(*team)) for team in teams)

    def final(self, student, grades):
        """Work out the final grade from the student's grades in the labs that have work."""
        counted, reasons = [], set()
        for lab, grade in grades.items():
            weight = self.policy.weights.get(lab, 0) if self.policy.weights else 1
            if not weight or grade.status == "excused":
                continue
            if grade.status in ("unreadable", "not graded"):
                return Grade("waiting", reasons=frozenset({"a lab with no number"}))
            if grade.status == "waiting":
                reasons.add("a lab that waits")
            if grade.status != "no submission":
                percent = 100 * Fraction(grade.points) / grade.maximum
                counted.append(
                    (percent, weight, lab, 100 * float(grade.points) / float(grade.maximum))
                )
            elif (deadline := self.deadline(lab, self.ids(*self.team(lab, student)))) is None:
                reasons.add("no due date")
            elif deadline < 0:
                counted.append((Fraction(0), weight, lab, 0.0))
        counted.sort(key=lambda each: (each[0], -each[1]))
        kept = counted[self.policy.drop_lowest :] or counted[-1:]
        status = "waiting" if reasons else "graded" if kept else "none"
        final = Grade(status, reasons=frozenset(reasons))
        if not kept:
            return final
        kept.sort(key=lambda each: each[2])
        mean = sum(weight * percent for _, weight, _, percent in kept) / sum(
            each[1] for each in kept
        )
        return replace(final, points=rounded(mean))

    def grades(self):
        """Return every grade, by (lab or FINAL, student)."""
        grades, begun = {}, [lab for lab in self.labs if self.has_work(lab)]
        for student in self.present():
            grades |= {(lab, student): self.grade(lab, student) for lab in self.labs}
            grades[FINAL, student] = self.final(student, {b: grades[b, student] for b in begun})
        return grades
