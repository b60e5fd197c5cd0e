"""The pages' templates. Every value is escaped, but for the two filters that escape their own."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from treeschool.feedback.rendering import as_html, with_code


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("treeschool_grader"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["feedback"] = lambda feedback: Markup(as_html(feedback))
    environment.filters["with_code"] = lambda text: Markup(with_code(text))
    environment.filters["points"] = lambda number: f"{round(number, 4) + 0:g}"
    environment.filters["call"] = lambda values, function: map(function, values)
    environment.filters["script_hash"] = _script_hash
    return environment


def _script_hash(script: str) -> str:
    """Return the name by which a page's security policy allows this script, and no other."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def render(template: str, **values: Any) -> bytes:
    # A file's name may hold bytes that are not text.
    return _environment().get_template(template).render(values).encode("utf-8", "replace")
