"""Keeping a `print` that was left in an answer from flooding a lesson's cell."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable, Collection
from contextlib import ExitStack
from types import FrameType
from typing import Any

from treeschool.run.observe import name_of

MOST_WRITES, MOST_CHARACTERS = 60, 2000


def limit_prints(notebook: dict[str, Any], exercises: Collection[str]) -> None:
    """Until this cell ends, show only the start of what answers print. The lesson prints on."""
    ipython = sys.modules.get("IPython")
    if not (shell := ipython and ipython.get_ipython()) or print.__module__ == __name__:
        return
    answers = {id(getattr(notebook.get(name), "__code__", None)): name for name in exercises}
    undo, tell = ExitStack(), sys.stdout.write
    writes = characters = 0

    def printing_answer(frame: FrameType | None) -> str | None:
        while frame:
            name = answers.get(id(frame.f_code)) or name_of(frame.f_code).partition(".")[0]
            if name in exercises:
                return name
            frame = frame.f_back
        return None

    def limit(owner: Any, name: str) -> None:
        real: Callable[..., Any] = getattr(owner, name)

        def limited(*values: Any, **options: Any) -> Any:
            nonlocal writes, characters
            if not (answer := printing_answer(sys._getframe(1))):
                return real(*values, **options)
            if writes < MOST_WRITES:
                characters += len(values[0]) if name == "write" else 0
                writes = MOST_WRITES if characters > MOST_CHARACTERS else writes + 1
                if writes < MOST_WRITES:
                    return real(*values, **options)
                tell(f"\n[{answer} prints much more, which is left out. Remove its print.]\n")
            return 0

        def restore() -> None:
            # IPython may have put back a `write` of its own by then.
            if getattr(owner, name, None) is limited:
                setattr(owner, name, real)

        undo.callback(restore)
        setattr(owner, name, limited)

    for name in {"print", "display"} & vars(builtins).keys():
        limit(builtins, name)
    for stream in (sys.stdout, sys.stderr):
        limit(stream, "write")
        limit(stream, "flush")

    def finish(_: object) -> None:
        shell.events.unregister("post_run_cell", finish)
        undo.close()

    shell.events.register("post_run_cell", finish)
