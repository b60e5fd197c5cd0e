"""Binding pages into a book with Sphinx, which adds the navigation, the search and the theme."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.parsers import Parser
from sphinx.util.docutils import docutils_namespace

from treeschool_grader.authoring.transaction import files_under
from treeschool_grader.files import write_whole
from treeschool_grader.site.markup import Block, Heading
from treeschool_grader.site.packages import TEMPLATES

FRONT = "index"
_UNUSED = re.compile(r"^\.buildinfo|^objects\.inv$|\.map$")
# The theme has no setting or template block for these.
_FOR_SCREEN_READERS = {
    b'<p class="caption" role="heading">': b'<p class="caption">',
    b'<aside class="sidebar-drawer': b'<aside aria-label="The whole site" class="sidebar-drawer',
    b'<aside class="toc-drawer': b'<aside aria-label="On this page" class="toc-drawer',
}
# The style sheets' colours, in the light theme and in the dark one.
_COLOURS = {
    "link": ("#00609a", "#7cc4f2"),
    "passed": ("#00694c", "#5fd6ae"),
    "edge": ("#767676", "#8f8f8f"),
    "keyword": ("#6730c5", "#dcc6e0"),
    "string": ("#006b3c", "#abe338"),
    "number": ("#9a4500", "#ffc46b"),
    "comment": ("#515151", "#c4c4b4"),
    "name": ("#005b82", "#6fe0e0"),
}
_FUROS_VARIABLES = {
    "color-brand-primary": "var(--link)",
    "color-brand-content": "var(--link)",
    "color-brand-visited": "var(--link)",
    "color-foreground-muted": "var(--color-foreground-secondary)",
    "code-font-size": "0.82rem",
}
_SETTINGS = {
    "project": "Treeschool",
    "html_title": "Treeschool",
    "html_theme": "furo",
    "html_theme_options": {
        "top_of_page_buttons": [],
        "light_css_variables": _FUROS_VARIABLES | {n: light for n, (light, _) in _COLOURS.items()},
        "dark_css_variables": _FUROS_VARIABLES | {n: dark for n, (_, dark) in _COLOURS.items()},
    },
    "html_css_files": ["book.css"],
    "html_js_files": ["book.js"],
    "html_favicon": str(TEMPLATES / "icon.svg"),
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_show_sphinx": False,
    "html_use_index": False,
    "language": "en",
    "pygments_style": "a11y-high-contrast-light",
    "pygments_dark_style": "a11y-high-contrast-dark",
    "smartquotes": False,
    "source_suffix": {".page": "page"},
    "templates_path": [str(TEMPLATES / "theme")],
}


def bound(
    pages: Mapping[str, Sequence[Block]],
    contents: Mapping[str, Sequence[str]],
    static: Mapping[str, bytes],
) -> dict[str, bytes]:
    """Return the book's files. `contents` lists the pages, by name, under each heading."""

    class PageParser(Parser):
        supported = ("page",)

        def parse(self, name: str, document: nodes.document) -> None:
            _fill(document, pages[name.strip()])
            if name.strip() == FRONT:
                document[0] += [_contents(*each) for each in contents.items() if each[1]]

    with TemporaryDirectory() as scratch, docutils_namespace():
        source, out = Path(scratch, "source"), Path(scratch, "out")
        for name in pages:
            write_whole(source / f"{name}.page", name)
        for name, content in static.items():
            write_whole(source / "static" / name, content)
        # Without a folder of its own, Sphinx would not know where `static` is.
        settings = _SETTINGS | {"html_static_path": ["static"], "exclude_patterns": ["static"]}
        write_whole(source / "conf.py", "".join(f"{k} = {v!r}\n" for k, v in settings.items()))
        quiet = io.StringIO()
        app = Sphinx(
            source, source, out, Path(scratch, "trees"), "html", status=quiet, warning=quiet
        )
        app.add_source_parser(PageParser)
        app.build()
        files = {n: (out / n).read_bytes() for n in files_under(out) if not _UNUSED.search(n)}
    for name in [name for name in files if name.endswith(".html")]:
        for theirs, ours in _FOR_SCREEN_READERS.items():
            files[name] = files[name].replace(theirs, ours)
    return files


def _fill(document: nodes.document, blocks: Sequence[Block]) -> None:
    """Nest the blocks in sections, whose ids are those that GitHub gives to headings."""
    open_sections: list[tuple[int, nodes.Element]] = [(0, document)]
    ids: list[str] = []
    for block in blocks:
        if not isinstance(block, Heading):
            classes = [] if block.is_searched else ["no-search"]
            raw = nodes.raw("", block.text, format="html")
            open_sections[-1][1].append(
                nodes.container("", raw, classes=classes) if classes else raw
            )
            continue
        while open_sections[-1][0] >= block.level:
            open_sections.pop()
        slug = re.sub(r"[^\w -]", "", block.text.lower()).replace(" ", "-") or "section"
        id = f"{slug}-{ids.count(slug)}" if slug in ids else slug
        ids.append(slug)
        section = nodes.section("", nodes.title("", block.text), ids=[id])
        open_sections[-1][1].append(section)
        open_sections.append((block.level, section))


def _contents(caption: str, names: Sequence[str]) -> nodes.Element:
    options: dict[str, Any] = {"maxdepth": 1, "numbered": 0, "glob": False, "includehidden": False}
    tree = addnodes.toctree(
        parent=FRONT,
        caption=caption,
        entries=[(None, name) for name in names],
        includefiles=list(names),
        hidden=True,
        titlesonly=True,
        **options,
    )
    return nodes.compound("", tree, classes=["toctree-wrapper"])
