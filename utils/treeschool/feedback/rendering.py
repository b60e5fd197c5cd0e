"""Feedback as plain text, and as HTML that reads on a light or a dark page."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from html import escape
from typing import Any

from treeschool.console import printable
from treeschool.feedback.drawing import picture_as_html, picture_as_text
from treeschool.feedback.wording import TO_PASTE, Feedback
from treeschool.notebook.ticks import CHECKED_WITH, installed_versions

_LOOKS = {
    "passed": ("✓", "0, 158, 115"),
    "wrong": ("✗", "213, 94, 0"),
    "crashed": ("✗", "213, 94, 0"),
    "not_attempted": ("○", "128, 128, 128"),
    "held_up": ("…", "0, 114, 178"),
}


def sign_of(state: str) -> str:
    return _LOOKS[state][0]


def headline(feedback: Feedback) -> str:
    passed, total = sum(feedback.checks.values()), len(feedback.checks)
    count = f"{passed} of {total} checks pass"
    words = {
        "passed": "the check passes" if total == 1 else f"all {total} checks pass",
        "wrong": count,
        "crashed": f"crashed, {count}" if total else "cannot run",
        "not_attempted": "not attempted yet",
        "held_up": "held up by an earlier exercise",
    }
    return f"{feedback.name}: {words[feedback.state]}"


def _listed_checks(feedback: Feedback) -> list[tuple[str, list[str]]]:
    """Return each check's line, with the example under the one that it belongs to."""
    if feedback.state == "passed":
        return []
    return [
        (
            f"{'✓' if passed else '✗'} {name}",
            feedback.example if name == feedback.example_of else [],
        )
        for name, passed in feedback.checks.items()
    ]


def as_text(feedback: Feedback) -> str:
    lines = [f"{sign_of(feedback.state)} {headline(feedback)}"]
    for label, example in _listed_checks(feedback):
        lines += [f"  {label}", *(f"      {line}".rstrip() for line in example)]
        if example and feedback.picture:
            drawing = [*picture_as_text(feedback.picture), feedback.picture["caption"]]
            lines += ["", *(f"      {line}" for line in drawing)]
    if feedback.remark:
        lines.append(f"  {feedback.remark}")
    lines += [f"  Deprecated: {warning}" for warning in feedback.deprecations]
    if feedback.hint:
        lines.append(f"  Hint: {feedback.hint}")
    lines += [f"  Clue {number}: {clue}" for number, clue in enumerate(feedback.clues, start=1)]
    return "\n".join(lines)


def as_html(feedback: Feedback) -> str:
    sign, colour = _LOOKS[feedback.state]
    parts = [f"<strong>{sign} {escape(headline(feedback))}</strong>"]
    for label, example in _listed_checks(feedback):
        parts.append(f'<div style="margin: 2px 0 0 1em">{escape(label)}</div>')
        if example:
            parts.append(_example_as_html(example, feedback.picture))
    if feedback.remark:
        parts.append(f'<div style="margin-top: 6px">{with_code(feedback.remark)}</div>')
    for warning in feedback.deprecations:
        warning = f"<strong>Deprecated:</strong> {with_code(warning)}"
        parts.append(f'<div style="margin-top: 6px">{warning}</div>')
    if feedback.hint:
        hint = f"<strong>Hint:</strong> {with_code(feedback.hint)}"
        parts.append(f'<div style="margin-top: 6px">{hint}</div>')
    # Each clue is folded inside the one before, so that a student can try first.
    for number, clue in enumerate(feedback.clues, start=1):
        parts.append(
            f'<details style="margin-top: 6px"><summary>Clue {number} of {len(feedback.clues)}'
            f'</summary><div style="margin-left: 1em">{with_code(clue)}</div>'
        )
    parts.append("</details>" * len(feedback.clues))
    # Translucent colours and the page's own text colour suit either theme.
    style = (
        f"border-left: 4px solid rgb({colour}); background: rgba({colour}, 0.1); "
        "padding: 8px 12px; margin: 4px 0; line-height: 1.45"
    )
    return f'<div class="tex2jax_ignore" style="{style}">{"".join(parts)}</div>'


def _example_as_html(example: list[str], picture: dict[str, Any] | None) -> str:
    """The code to paste gets a block of its own, so that it is easy to select."""
    block = (
        '<pre style="margin: 4px 0 6px 2.2em; padding: 6px 10px; line-height: 1.35; '
        "overflow: auto; max-height: 24em; background: rgba(128, 128, 128, 0.13); "
        'white-space: pre">{}</pre>'
    )
    result, _, code = escape("\n".join(example)).partition(f"\n\n{TO_PASTE}")
    parts = [block.format(result)]
    if picture:
        caption = f'<div style="margin-left: 2.2em">{with_code(picture["caption"])}</div>'
        parts += [picture_as_html(picture), caption]
    return "".join([*parts, block.format(TO_PASTE + code) if code else ""])


def with_code(text: str) -> str:
    """Escape `text` as HTML, and show what is in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def show(exercises: Sequence[Feedback], before: str = "", after: str = "") -> None:
    """Display each exercise's feedback in a notebook, or print them anywhere else."""
    text = "\n".join(part for part in [before, *map(as_text, exercises), after] if part)
    ipython = sys.modules.get("IPython")
    if ipython is None or not hasattr(ipython.get_ipython(), "kernel"):
        print(printable(text))
        return
    above, below = (f"<p>{with_code(words)}</p>" if words else "" for words in (before, after))
    page = above + "".join(map(as_html, exercises)) + below
    # The grader reads the versions. As metadata, they leave the output the same on every machine.
    about = {"text/html": {CHECKED_WITH: installed_versions()}}
    ipython.display.display({"text/plain": text, "text/html": page}, metadata=about, raw=True)
