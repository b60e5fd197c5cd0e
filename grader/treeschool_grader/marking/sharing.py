"""Sharing answers among markers, with like answers together, and the record of who has which."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole
from treeschool_grader.marking.answers import Answer


@dataclass
class Shares:
    """The last pages that were made. `answers` has each one's marker and version.

    It is keyed by question, and then by student.
    """

    markers: list[str] = field(default_factory=list)
    answers: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)

    @classmethod
    def read(cls, course: Course, lab: str) -> Shares:
        try:
            return cls(**json.loads(_path(course, lab).read_bytes()))
        except FileNotFoundError:
            return cls()
        except (ValueError, TypeError):
            raise UsageError(f"{_path(course, lab)} is damaged. Delete it.") from None

    def write(self, course: Course, lab: str) -> None:
        write_whole(_path(course, lab), json.dumps(vars(self), indent=1))

    def of(self, answer: Answer) -> dict[str, str]:
        return self.answers.get(answer.question, {}).get(answer.student, {})


def _path(course: Course, lab: str) -> Path:
    return course.private / "marking" / f"{lab}.json"


def share(answers: Sequence[Answer], markers: Sequence[str], before: Shares) -> list[str]:
    """Return a marker for each answer to one question. Each gets a run of neighbours.

    With the same markers as before, nobody's answers move, since they may be half marked.
    """
    is_same_team = set(markers) == set(before.markers)
    owners = [before.of(answer).get("marker", "") if is_same_team else "" for answer in answers]
    # Marked answers are shared apart, so that the work that is left is even.
    for waiting in (True, False):
        group = [n for n, answer in enumerate(answers) if answer.is_waiting == waiting]
        new = [n for n in group if not owners[n]]
        loads = {marker: sum(owners[n] == marker for n in group) for marker in markers}
        takers = []
        for _ in new:
            takers.append(min(markers, key=loads.__getitem__))
            loads[takers[-1]] += 1
        for n, marker in zip(new, sorted(takers, key=markers.index), strict=True):
            owners[n] = marker
    return owners


def alike_together(answers: Sequence[str]) -> list[int]:
    """Return an order in which each answer is followed by the remaining one most like it."""
    if len(answers) < 3:
        return list(range(len(answers)))
    # scikit-learn takes a second to import, and taking marks in does not need it.
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = [each or "?" for each in answers]
    # Numbers and single letters count, since "B, 0.28" may be the heart of an answer.
    words = TfidfVectorizer(token_pattern=r"\d+\.\d+|\w+|\S", ngram_range=(1, 2), sublinear_tf=True)
    vectors = words.fit_transform(texts)
    by_word, is_placed, order = vectors.T.tocsr(), np.zeros(len(texts), dtype=bool), []
    likeness = vectors @ np.asarray(vectors.mean(axis=0)).ravel()
    for _ in texts:
        order.append(int(np.where(is_placed, -1, likeness).argmax()))
        is_placed[order[-1]] = True
        likeness = (vectors[order[-1]] @ by_word).toarray().ravel()
    return order
