"""The manual's pages, as the website has them."""

from __future__ import annotations

from collections.abc import Collection

from treeschool_grader.authoring.creation import installed_course
from treeschool_grader.site.markup import Block, blocks_of

# The other pages have answers in their examples, and students have no use for them.
FOR_STUDENTS = {"Help": ["students", "glossary", "data"]}
FOR_EVERYONE = FOR_STUDENTS | {
    "Teaching": (
        "planning instructors website assessing exams grades marking platforms settings "
        "own_course commands systems"
    ).split(),
    "Developing": "authoring problems grading reference architecture measurements".split(),
}


def manual_page(name: str, published: Collection[str]) -> list[Block]:
    """Return a page of docs/. A link to anything that is not `published` becomes plain text."""

    def locate(address: str) -> str | None:
        path, mark, anchor = address.partition("#")
        page = path.removesuffix(".md")
        return f"{page}.html{mark}{anchor}" if page in published else None

    text = (installed_course().root / "docs" / f"{name}.md").read_text(encoding="utf-8")
    return list(blocks_of(text, locate))
