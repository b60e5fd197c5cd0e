"""Showing a case as a call, and as code that can be pasted into a cell and run."""

from __future__ import annotations

import inspect
import math
from dataclasses import fields
from typing import Any

import numpy as np

from treeschool.model.cases import Case
from treeschool.model.outcome import named
from treeschool.model.suite import Suite
from treeschool.model.values import brief
from treeschool.tree import Ensemble, Node

_SHORT, _LONG = 30, 1000


def arguments_by_name(suite: Suite, case: Case) -> dict[str, Any]:
    """Return a case's arguments. Any that a probe only passes on get the exercise's names."""
    names = list(suite.parameters)
    if case.probe:
        _, *own = inspect.signature(named(case.probe)).parameters.values()
        own_names = [each.name for each in own if each.kind == each.POSITIONAL_OR_KEYWORD]
        names[: len(own_names)] = own_names
    names += [f"argument_{number + 1}" for number in range(len(names), len(case.args))]
    return dict(zip(names, case.args, strict=False)) | case.kwargs


def call_and_code(suite: Suite, case: Case) -> tuple[str, list[str]]:
    """Return a line that says what was done, and code that does it, unless that line is the code.

    A hidden case is written out whole. A long argument of a public one is fetched by its number.
    """
    lines, words = [], []
    for position, (name, value) in enumerate(arguments_by_name(suite, case).items()):
        is_keyword, text = position >= len(case.args), literal(value)
        if (
            len(text) <= _SHORT
            and not isinstance(value, np.ndarray)
            and (is_keyword or not case.probe)
        ):
            words.append(f"{name}={text}" if is_keyword else text)
            continue
        words.append(f"{name}={name}" if is_keyword else name)
        is_fetched = len(text) > _LONG and not case.hidden
        if is_fetched or isinstance(value, Node | Ensemble):
            lines += [f"# {line}" for line in brief(value, digits=8).split("\n")]
        if is_fetched:
            number = next(n for n, each in enumerate(suite.cases) if each is case)
            text = f"case_argument({suite.name!r}, {number}, {name!r})"
        lines += f"{name} = {text}".replace("\n", "\n" + " " * (len(name) + 3)).split("\n")
    call = f"{suite.name}({', '.join(words)})"
    if needed := [
        n for n in ("Ensemble", "Node", "case_argument") if f"{n}(" in "".join([call, *lines])
    ]:
        lines.insert(0, f"from treeschool import {', '.join(needed)}")
    if not case.probe:
        return call, [*lines, call] if lines else []
    module, _, probe = case.probe.partition(":")
    done = (named(case.probe).__doc__ or f"Call {suite.name}").strip().split("\n")[0].rstrip(".")
    code = f"{probe}({', '.join([suite.name, *words])})"
    return done, [f"from {module} import {probe}", *lines, code]


def literal(value: Any) -> str:
    """Return code that makes this very value. A table gets a line for each row."""
    if isinstance(value, np.ndarray):
        rows = literal(value.tolist()) if value.size else repr(value.shape)
        if value.ndim == 2 and value.size:
            rows = "[" + ",\n          ".join(map(literal, value.tolist())) + "]"
        is_plain = value.size and np.array(value.tolist()).dtype == value.dtype
        dtype = "" if is_plain else f", dtype={str(value.dtype)!r}"
        return f"np.{'array' if value.size else 'empty'}({rows}{dtype})"
    if isinstance(value, Node | Ensemble):
        parts = {item.name: getattr(value, item.name) for item in fields(value)}
        texts = {name: literal(part) for name, part in parts.items()}
        kept = [f"{name}={text}" for name, text in texts.items() if text not in ("None", "[]")]
        return f"{type(value).__name__}({', '.join(kept)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(literal, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return repr(value).replace("inf", "np.inf").replace("nan", "np.nan")
    return repr(value)
