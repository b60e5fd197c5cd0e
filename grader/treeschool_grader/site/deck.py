"""Reading the cell of slides in a solution. docs/website.md describes its form."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from markupsafe import Markup

from treeschool_grader.release.released_lab import source_of
from treeschool_grader.site.edition import SiteLab
from treeschool_grader.site.lesson import QUICK_QUESTION, locator
from treeschool_grader.site.markup import text_html
from treeschool_grader.site.moving import moving_html
from treeschool_grader.site.outputs import Output
from treeschool_grader.site.parts import part

_SLIDE = re.compile(r"(?m)^### +(.+)$")
_NOTES = re.compile(r"(?m)^Notes(?: \((\d+) min\))?: *")
_COMMAND = re.compile(r"(?m)^((?:Figure(?: \d+| at \S+)?|Output|Poll|Moving): *.+)$")
_COVER = re.compile(r"(?m)^Cover( \d+| at \S+)?: *(.+)$")
_CHOICE = re.compile(r"(?s)<details><summary>(.+?)</summary>\s*([✓✗]) *(.+?)</details>")
_ROW = re.compile(r"(?s)<(tbody|ol)>.*?</\1>")


class _Missing(Exception):
    """A slide names something that this lab does not have."""


class _Withheld(Exception):
    """A slide would show an answer."""


@dataclass
class Slide:
    heading: str
    minutes: int
    body: list[Markup] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Deck:
    """A lab's slides. `summary` says what its reader builds, and `cover` is a figure of that."""

    summary: str = ""
    cover: Output | None = None
    slides: list[Slide] = field(default_factory=list)


def deck_of(lab: SiteLab, warn: Callable[[str], object]) -> Deck:
    """Read a lab's deck. A slide is left out if what it shows was dropped or is withheld."""
    opening, *rest = _SLIDE.split(lab.slides.strip())
    deck = Deck(_COVER.sub("", opening.partition("\n")[2]).strip())
    for cover in _COVER.finditer(opening):
        try:
            picture = _picture(lab, cover[1] or "", cover[2].strip())
            deck.cover = picture if picture["kind"] == "figure" else None
        except (_Missing, _Withheld):
            deck.cover = None
    for heading, text in zip(rest[::2], rest[1::2], strict=True):
        try:
            deck.slides.append(_slide(lab, heading, text))
        except _Missing as missing:
            warn(f'{lab.name} has no {missing}, so the slide "{heading}" is left out.')
        except _Withheld:
            continue
    return deck


def _slide(lab: SiteLab, heading: str, text: str) -> Slide:
    body, minutes, notes = [*_NOTES.split(text, maxsplit=1), None, ""][:3]
    slide = Slide(heading, int(minutes or 0), notes=[notes or ""])
    for number, piece in enumerate(_COMMAND.split(body or "")):
        if number % 2:
            slide.body.append(_shown(lab, piece, slide))
        elif piece.strip():
            html = _ROW.sub(_step_by_step, text_html(piece, locator(lab, {})))
            slide.body.append(Markup(f'<div class="words">{html}</div>'))
    return slide


def _step_by_step(rows: re.Match[str]) -> str:
    """Make the rows of a table, or the items of a numbered list, appear one at a time."""
    return re.sub(r"<(tr|li)>", r'<\1 class="fragment">', rows[0])


def _shown(lab: SiteLab, command: str, slide: Slide) -> Markup:
    name, _, wanted = (each.strip() for each in command.partition(":"))
    if name == "Moving":
        return moving_html(wanted)
    if name == "Poll":
        return _poll(lab, wanted, slide)
    if name == "Output":
        return part("slide_outputs", outputs=_outputs(lab, wanted, ("text", "html", "markdown")))
    return part("slide_outputs", outputs=[_picture(lab, name.removeprefix("Figure"), wanted)])


def _outputs(lab: SiteLab, code: str, kinds: tuple[str, ...]) -> list[Output]:
    """Return the outputs of these kinds, from the first cell that has this code and any."""
    for cell in lab.cells:
        if cell["id"] in lab.outputs and code.strip("`") in source_of(cell):
            if (outputs := lab.outputs[cell["id"]]) is None:
                raise _Withheld
            if found := [each for each in outputs if each["kind"] in kinds]:
                return found
    raise _Missing(f"cell with `{code.strip('`')}` that shows a {kinds[0]}")


def _picture(lab: SiteLab, which: str, code: str) -> Output:
    """Return a cell's figure or slider. `which` is empty, a number, or `at` a slider's value."""
    pictures, which = _outputs(lab, code, ("figure", "slider")), which.strip()
    if which.startswith("at "):
        frames = {
            k: v
            for p in pictures
            for k, v in zip(p.get("labels", ()), p.get("frames", ()), strict=True)
        }
        pictures, which = [o for o in frames.get(which[3:], ()) if o["kind"] == "figure"], ""
    if not 0 < int(which or 1) <= len(pictures):
        raise _Missing(f"such figure in the cell with `{code}`")
    return pictures[int(which or 1) - 1]


def _poll(lab: SiteLab, number: str, slide: Slide) -> Markup:
    for source in map(source_of, lab.cells):
        if (start := QUICK_QUESTION.match(source)) and start[1] == number:
            question = source[start.end() :].partition("<details>")[0]
            choices = _CHOICE.findall(source)
            slide.notes += [f"**{label}** {sign} {why}" for label, sign, why in choices]
            return part(
                "poll", question=question.replace("Click your choice.", ""), choices=choices
            )
    raise _Missing(f"quick question {number}")
