"""The templates of the website's parts. Every value is escaped, unless a filter made it HTML."""

from __future__ import annotations

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from treeschool_grader.site import markup
from treeschool_grader.site.packages import TEMPLATES


def part(name: str, **values: Any) -> Markup:
    return Markup(_environment().get_template(f"{name}.html").render(values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "markdown": markup.text_html,
        "line": markup.line_html,
        "python": markup.code_html,
        "cleaned": markup.cleaned,
    }
    return environment
