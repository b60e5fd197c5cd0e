"""The marking pages: one for each marker, needing no other file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from treeschool_grader.books import Books, Outcome, open_books
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, Question
from treeschool_grader.course.fingerprint import fingerprint
from treeschool_grader.course.rubric import RubricItem, points_for
from treeschool_grader.errors import UsageError
from treeschool_grader.files import digest, write_whole
from treeschool_grader.grades.lab_grades import LabGrades
from treeschool_grader.judge.answer_cells import WrittenAnswer
from treeschool_grader.marking.answers import Answer, Answers, class_answers
from treeschool_grader.marking.sharing import Shares, alike_together, share
from treeschool_grader.reports.prose import answer_html, lesson_html, line_html
from treeschool_grader.reports.templates import render


def write_pages(course: Course, name: str, markers: Sequence[str], folder: Path) -> Outcome:
    """Write each marker's page."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder for the pages.")
    stems = _file_stems(name, markers)
    piles: dict[str, list[Answer]] = {marker: [] for marker in markers}
    with open_books(course, name) as books:
        lab, grades = books.lab(name), books.lab_grades(name)
        everyone = class_answers(grades)
        before, shares = Shares.read(course, name), Shares(list(markers))
        warnings = [*books.warnings, *_warnings(lab, grades)]
        rubrics = {q.id: _rubric(q, everyone, warnings) for q in lab.questions.values()}
        wanted = [answer for answer in everyone.values() if answer.needs_a_marker]
        for question in lab.questions:
            answers = [each for each in wanted if each.question == question]
            order = alike_together([_written(books, each).markdown for each in answers])
            answers, record = [answers[n] for n in order], shares.answers.setdefault(question, {})
            for answer, marker in zip(answers, share(answers, markers, before), strict=True):
                piles[marker].append(answer)
                record[answer.student] = {"marker": marker, "version": answer.version}
        for marker, pile in piles.items():
            rows = (_answer(books, answer) for answer in pile)
            write_whole(
                folder / f"{stems[marker]}.html", _page(lab, rubrics, marker, stems[marker], rows)
            )
        shares.write(course, name)
    lines = [
        f"{folder / stems[marker]}.html: {sum(a.is_waiting for a in pile)} to mark, "
        f"{sum(not a.is_waiting for a in pile)} marked already"
        for marker, pile in piles.items()
    ]
    if n_left_out := len(everyone) - len(wanted):
        lines.append(f"Left out, as blank, unreadable, waived or excused: {n_left_out}")
    return Outcome(
        [*lines, f"Then take the marks in: treeschool mark {name} --take FILE..."], warnings
    )


def _written(books: Books, answer: Answer) -> WrittenAnswer:
    return books.store.result(answer.attempt.lab, answer.attempt.id).answer_to(answer.question)


def _file_stems(lab: str, markers: Sequence[str]) -> dict[str, str]:
    """Return the name, without its ending, of each marker's page and sheet."""
    names = [re.sub(r"[^\w-]+", "-", marker).strip("-")[:60] for marker in markers]
    if len({name.casefold() for name in names} - {""}) < len(markers):
        raise UsageError("Give each marker a different name, as in --markers Ann,Ben,Cat.")
    return {marker: f"{lab}-{name}" for marker, name in zip(markers, names, strict=True)}


def _warnings(lab: CourseLab, grades: LabGrades) -> Iterator[str]:
    tests, work = fingerprint(lab), grades.work
    if stale := [s for s, g in work.items() if not g.verdict or g.verdict.stamp["tests"] != tests]:
        yield (
            f"The work or the tests of {len(stale)} of the students have changed since grading. "
            f"Run `treeschool grade {lab.name}`, and make the pages again."
        )


def _rubric(question: Question, answers: Answers, warnings: list[str]) -> list[RubricItem]:
    """Return the question's items, at the points that they have in most marks given so far.

    Markers may have agreed on other points, and a new page must not undo that.
    """
    items, name = question.rubric(), question.id
    most = round(sum(max(item.points, 0) for item in items), 4)
    if not items:
        warnings.append(
            f"The question {name!r} has no rubric, so markers type points or add their own items. "
            "To give it one, end the model answer's cell with `### Rubric`, and lines such as "
            "`- 0.5: Gives both gains.`"
        )
    elif most != question.points:
        warnings.append(f"The rubric of {name!r} adds up to {most:g}, not {question.points:g}.")
    marks = [a.graded.mark for a in answers.values() if a.question == name and not a.is_waiting]
    given = Counter(item for mark in filter(None, marks) for item in mark.items)
    used = {item.text: item for item, _ in reversed(given.most_common())}
    warnings += [
        f"The item {item.text!r} is worth {used[item.text].points:g} in the marks so far, and "
        f"{item.points:g} in the rubric. The pages follow the marks: Edit lists changes them."
        for item in items
        if used.get(item.text, item) != item
    ]
    return [used.get(item.text, item) for item in items]


def _page(
    lab: CourseLab,
    rubrics: Mapping[str, list[RubricItem]],
    marker: str,
    stem: str,
    rows: Iterable[dict[str, Any]],
) -> bytes:
    setup = {
        # Where the browser keeps the work. Another course, or year, must not find it.
        "store": f"treeschool-{digest(f'marking {lab.secret}')}-{stem}",
        "file": f"{stem}.csv",
        "marker": marker,
        "lab": lab.name,
        "questions": {name: _question(each, rubrics[name]) for name, each in lab.questions.items()},
    }
    return render("marking/page.html", title=lab.title, marker=marker, setup=setup, answers=rows)


def _question(question: Question, rubric: Sequence[RubricItem]) -> dict[str, Any]:
    return {
        "text": lesson_html(question.text),
        "model": lesson_html(question.model_answer),
        "points": question.points,
        "rubric": [item._asdict() | {"html": line_html(item.text)} for item in rubric],
    }


def _answer(books: Books, answer: Answer) -> dict[str, Any]:
    graded, written, given = answer.graded, _written(books, answer), None
    if (mark := graded.mark) and not answer.is_waiting and mark.points is not None:
        is_by_rubric = points_for(mark.items, graded.part.points) == mark.points
        given = {
            "points": mark.points,
            "typed": not (mark.items and is_by_rubric),
            "items": [item._asdict() for item in mark.items],
            "missed": [item._asdict() for item in mark.missed],
        }
    return {
        "student": answer.student,
        "label": books.term.people.label(answer.student),
        "question": answer.question,
        "version": answer.version,
        "html": answer_html(written.cells),
        "given": given,
        "comment": "" if graded.is_outdated else graded.comment,
        "notes": list(_notes(answer, written)),
    }


def _notes(answer: Answer, written: WrittenAnswer) -> Iterator[str]:
    """Say what a marker should know of an answer, without naming its student."""
    graded, mark = answer.graded, answer.graded.mark
    if graded.is_outdated:
        comment = f", and the comment: {graded.comment}" if graded.comment else "."
        yield f"Rewritten since it was marked. The earlier answer got {graded.points:g}{comment}"
    elif mark and answer.is_reweighted:
        yield f"It got {mark.points or 0:g} when the question was worth {mark.out_of or 0:g}."
    elif graded.extra:
        yield f"It also has {graded.extra:g} of extra credit, which stays."
    if not answer.version:
        yield "The student's file could not be read."
    elif not written.cells:
        yield "No answer was found in its place."
    yield from (f"{note}." for note in written.notes)
