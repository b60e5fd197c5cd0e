"""Pairs of submissions that are alike beyond what the class and the lesson share.

A text becomes a set of shingles: runs of tokens, with every variable's name replaced by one sign.
A shingle is evidence only if few students have it, so only those are ever paired up, and the work
grows in step with the class.
"""

from __future__ import annotations

import builtins
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.judge.results import Result

MODEL = "(model answer)"
WORDS = "written"
_CODE_RUN, _WORD_RUN = 10, 4
_FEW = 10
# How many rare shingles a pair must share: in all its code, in near-equal functions, or in words.
_LEAST_OVERALL, _LEAST_SAME, _LEAST_WORDS = 100, 60, 10
_TOKEN = re.compile(
    r"""#.*|"{3}(?s:.*?)(?:"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z)|("[^"\n]*"?|'[^'\n]*'?|\.?\w+|[^\w\s])"""
)
_COMMON_NAMES = frozenset([*keyword.kwlist, "np", "math"])
_BUILTINS = frozenset(dir(builtins))


@dataclass(frozen=True)
class Pair:
    """Two alike submissions. `shares` is, for each alike part, the share that both texts have."""

    students: tuple[str, str]
    shares: dict[str, float]
    strength: int

    @property
    def evidence(self) -> str:
        parts = [
            f"{'the written answer' if part == WORDS else part} ({share:.0%} alike)"
            for part, share in self.shares.items()
        ]
        return ", ".join(parts)


def similar_pairs(lab: CourseLab, texts: Mapping[str, Mapping[str, str]]) -> list[Pair]:
    """Return the pairs to look at, the strongest first. `texts` is by student, then by part."""
    texts = {MODEL: model_texts(lab), **texts}
    names = frozenset([*lab.exercises, *lab.supplied])
    lesson = [
        c.source for c in lab.cells if c.kind == "markdown" and c.grade_id not in lab.questions
    ]
    shingles: dict[str, dict[str, np.ndarray]] = {student: {} for student in texts}
    for part in texts[MODEL]:
        # The lesson's words and formulas, its hints and the given signature are everyone's.
        signature = lab.exercises.get(part, "").partition('"""')[0]
        given = _shingles("\n".join([*lesson, signature]), part, names)
        for student, own in texts.items():
            # As arrays, since a large class's sets would take ten times the memory.
            found = _shingles(own.get(part, ""), part, names) - given
            shingles[student][part] = np.sort(np.fromiter(found, np.int64))
    # Equal submissions count once, or a large ring of copies would make its own work look common.
    rings = defaultdict(list)
    for student, parts in shingles.items():
        rings[tuple(hash(parts[name].tobytes()) for name in lab.exercises)].append(student)
    rare = _rare_shingles_shared(shingles, [ring[0] for ring in rings.values()], lab.exercises)
    for pair, counts in _ring_pairs(shingles, rings.values()):
        rare[pair] |= counts
    pairs = [_judge(pair, counts, shingles) for pair, counts in rare.items()]
    return sorted(filter(None, pairs), key=lambda pair: (-pair.strength, pair.students))


def texts_of(result: Result) -> dict[str, str]:
    """Return what a student wrote: each attempted exercise's code by name, and all their words."""
    code = {each.name: each.code for each in result.exercises if each.status != "not_attempted"}
    return code | {WORDS: "\n\n".join(each.markdown for each in result.written_answers.values())}


def model_texts(lab: CourseLab) -> dict[str, str]:
    written = [question.model_answer for question in lab.questions.values()]
    return {**lab.exercises, WORDS: "\n\n".join(written)}


def _shingles(text: str, part: str, names: frozenset[str]) -> set[int]:
    if part == WORDS:
        # Chinese and Japanese have no spaces, so each of their signs counts as a word.
        tokens, run = re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.casefold()), _WORD_RUN
    else:
        found, run = list(filter(None, _TOKEN.findall(text))), _CODE_RUN
        tokens = [
            "v" if _is_variable(token, following, names) else token.replace("'", '"')
            for token, following in zip(found, [*found[1:], ""], strict=False)
        ]
    runs = zip(*(tokens[start:] for start in range(run)), strict=False)
    return set(map(hash, runs))


def _in_both(a: np.ndarray, b: np.ndarray) -> int:
    return len(set(a.tolist()).intersection(b.tolist()))


@lru_cache(maxsize=4096)
def _is_variable(token: str, following: str, names: frozenset[str]) -> bool:
    is_call = following == "(" and (token in _BUILTINS or token in names)
    return token.isidentifier() and token not in _COMMON_NAMES and not is_call


def _rare_shingles_shared(
    shingles: Mapping[str, Mapping[str, np.ndarray]], distinct: Sequence[str], code: Collection[str]
) -> dict[tuple[str, str], Counter[str]]:
    """Count, for each pair and part, the shingles that they share with hardly anyone else."""
    shared: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    most = min(max(3, len(shingles) // 25), _FEW)
    for part in shingles[MODEL]:
        students = list(distinct if part in code else shingles)
        arrays = [shingles[student][part] for student in students]
        values = np.concatenate(arrays)
        order = np.argsort(values, kind="stable")
        owners = np.repeat(np.arange(len(students)), list(map(len, arrays)))[order].tolist()
        _, starts, counts = np.unique(values[order], return_index=True, return_counts=True)
        few = (counts > 1) & (counts <= most)
        spans = zip(starts[few].tolist(), counts[few].tolist(), strict=True)
        for group, number in Counter(tuple(owners[at : at + n]) for at, n in spans).items():
            for a, b in combinations(group, 2):
                shared[students[a], students[b]][part] += number
        # Anyone can have the model answer, so many copies of it do not make it common.
        for student in list(shingles)[1:]:
            own, model = shingles[student][part], shingles[MODEL][part]
            if (same := _in_both(own, model)) >= 0.9 * max(len(own), len(model), 1):
                shared[MODEL, student][part] = same
    return shared


def _ring_pairs(
    shingles: Mapping[str, Mapping[str, np.ndarray]],
    rings: Iterable[list[str]],
) -> Iterator[tuple[tuple[str, str], Counter[str]]]:
    """Pair each equal submission with the first of its kind. A few of the model's pair up too."""
    for first, *others in rings:
        sizes = Counter(
            {part: len(found) for part, found in shingles[first].items() if part != WORDS}
        )
        yield from (((first, other), sizes) for other in others)
        if first == MODEL and len(others) <= _FEW:
            yield from (((others[0], other), sizes) for other in others[1:])


def _judge(
    students: tuple[str, str], rare: Counter[str], shingles: Mapping[str, Mapping[str, np.ndarray]]
) -> Pair | None:
    """Keep a pair whose code as a whole, one long function or the words are mostly the same."""
    a, b = (shingles[student] for student in students)
    sizes = {part: max(min(len(a[part]), len(b[part])), 1) for part in a}
    code = [part for part in a if part != WORDS]
    in_code = sum(rare[part] for part in code)
    if in_code < _LEAST_SAME and rare[WORDS] < _LEAST_WORDS:
        return None
    shares = {part: _in_both(a[part], b[part]) / sizes[part] for part in a}
    is_copied = in_code >= max(_LEAST_OVERALL, 0.4 * sum(sizes[part] for part in code))
    # The lesson's steps and hints lead towards the model answer, so that takes more.
    least = _LEAST_SAME * (2 if MODEL in students else 1)
    is_copied |= sum(rare[part] for part in code if shares[part] >= 0.9) >= least
    alike = [part for part in code if is_copied and shares[part] >= 0.5]
    alike += [WORDS] if rare[WORDS] >= max(_LEAST_WORDS, 0.4 * sizes[WORDS]) else []
    strength = sum(rare[part] * (3 if part == WORDS else 1) for part in alike)
    pair = students[::-1] if students[0] == MODEL else students
    return Pair(pair, {part: shares[part] for part in alike}, strength) if alike else None
