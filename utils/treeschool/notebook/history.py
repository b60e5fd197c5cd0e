"""What the running kernel remembers of the cells that defined an answer."""

from __future__ import annotations

import linecache
import re
from typing import Any

from treeschool.notebook.functions import written_in
from treeschool.notebook.parsing import split, syntax_error
from treeschool.notebook.statements import Statement

# Where there is no IPython to remember them, this name holds the cells that have run.
CELLS_RUN = "__cells__"


def definitions_run(name: str, value: Any, notebook: dict[str, Any]) -> list[Statement]:
    """Return the definitions of `name` in the cell that made a function or a class."""
    functions = written_in(notebook, value)
    file = functions[0].__code__.co_filename if functions else ""
    statements, _ = split("".join(linecache.getlines(file)))
    return [each for each in statements if each.kind == "def" and name in each.binds]


def refused_cell(name: str, notebook: dict[str, Any]) -> tuple[str, int] | None:
    """Return the syntax error and its line, if Python refused the last cell that defines `name`.

    The kernel then still holds the definition from before, if there was one.
    """
    shell = notebook["get_ipython"]() if "get_ipython" in notebook else None
    sources = shell.history_manager.input_hist_raw if shell else notebook.get(CELLS_RUN, [])
    defines = re.compile(
        rf"(?m)^[ \t]*(?:def|class)[ \t]+{re.escape(name)}\b|^{re.escape(name)} *="
    )
    last = next((s for s in reversed(sources) if name in s and defines.search(s)), None)
    return syntax_error(last) if last else None
