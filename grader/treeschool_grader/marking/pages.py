"""The marking pages: one for each marker, needing no other file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, Question, load_lab
from treeschool_grader.course.fingerprint import fingerprint
from treeschool_grader.course.rubric import Item, points_for
from treeschool_grader.errors import UsageError
from treeschool_grader.files import digest, write_whole
from treeschool_grader.marking.answers import Answer, Answers, class_answers
from treeschool_grader.marking.sharing import Shares, alike_together, share
from treeschool_grader.reports.prose import answer_html, lesson_html, line_html
from treeschool_grader.reports.templates import render


def write_pages(
    course: Course, name: str, markers: Sequence[str], folder: Path
) -> tuple[list[str], list[str]]:
    """Write each marker's page. Return a line on each, and warnings."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder for the pages.")
    lab, stems = load_lab(course, name, course.secret()), _file_stems(name, markers)
    piles: dict[str, list[Answer]] = {marker: [] for marker in markers}
    with course.lock():
        everyone, before = class_answers(course, lab), Shares.read(course, name)
        warnings, shares = list(_warnings(lab, everyone)), Shares(list(markers))
        rubrics = {q.id: _rubric(q, everyone, warnings) for q in lab.questions.values()}
        wanted = [answer for answer in everyone.values() if not answer.needs_no_marker]
        for question in lab.questions:
            answers = alike_together([each for each in wanted if each.question == question])
            record = shares.answers[question] = {}
            for answer, marker in zip(answers, share(answers, markers, before), strict=True):
                piles[marker].append(answer)
                record[answer.student] = {"marker": marker, "version": answer.version}
        for marker, pile in piles.items():
            page = _page(lab, rubrics, marker, stems[marker], pile)
            write_whole(folder / f"{stems[marker]}.html", page)
        shares.write(course, name)
    lines = [
        f"{folder / stems[marker]}.html: {sum(a.mark.waiting for a in pile)} to mark, "
        f"{sum(not a.mark.waiting for a in pile)} marked already"
        for marker, pile in piles.items()
    ]
    if n_left_out := len(everyone) - len(wanted):
        lines.append(f"Left out, as blank or in a file that could not be read: {n_left_out}")
    return [*lines, f"Then take the marks in: treeschool mark {name} --take FILE..."], warnings


def _file_stems(lab: str, markers: Sequence[str]) -> dict[str, str]:
    """Return the name, without its ending, of each marker's page and sheet."""
    names = [re.sub(r"[^\w-]+", "-", marker).strip("-")[:60] for marker in markers]
    if len({name.casefold() for name in names} - {""}) < len(markers):
        raise UsageError("Give each marker a different name, as in --markers Ann,Ben,Cat.")
    return {marker: f"{lab}-{name}" for marker, name in zip(markers, names, strict=True)}


def _warnings(lab: CourseLab, answers: Answers) -> Iterator[str]:
    tests = fingerprint(lab)
    if stale := {
        a.student for a in answers.values() if not a.is_current or a.result.had_other(tests)
    }:
        yield (
            f"The work or the tests of {len(stale)} of the students have changed since grading. "
            f"Run `treeschool grade {lab.name}`, and make the pages again."
        )


def _rubric(question: Question, answers: Answers, warnings: list[str]) -> list[Item]:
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
    marks = [a.mark for a in answers.values() if a.question == name and not a.mark.waiting]
    given = Counter(item for mark in marks for item in mark.items)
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
    rubrics: Mapping[str, list[Item]],
    marker: str,
    stem: str,
    answers: Sequence[Answer],
) -> bytes:
    setup = {
        # Where the browser keeps the work. Another course, or year, must not find it.
        "store": f"treeschool-{digest(f'marking {lab.secret}')}-{stem}",
        "file": f"{stem}.csv",
        "marker": marker,
        "lab": lab.name,
        "questions": {name: _question(each, rubrics[name]) for name, each in lab.questions.items()},
    }
    rows = map(_answer, answers)
    return render("marking/page.html", title=lab.title, marker=marker, setup=setup, answers=rows)


def _question(question: Question, rubric: Sequence[Item]) -> dict[str, Any]:
    return {
        "text": lesson_html(question.text),
        "model": lesson_html(question.model_answer),
        "points": question.points,
        "rubric": [vars(item) | {"html": line_html(item.text)} for item in rubric],
    }


def _answer(answer: Answer) -> dict[str, Any]:
    mark, given = answer.mark, None
    if not mark.waiting and mark.by_hand is not None:
        given = {
            "points": mark.by_hand,
            "typed": not mark.items or points_for(mark.items, mark.maximum) != mark.by_hand,
            "items": list(map(vars, mark.items)),
        }
    return {
        "student": answer.student,
        "label": answer.label,
        "question": answer.question,
        "version": answer.version,
        "html": answer_html(answer.written.cells),
        "given": given,
        "comment": "" if mark.is_outdated else answer.comment,
        "notes": list(_notes(answer)),
    }


def _notes(answer: Answer) -> Iterator[str]:
    """Say what a marker should know of an answer, without naming its student."""
    mark, result = answer.mark, answer.result
    if mark.is_outdated:
        comment = f", and the comment: {answer.comment}" if answer.comment else "."
        yield f"Rewritten since it was marked. The earlier answer got {mark.points:g}{comment}"
    elif mark.marked_from is not None:
        yield f"It got {mark.points:g} when the question was worth {mark.marked_from:g}."
    elif mark.extra:
        yield f"It also has {mark.extra:g} of extra credit, which stays."
    if result.status == "unreadable":
        yield "The student's latest file could not be read."
    elif not answer.written.cells:
        yield "No answer was found in its place."
    yield from (f"{note}." for note in answer.written.notes)
