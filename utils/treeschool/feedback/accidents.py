"""What a student is told after an accident: an endless loop, a restart, a deleted cell."""

from __future__ import annotations

from treeschool.model.findings import ChangedParameters
from treeschool.model.outcome import Outcome
from treeschool.model.values import clipped
from treeschool.notebook.hosts import IN_PAGE

RUN_ABOVE = "choose Run → Run All Above Selected Cell (in Colab, Runtime → Run before)"
SAVE = "press Ctrl + S (⌘ + S on a Mac)"
UNDELETE = "choose Edit → Undo Cell Operation"
UNWRITTEN = "Write your answer between the markers, in place of `raise NotImplementedError`. " + (
    "Then press Check." if IN_PAGE else "Then run that cell, and this one."
)
_INTERRUPT = (
    "To end a run that takes too long, press Stop."
    if IN_PAGE
    else "To stop a cell that shows [*] for too long, press the ■ button, or choose Kernel → "
    "Interrupt Kernel."
)
_NO_TIMER = f"If you call it yourself, no timer will stop it. {_INTERRUPT}"
_CHANGES = {
    "moved": "Your parameters are in another order than the lab's, so they get the wrong values.",
    "dropped": "Your answer lacks a parameter that the checks and the lesson pass to it.",
    "renamed": "A parameter has a new name, but its old name is still in use.",
    "other": "Your answer's parameters do not fit the way in which it is called.",
}


def never_ends(outcome: Outcome) -> bool:
    """Return whether the same call, with no timer, could hang the kernel or end it."""
    return outcome.kind in ("timeout", "stopped") or _is_endless_recursion(outcome)


def _is_endless_recursion(outcome: Outcome) -> bool:
    return outcome.kind == "error" and outcome.cause == "RecursionError"


def endless_advice(outcome: Outcome, exercise: str) -> str | None:
    """Return what to look for in an answer that never ends, and how to stop it."""
    if _is_endless_recursion(outcome):
        return (
            "The calls never end. The line shown is the call that repeats, and it may well be "
            "right. Look for a missing case that returns at once, or a call that gets the same "
            f"problem again, not a smaller one. {_INTERRUPT}"
        )
    if outcome.kind != "timeout":
        return None
    if not outcome.detail:
        return f"`check({exercise})` shows the line where it is stopped. {_NO_TIMER}"
    return f"Does every pass through a loop bring it nearer to its end? {_NO_TIMER}"


def arguments_only(code: list[str]) -> list[str]:
    """Return the arguments of a call that is not safe to paste, from the code that makes it."""
    lines = [line for line in code[:-1] if not line.startswith("from ")]
    return ["", "with these arguments:", *lines] if lines else []


def parameters_hint(change: ChangedParameters) -> str:
    return (
        f"{_CHANGES[change.how]} In place of `{change.yours}`, "
        f"put back the lab's line, `{change.wanted}`."
    )


def syntax_advice(error: str) -> str:
    """Say what to do about a cell that does not parse. `error` ends in the faulty line."""
    fault, _, line = clipped(error, 300).partition("): ")
    quoted = f"{fault}): `{line}`" if line else fault
    if IN_PAGE:
        return (
            f"Python cannot run this box. Mend this error. {quoted} {magic_advice(error)}".strip()
        )
    return f"Python cannot run its cell. Mend this error, and run that cell again. {quoted}"


def magic_advice(error: str) -> str:
    """Explain a syntax error in a line that only IPython can read. `error` ends in that line."""
    line = error.partition("): ")[2]
    is_magic = line.startswith(("%", "!", "?")) or line.endswith("?")
    return "A line with `%`, `!` or `?` like this one works only in a notebook." if is_magic else ""


def absent_advice(exercise: str) -> str:
    return f"No definition of `{exercise}` was found. If you changed its name, change it back. " + (
        "To get the lab's own text back, press Start again."
        if IN_PAGE
        else f"If you deleted its cell, {UNDELETE}, or take the cell from a new copy of the lab."
    )


def undefined_advice(name: str, line: str | None) -> str:
    """Say what to do about a name that is not defined. `line` is the lab's that defines it."""
    if IN_PAGE:
        return (
            f"`{name}` is not defined here. Check its spelling. If it is a helper of yours, put it "
            "in the box of this answer or an earlier one, since a check never runs scratch code."
        )
    if line:
        return (
            f"`{name}` comes from the cell with the line `{line}`. Run that cell, then this one. "
            "Did Python restart? Then it has forgotten every cell, though the old outputs still "
            f"show. To run them again, click this cell and {RUN_ABOVE}."
        )
    return (
        f"No cell that has run defines `{name}`. Check its spelling. If it is a helper of yours, "
        "its cell was deleted or has not been run. If that cell is further down, move the helper "
        "into the answer's cell, so that the notebook runs from top to bottom."
    )


def late_helper_advice(helper: str, exercise: str) -> str:
    return (
        f"`{exercise}` uses `{helper}`, which is defined below its check, so that check fails "
        f"after a restart. Move `{helper}` into the cell of `{exercise}`."
    )
