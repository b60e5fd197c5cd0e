"""Hits and false alarms of the report's list of alike submissions, and how its time grows.

classes/ holds made-up students whose answers a language model wrote one by one from the students'
package, and copiers who disguise another's work. The thresholds were set on lab 01 alone.
"""

from __future__ import annotations

import random
import time
import tomllib
from math import comb
from pathlib import Path
from typing import Any

from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import Document
from treeschool.notebook.roles import Cell
from treeschool_grader.authoring.creation import installed_course
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.reports.similarity import WORDS, similar_pairs

CLASSES = Path(__file__).resolve().parent / "classes"


def class_of(lab: CourseLab) -> tuple[dict[str, dict[str, str]], list[dict[str, Any]]]:
    """Return each student's texts, and the entries of the copiers."""
    students = tomllib.loads((CLASSES / f"{lab.name}.toml").read_text(encoding="utf-8"))["student"]
    texts = {}
    for student in students:
        code = StudentCode(Document([Cell("code", student["code"])]), lab)
        own = {name: code.own_definitions(name)[1] for name in lab.exercises}
        texts[student["id"]] = {
            name: "\n\n".join(entry.statement.text for entry in entries if not entry.is_lesson)
            for name, entries in own.items()
        } | {WORDS: student["words"]}
    return texts, [student for student in students if "copied_from" in student]


def main() -> None:
    for path in sorted(CLASSES.glob("*.toml")):
        lab = load_lab(installed_course(), path.stem)
        texts, copiers = class_of(lab)
        found = {frozenset(pair.students) for pair in similar_pairs(lab, texts)}
        planted = {
            frozenset([each["id"], each["copied_from"]]): each["disguise"] for each in copiers
        }
        missed = [disguise for pair, disguise in planted.items() if pair not in found]
        innocent = comb(len(texts) + 1, 2) - len(planted)
        print(
            f"{lab.name}: {len(planted) - len(missed)} of {len(planted)} copies found, missed "
            f"{missed}; {len(found - planted.keys())} false alarms in {innocent} other pairs"
        )
    chance, everyone = random.Random(0), list(texts.values())
    for size in (300, 3000):
        large = {
            f"made-up-{number}": {
                part: chance.choice(everyone)[part] + f"\nmine = {chance.random()}"
                for part in texts[copiers[0]["id"]]
            }
            for number in range(size)
        }
        started = time.process_time()
        similar_pairs(lab, large)
        print(f"{size} students of {lab.name}: {time.process_time() - started:.2f} s")


if __name__ == "__main__":
    main()
