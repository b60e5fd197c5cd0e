"""How often the feedback finds a bug that nobody listed.

    python benchmarks/clues.py [tuning|held_out] [LAB]... [--verbose]

tests/labs/LAB/bugs/ holds wrong answers, each with its faulty lines, which a language model wrote
from the students' package alone. Its hints.toml has model-labelled verdicts on the hints they get.
Change the clues only with `tuning` in view, so that `held_out` stays a fair measure.
"""

from __future__ import annotations

import argparse
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from treeschool.model.findings import Finding
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox.client import Sandbox

ROOT = Path(__file__).resolve().parents[1]


def read_bugs_file(lab: str, name: str) -> dict[str, Any]:
    """Read one file of a lab's `bugs/` folder. Not every lab has them."""
    path = ROOT / "tests/labs" / lab / "bugs" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def verdict(bug: dict[str, Any], finding: Finding, hints: dict[str, bool]) -> str:
    """Return how well a finding points to the bug. A wrong hint or line outweighs a right one."""
    if finding.passed:
        return "passes"
    judged = []
    if finding.mistake:
        if finding.mistake not in hints:
            return "hint without a label"
        judged.append(("hint", hints[finding.mistake]))
    if finding.lead.text:
        judged.append(("line", finding.lead.text in [line.strip() for line in bug["faulty"]]))
    kind, is_right = min(judged, key=lambda pair: pair[1], default=("", None))
    return f"{'right' if is_right else 'wrong'} {kind}" if kind else "neither"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the clues on unlisted bugs.")
    parser.add_argument("half", choices=["tuning", "held_out"])
    parser.add_argument("labs", nargs="*", metavar="LAB")
    parser.add_argument("--verbose", action="store_true", help="also list the right ones")
    options = parser.parse_args()
    course, sandbox = Course.at(ROOT), Sandbox()
    tally: Counter[str] = Counter()
    for name in map(course.lab_named, options.labs or course.labs()):
        lab = load_lab(course, name, "clues")
        labels = read_bugs_file(name, "hints").get(options.half, {})
        for number, bug in enumerate(read_bugs_file(name, options.half).get("bug", [])):
            code, key = lab.code_with({bug["exercise"]: bug["code"]}), f"{name[:2]}-{number}"
            (finding,) = Judge(lab, sandbox).findings(code, [bug["exercise"]], clues=True)
            found = verdict(bug, finding, labels.get(key, {}))
            index = finding.failed_case
            is_hidden = index is not None and lab.suite(finding.exercise).cases[index].hidden
            tally.update([found, "bugs", *["fail only hidden cases"] * is_hidden])
            if options.verbose or not found.startswith("right"):
                lead = f"{finding.lead.evidence}: {finding.lead.text}" if finding.lead.text else ""
                print(f"{key} {finding.exercise}: {found}{' (hidden)' * is_hidden}. {bug['wrong']}")
                print(
                    f"    faulty: {bug['faulty']}; told: {finding.mistake or ''} {lead}", flush=True
                )
    for found, count in tally.most_common():
        print(f"{found}: {count} ({count / tally['bugs']:.0%})")


if __name__ == "__main__":
    main()
