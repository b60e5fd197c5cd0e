"""Markdown, code and outputs as the website's HTML. No script or outside picture gets through."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape, unescape
from typing import Any
from urllib.parse import urlsplit

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from treeschool_grader.site.packages import node

# Returns where a relative address of the source is on the site, or None if it is not there.
Locate = Callable[[str], str | None]
_FORMULA = re.compile(r'(?s)<span class="formula( display)?">([^<]*)</span>')
_FORMULA_HEADING = re.compile(
    r'(<th(?: [^>]*)?>)(?=(?: *<span class="formula">[^<]*</span>)+</th>)'
)
_LOST_PICTURE = re.compile(r'<img(?: alt="([^"<]*)"| (?!src=)\w+="[^"]*")*>')
_ATTRIBUTES = {tag: set(names) for tag, names in nh3.ALLOWED_ATTRIBUTES.items()}
_ATTRIBUTES |= {"*": {"class", "lang"}, "details": {"open"}}
for _tag in ("td", "th"):
    _ATTRIBUTES[_tag].add("style")


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Html:
    """A part of a page. One that would spoil an exercise is kept from the search."""

    text: str
    is_searched: bool = True


Block = Heading | Html


def nowhere(address: str) -> None:
    return None


def blocks_of(markdown: str, locate: Locate = nowhere) -> Iterator[Block]:
    """Yield a text's headings, and the HTML between them."""
    environment: dict[str, Any] = {}
    tokens, start = _parser().parse(markdown, environment), 0
    places = [n for n, t in enumerate(tokens) if t.type == "heading_open" and t.level == 0]
    for place in [*places, len(tokens)]:
        if between := tokens[start:place]:
            html = _parser().renderer.render(between, _parser().options, environment)
            yield Html(cleaned(html, locate))
        if place < len(tokens):
            words = (t.content for t in tokens[place + 1].children or () if t.type != "html_inline")
            yield Heading(int(tokens[place].tag[1]), "".join(words))
        start = place + 3


def text_html(markdown: str, locate: Locate = nowhere) -> Markup:
    return cleaned(_parser().render(markdown), locate)


def line_html(markdown: str) -> Markup:
    return cleaned(_parser().renderInline(markdown))


def code_html(code: str) -> Markup:
    coloured = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip("\n")
    return Markup(f'<div class="highlight"><pre class="scrolls">{coloured}</pre></div>')


def cleaned(html: str, locate: Locate = nowhere) -> Markup:
    """Keep only the HTML that is safe to show, as Jupyter does."""

    def address(tag: str, attribute: str, value: str) -> str | None:
        if attribute not in ("href", "src") or value.startswith("#"):
            return value
        if value.startswith("data:"):
            return value if tag == "img" else None
        if urlsplit(value).scheme in ("http", "https", "mailto") or value.startswith("//"):
            return value if tag == "a" else None
        return locate(value)

    html = nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS | {"tfoot"},
        attributes=_ATTRIBUTES,
        attribute_filter=address,
        url_schemes={"http", "https", "mailto", "data", "attachment"},
        filter_style_properties={"text-align"},
        link_rel=None,
    )
    html = re.sub(r"(?s)<a>(.*?)</a>", r"\1", html)
    html = _LOST_PICTURE.sub(r"<em>(a picture that is not on this site: \1)</em>", html)
    # A screen reader would announce an empty heading before each cell of its column.
    html = re.sub(r"<th(?: [^>]*)?></th>", "<td></td>", html)
    # One that knows no MathML would find a heading empty if it is only a formula.
    html = _FORMULA_HEADING.sub(r'\1<span class="visually-hidden">Formula: </span>', html)
    html = html.replace("<table", '<div class="table scrolls"><table')
    return Markup(html.replace("</table>", "</table></div>"))


def with_formulas(pages: dict[str, str]) -> dict[str, str]:
    """Set the formulas of all these pages, with one run of KaTeX."""
    found = list(
        {each[0]: each for page in pages.values() for each in _FORMULA.finditer(page)}.values()
    )
    drawn = node("formulas", [[unescape(each[2]), bool(each[1])] for each in found])
    ready = {
        each[0]: f'<span class="display-formula scrolls">{html}</span>' if each[1] else html
        for each, html in zip(found, drawn, strict=True)
    }
    return {name: _FORMULA.sub(lambda each: ready[each[0]], page) for name, page in pages.items()}


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # As in Jupyter, "$5 and $10" is no formula, and "2$x$" has one.
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, double_inline=True)
    parser.use(amsmath_plugin)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, _formula)
    parser.add_render_rule("fence", _code)
    parser.add_render_rule("code_block", _code)
    return parser


def _formula(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    kind = "formula" if token.type == "math_inline" else "formula display"
    return f'<span class="{kind}">{escape(token.content.strip())}</span>'


def _code(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    if token.info.strip().lower() in ("python", "py"):
        return code_html(token.content)
    return (
        f'<div class="highlight"><pre class="scrolls">{escape(token.content.rstrip())}</pre></div>'
    )
