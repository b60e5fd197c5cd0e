"""A finding as plain text, and as HTML that reads on a light or a dark page."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from html import escape

from treeschool.checking.findings import Finding

_LOOKS = {
    "passed": ("✓", "0, 158, 115"),
    "wrong": ("✗", "213, 94, 0"),
    "crashed": ("✗", "213, 94, 0"),
    "not_attempted": ("○", "128, 128, 128"),
    "held_up": ("…", "0, 114, 178"),
}


def headline(finding: Finding) -> str:
    passed, total = sum(finding.checks.values()), len(finding.checks)
    count = f"{passed} of {total} checks pass"
    words = {
        "passed": "the check passes" if total == 1 else f"all {total} checks pass",
        "wrong": count,
        "crashed": f"crashed, {count}" if total else "cannot run",
        "not_attempted": "not attempted yet",
        "held_up": "held up by an earlier exercise",
    }
    return f"{finding.name}: {words[finding.state]}"


def _listed_checks(finding: Finding) -> list[tuple[str, list[str]]]:
    """Each check's line, with the example under the one that it belongs to."""
    if finding.state == "passed":
        return []
    return [
        (f"{'✓' if passed else '✗'} {name}", finding.example if name == finding.example_of else [])
        for name, passed in finding.checks.items()
    ]


def as_text(finding: Finding) -> str:
    lines = [f"{_LOOKS[finding.state][0]} {headline(finding)}"]
    for label, example in _listed_checks(finding):
        lines += [f"  {label}", *(f"      {line}".rstrip() for line in example)]
    if finding.remark:
        lines.append(f"  {finding.remark}")
    if finding.hint:
        lines.append(f"  Hint: {finding.hint}")
    return "\n".join(lines)


def as_html(finding: Finding) -> str:
    sign, colour = _LOOKS[finding.state]
    parts = [f"<strong>{sign} {escape(headline(finding))}</strong>"]
    for label, example in _listed_checks(finding):
        parts.append(f'<div style="margin: 2px 0 0 1em">{escape(label)}</div>')
        if example:
            code = escape("\n".join(example))
            parts.append(
                '<pre style="margin: 4px 0 6px 2.2em; padding: 6px 10px; line-height: 1.35; '
                f'background: rgba(128, 128, 128, 0.13); white-space: pre-wrap">{code}</pre>'
            )
    if finding.remark:
        parts.append(f'<div style="margin-top: 6px">{with_code(finding.remark)}</div>')
    if finding.hint:
        hint = f"<strong>Hint:</strong> {with_code(finding.hint)}"
        parts.append(f'<div style="margin-top: 6px">{hint}</div>')
    # Translucent colours and the page's own text colour suit either theme.
    style = (
        f"border-left: 4px solid rgb({colour}); background: rgba({colour}, 0.1); "
        "padding: 8px 12px; margin: 4px 0; line-height: 1.45"
    )
    return f'<div class="tex2jax_ignore" style="{style}">{"".join(parts)}</div>'


def with_code(text: str) -> str:
    """`text` as HTML, with what is in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def show(findings: Sequence[Finding], before: str = "", after: str = "") -> None:
    """Display the findings in a notebook, or print them anywhere else."""
    text = "\n".join(part for part in [before, *map(as_text, findings), after] if part)
    ipython = sys.modules.get("IPython")
    if ipython is None or not hasattr(ipython.get_ipython(), "kernel"):
        print(text)
        return
    above, below = (f"<p>{with_code(words)}</p>" if words else "" for words in (before, after))
    page = above + "".join(map(as_html, findings)) + below
    ipython.display.display({"text/plain": text, "text/html": page}, raw=True)
