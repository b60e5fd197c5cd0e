"""The figures that move, which a lesson or a slide asks for by name."""

from __future__ import annotations

from markupsafe import Markup


def moving_html(name: str) -> Markup:
    return Markup("")
