"""Practice, apart from any form: dealing problems, and the HTML of a problem and its marks."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from itertools import count
from string import ascii_uppercase
from typing import Any

from treeschool.notebook.lab import PUBLIC, notebook_folders
from treeschool.problems.marking import BLANK, FOLLOWS, RIGHT, UNREAD, WRONG, Mark, mark
from treeschool.problems.markup import block_html, line_html, spans, text_html
from treeschool.problems.stored import file_name, unpacked
from treeschool.problems.variant import CHOICE, Part, Variant, precision

ROUNDING_NOTE = "<p><em>The working keeps more digits than it shows.</em></p>"
_LOOKS = {
    RIGHT: ("✓", "0, 158, 115"),
    FOLLOWS: ("✓", "0, 114, 178"),
    WRONG: ("✗", "213, 94, 0"),
    UNREAD: ("?", "128, 128, 128"),
    BLANK: ("?", "128, 128, 128"),
}


def variants_of(lab: str | int) -> list[Variant]:
    """Read a lab's problems: the course's own, from beside the notebook, or else the toolkit's."""
    folders = [*notebook_folders(), *PUBLIC.glob("*")]
    paths = [path for folder in folders for path in folder.glob(file_name("*"))]
    names = [path.name.removeprefix("practice-").removesuffix(".json.gz") for path in paths]
    wanted = str(lab).strip().lower()
    for name, path in zip(names, paths, strict=True):
        if wanted == name.lower() or wanted.zfill(9) == name.partition("_")[0].zfill(9):
            try:
                variants = unpacked(path.read_bytes())
            except ValueError as error:
                raise LookupError(f"Cannot read {path}: {error}. Get a fresh copy.") from None
            if not variants:
                raise LookupError(f"This course has no practice problems for {name}.")
            return variants
    known = ", ".join(sorted(set(names))) or "none"
    raise LookupError(f"There are no practice problems for {lab!r} here. Labs with some: {known}.")


class Dealer:
    """Deals problems. `kinds` has each kind's title and name, after the choice of all in turn."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        titles = {variant.kind: variant.title for variant in variants}
        self.kinds = [("Each kind in turn", ""), *((title, k) for k, title in titles.items())]
        self._decks = {kind: _dealt([v for v in variants if v.kind == kind]) for kind in titles}
        self._turns = count()

    def deal(self, kind: str) -> Variant:
        return next(self._decks[kind or list(self._decks)[next(self._turns) % len(self._decks)]])


def _dealt(variants: list[Variant]) -> Iterator[Variant]:
    """Yield the variants in a random order, and repeat none until all have been seen."""
    # Not the module's own generator, which the learner may have seeded.
    random.Random().shuffle(variants)
    while True:
        yield from variants


def statement_html(variant: Variant, level: int) -> str:
    """Return a problem's statement, under a heading of this level."""
    heading = (
        f'<div role="alert"><h{level} style="margin: 0.6em 0 0.2em">{line_html(variant.title)} '
        f"(about {variant.minutes} minutes)</h{level}></div>"
    )
    return _prose(heading + "".join(map(block_html, variant.blocks)))


def option_labels(part: Part) -> list[str]:
    # A list's entry is plain text, so an option with a formula is known by its letter.
    return [
        name if "$" in option.text else f"{name}. {''.join(t for _, t in spans(option.text))}"
        for name, option in zip(ascii_uppercase, part.options, strict=False)
    ]


def steps_html(variant: Variant) -> list[str]:
    steps = [(letter, step) for letter, part in variant.lettered() for step in part.steps]
    return [
        _prose(text_html(f"**Step {n} of {len(steps)}, for ({letter}).**\n\n{text}"))
        for n, (letter, text) in enumerate(steps, start=1)
    ]


def marks_html(variant: Variant, answers: Sequence[Any], at: int) -> tuple[list[str], str]:
    """Return each part's verdict, and the score. Of the blank parts, only `at` gets a verdict."""
    marks = mark(variant, answers)
    verdicts = [
        _verdict(letter, marks[n]) if n == at or marks[n].status != BLANK else ""
        for n, (letter, _) in enumerate(variant.lettered())
    ]
    parts = zip(variant.parts, marks, strict=True)
    earned = sum(part.points for part, each in parts if each.earns_points)
    return verdicts, f"<strong>{earned} of {variant.points} points</strong>"


def _prose(html: str) -> str:
    html = html.replace("<p>", '<p style="margin: 0.4em 0">')
    return f'<div style="line-height: 1.5; overflow-x: auto; padding: 2px 0">{html}</div>'


def question_html(letter: str, part: Part) -> str:
    if part.form != CHOICE:
        return _prose(text_html(f"**({letter})** {part.prompt} *Answer {precision(part)}.*"))
    options = "".join(f"<li>{line_html(option.text)}</li>" for option in part.options)
    prompt = text_html(f"**({letter})** {part.prompt}")
    return _prose(f'{prompt}<ol type="A" style="margin: 0">{options}</ol>')


def _verdict(letter: str, verdict: Mark) -> str:
    sign, colour = _LOOKS[verdict.status]
    style = (
        f"border-left: 4px solid rgb({colour}); background: rgba({colour}, 0.1); padding: 4px 8px"
    )
    message = line_html(verdict.message or "Give an answer first.")
    words = f'<span aria-hidden="true">{sign}</span> ({letter}) {message}'
    return _prose(f'<div role="alert" style="{style}">{words}</div>')
