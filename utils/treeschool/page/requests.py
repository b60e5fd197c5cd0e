"""What a lab's page asks of Python. Each request and each reply is JSON."""

from __future__ import annotations

import json
import sys
from base64 import b64decode
from collections.abc import Mapping, Sequence
from contextvars import copy_context
from dataclasses import asdict, replace
from functools import cached_property
from io import TextIOBase
from pathlib import Path
from typing import Any

from treeschool.clues.diagnosis import with_clues
from treeschool.feedback.pasting import with_pasting_advice
from treeschool.feedback.rendering import as_html, headline
from treeschool.feedback.wording import describe
from treeschool.judge.engine import examine
from treeschool.judge.kernel_answers import KernelAnswers
from treeschool.notebook.document import Unreadable, parse
from treeschool.notebook.lab import public_lab
from treeschool.notebook.parsing import syntax_error
from treeschool.notebook.roles import Cell
from treeschool.page.cells import ONLY_NUMPY, Notebook, with_values
from treeschool.page.upload import work_in
from treeschool.problems import sheet
from treeschool.problems.variant import CHOICE, Variant
from treeschool.run.observe import Printed

# The lab's name, its cells, and the lesson's data. It lies in the lab's folder.
PAGE_FILE = "page.json"
MOST_PRINTED = 20_000
# By a cell's id, what the reader has written in its box.
Edits = Mapping[str, str]


class Screen(TextIOBase):
    """Passes on the start of what is printed, at once, so that it shows even if the run hangs."""

    def __init__(self) -> None:
        self._room, self._stdout = MOST_PRINTED, sys.stdout

    def write(self, text: str) -> int:
        if self._room > 0:
            shown, self._room = text[: self._room], self._room - len(text)
            self._stdout.write(shown if self._room > 0 else f"{shown}\n[The rest is left out.]\n")
            self._stdout.flush()
        return len(text)


class Page:
    """The lab in the current folder. Its public methods are the requests."""

    def __init__(self) -> None:
        page = json.loads(Path(PAGE_FILE).read_bytes())
        self._lab = public_lab(page["lab"], Path())
        self._cells = [Cell(**cell) for cell in page["cells"]]
        self._values: dict[str, dict[str, str]] = page["values"]

    def reply(self, request: str) -> str:
        name, arguments = json.loads(request)
        # NumPy keeps its settings in the context, so none outlasts the request.
        return json.dumps(copy_context().run(getattr(self, name), **arguments))

    def run(self, edits: Edits, cell: str, scratch: str | None = None) -> dict[str, Any]:
        """Run a box, or the scratch code below it."""
        sources = self._sources(edits, self._place(cell)) + ([] if scratch is None else [scratch])
        return {"error": Notebook(sources, len(sources) - 1).run(Screen())}

    def check(self, edits: Edits, cell: str, exercises: Sequence[str]) -> dict[str, Any]:
        """Run a box, and judge its exercises as `check` does in a notebook."""
        own, lab = self._place(cell), self._lab
        errors: list[str | None] = []
        results = []
        for name in exercises:
            # An instructor's test sees the names as they are when its own cell is reached.
            test = lab.tests.get(name)
            end = max(own, self._place(test.grade_id) - 1) if test else own
            notebook = Notebook(self._sources(edits, end), own)
            errors.append(
                notebook.run(Printed() if errors else Screen(), lab.read_by_asserts(name))
            )
            results.append(self._judged(name, notebook.names, errors[0] or ""))
        # The check itself tells of a syntax error.
        is_refused = syntax_error(self._sources(edits, own)[own])
        is_told = is_refused and any(each["feedback"]["line"] for each in results)
        return {"error": None if is_told else errors[0], "results": results}

    def _judged(self, name: str, names: dict[str, Any], error: str) -> dict[str, Any]:
        lab, answers = self._lab, KernelAnswers(self._lab, names, {})
        finding = with_clues(lab, answers, examine(lab, answers, [name])[name])
        if finding.undefined and finding.undefined[0] in lab.exercises:
            # Its box has a syntax error or another name, which its own check will say.
            finding = replace(finding, state="held_up", held_up_by=[finding.undefined[0]])
        feedback = describe(finding, lab.suite(name))
        feedback = with_pasting_advice(lab, feedback, [*finding.held_up_by, name][0])
        causes = {each.cause for each in finding.outcomes}
        # After an import that failed above the answer, its name is undefined.
        is_lacking = "ModuleNotFoundError" in causes or (finding.undefined and ONLY_NUMPY in error)
        if is_lacking and finding.state != "held_up":
            feedback.remark = ONLY_NUMPY
        return {"feedback": asdict(feedback), "html": as_html(feedback), "said": headline(feedback)}

    def _place(self, id: str) -> int:
        return next(n for n, cell in enumerate(self._cells) if id in (cell.id, cell.grade_id))

    def _sources(self, edits: Edits, last: int) -> list[str]:
        """Return the code of each cell up to and with `last`. A cell of text has none."""
        return [
            with_values(edits.get(cell.id or "", cell.source), self._values.get(cell.id or "", {}))
            if cell.kind == "code"
            else ""
            for cell in self._cells[: last + 1]
        ]

    def read(self, content: str, is_script: bool, boxes: Sequence[str]) -> dict[str, Any]:
        """Return the work in a notebook, whose bytes are in base64, by the id of its box."""
        try:
            document = parse(b64decode(content), script=is_script)
            found = work_in(document, self._lab, self._cells, list(map(self._place, boxes)))
        except Unreadable as error:
            return {"error": str(error)}
        answers, scratch = ({self._cells[at].id: each[at] for at in each} for each in found)
        return {"answers": answers, "scratch": scratch}

    @cached_property
    def _dealer(self) -> sheet.Dealer:
        return sheet.Dealer(sheet.variants_of(self._lab.name))

    def problem(self, kind: str) -> dict[str, Any]:
        """Deal a problem. The page keeps it, so that it can still be marked after a Stop."""
        variant = self._dealer.deal(kind)
        parts = [
            {
                "letter": letter,
                "question": sheet.question_html(letter, part),
                "options": sheet.option_labels(part) if part.form == CHOICE else None,
            }
            for letter, part in variant.lettered()
        ]
        return {
            "kinds": self._dealer.kinds,
            "variant": asdict(variant),
            "statement": sheet.statement_html(variant, level=3),
            "parts": parts,
            "note": sheet.ROUNDING_NOTE,
            "steps": sheet.steps_html(variant),
        }

    def mark(self, variant: dict[str, Any], answers: Sequence[Any], at: int) -> dict[str, Any]:
        verdicts, score = sheet.marks_html(Variant.from_data(variant), answers, at)
        return {"verdicts": verdicts, "score": score}
