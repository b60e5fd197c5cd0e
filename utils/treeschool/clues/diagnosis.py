"""Adding clues to a finding whose points are settled."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from typing import Any

from treeschool.clues.search import Search, search_for
from treeschool.judge.engine import Answers
from treeschool.model.findings import Finding, SearchResult
from treeschool.model.suite import Suite
from treeschool.model.values import clipped
from treeschool.notebook.lab import Lab


def with_clues(lab: Lab, answers: Answers, finding: Finding) -> Finding:
    """Add clues to a failure that no known mistake explains. Only public cases are used."""
    name, suite = finding.exercise, lab.suite(finding.exercise)
    index = finding.failed_case
    if index is None or suite.cases[index].hidden or finding.state == "held_up" or finding.mistake:
        return finding
    if undefined := re.match(r"name '(\w+)' is not defined", finding.outcomes[index].detail):
        if not finding.used_stand_ins and undefined[1] not in finding.lesson_variables:
            finding = replace(finding, undefined=(undefined[1], lab.line_that_binds(undefined[1])))
    if finding.needs_person or (finding.undefined and finding.undefined[1]):
        return finding
    if suite.cases[index].is_asserts:
        return finding
    # An earlier exercise's mistake can be here only if the answer does that work itself.
    called = answers.calls(name)
    inherited = [id for id, m in suite.mistakes.items() if m.made_in and m.made_in not in called]
    if mistake := suite.diagnose(finding.outcomes, inherited):
        finding = replace(finding, mistake=mistake)
    public = replace(suite, cases=[c for c in suite.cases if not (c.hidden or c.is_asserts)])
    pairs = list(enumerate(zip(public.cases, finding.outcomes, strict=False)))
    failing = [n for n, (case, outcome) in pairs if case.complaint(outcome)]
    hanging = [n for n, (_, outcome) in pairs if outcome.kind in ("timeout", "stopped")]
    others = frozenset({*lab.supplied, *lab.exercises} - {name})
    search = partial(search_for, Search(public, failing, hanging, others))
    lead = _verified(answers.inspect(name, finding.program, search), public, answers)
    # Where one edit mends everything, there is no second slip.
    near = lead.mistake or (None if lead.evidence == "edit" else suite.near_miss(finding.outcomes))
    if near and not finding.mistake:
        finding = replace(finding, mistake=near, has_other_slip=True)
    return replace(finding, lead=lead)


def _verified(found: Any, suite: Suite, answers: Answers) -> SearchResult:
    """Keep what can be checked of a search's report, since the student's process made it."""
    match found:
        case [
            str(text),
            int() | None as cell,
            int(line),
            "edit" | "crash" | "coverage" as evidence,
            *rest,
        ]:
            is_own = answers.has_line(cell, text)
            lead = (
                SearchResult(clipped(text, 200), cell, line, evidence) if is_own else SearchResult()
            )
        case [None, None, None, None, *rest]:
            lead = SearchResult()
        case _:
            return SearchResult()
    unused = next((name for name in suite.parameters if name in rest[:1]), None)
    mistake = next((id for id in suite.own_mistakes if id in rest[1:]), None)
    return replace(lead, unused_argument=unused, mistake=mistake)
