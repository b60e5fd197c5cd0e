"""Markdown and formulas as HTML that needs no script or network.

HTML that a person typed is shown as text. What the renderers make is sanitised all the same.
They are slow to import, so that waits for their first use, and grading can begin before it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from html import escape, unescape
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import tostring

import nh3

from treeschool_grader.judge.answer_cells import PICTURE, AnswerCell

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LONGEST_FORMULA = 3_000
# A few macros that call one another can expand without end.
_MACRO = re.compile(r"\\(?:def|(?:re)?new(?:command|environment))")
_MATHML = re.compile(r'(?s)<math alttext="([^"]*)".*?</math>')
_MARKUP_OR_MATH_SIGN = re.compile(r"(?s)<(code|pre)\b.*?</\1>|<[^>]*>|(?P<sign>[$\\])")
_TEXT_TAGS = set(
    "a blockquote br code em h1 h2 h3 h4 h5 h6 hr img li ol p pre s span strong "
    "table tbody td th thead tr ul".split()
)
_MATH_TAGS = set(
    "math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub "
    "msubsup msup mtable mtd mtext mtr munder munderover".split()
)
_MATH_ATTRIBUTES = set(
    "accent columnalign display displaystyle fence form linethickness mathvariant movablelimits "
    "notation stretchy width".split()
)
_ATTRIBUTES = {"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}}
_ATTRIBUTES |= dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES) | {"math": {"alttext", "display"}}


def prose_html(text: str, pictures: Mapping[str, str] = {}) -> str:
    """Render Markdown. Only the `pictures` that are given, by their address, are shown."""
    return _sanitised(_renderer().render(text, {"pictures": pictures}))


@lru_cache(maxsize=256)
def lesson_html(text: str) -> str:
    """Render a text that many pages repeat."""
    return prose_html(text)


@lru_cache(maxsize=256)
def line_html(text: str) -> str:
    """Render one line, with no paragraph around it."""
    return _sanitised(_renderer().renderInline(text, {"pictures": {}}))


def answer_html(cells: Sequence[AnswerCell]) -> str:
    parts = []
    for cell in cells:
        if cell.kind != "code":
            parts.append(prose_html(cell.source, cell.pictures))
            continue
        parts.append(f"<pre><code>{escape(cell.source)}</code></pre>")
        for output in cell.outputs:
            if "picture" in output:
                parts.append(f'<p><img src="{escape(output["picture"])}" alt="Output"></p>')
            else:
                parts.append(f'<pre class="output">{escape(output["text"])}</pre>')
    return "".join(parts)


def without_mathml(html: str) -> str:
    """Return a page with each formula as it was typed, for Jupyter, which drops MathML."""
    html = _MATHML.sub(lambda formula: _as_code(unescape(formula[1])), html)
    # Jupyter would find a formula in "$5 or $10", but it looks for none across elements.
    return _MARKUP_OR_MATH_SIGN.sub(
        lambda found: f"<span>{found[0]}</span>" if found["sign"] else found[0], html
    )


def _as_code(source: str) -> str:
    return f"<code>{escape(source)}</code>"


@cache
def _renderer() -> MarkdownIt:
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    from treeschool_grader.reports.typed_markdown import parser

    renderer = parser()
    # Without `allow_digits`, "$5 and $10" stays as it is.
    renderer.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    renderer.use(amsmath_plugin)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        renderer.add_render_rule(kind, _formula)
    renderer.add_render_rule("image", _picture)
    return renderer


def _formula(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    formula = _mathml(tokens[index])
    return f"<p>{formula}</p>\n" if tokens[index].block else formula


def _mathml(token: Token) -> str:
    """Return a formula as MathML, or as its source if it cannot be read."""
    from latex2mathml.converter import convert_to_element

    source = token.markup + token.content + token.markup
    if len(source) > _LONGEST_FORMULA or _MACRO.search(source) or _are_words(source):
        return _as_code(source)
    # The converter knows this environment by its other name.
    latex = token.content.strip().replace("{aligned}", "{align*}")
    # In LaTeX, the rest of the line after `50%` would be a comment.
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)
    try:
        math = convert_to_element(
            latex, display="inline" if token.type == "math_inline" else "block"
        )
    except Exception:  # Its errors share no other base.
        return _as_code(source)
    # Its own `convert` would leave the HTML in `\text{<b>}` unescaped.
    for element in math.iter():
        element.text = element.text and unescape(element.text)
    math.attrib = {"alttext": source, "display": math.attrib["display"]}
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _are_words(source: str) -> bool:
    """Return whether two dollar signs have plain words between them, which would lose spaces."""
    return "\\" not in source and bool(re.search(r"[^\W\d_]{2} +[^\W\d_]{2}", source))


def _picture(_: Any, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    address, label = str(tokens[index].attrs["src"]), escape(tokens[index].content)
    if address in env["pictures"]:
        return f'<img src="{escape(env["pictures"][address])}" alt="{label or "Picture"}">'
    return f"<em>(a picture that is not in the notebook: {escape(address[:200])})</em>"


def _sanitised(markup: str) -> str:
    return nh3.clean(
        markup,
        tags=_TEXT_TAGS | _MATH_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=_safe_address,
        url_schemes={"data", "http", "https", "mailto"},
        set_tag_attribute_values={
            "a": {"target": "_blank"},
            "img": {"style": "max-width: 100%"},
            # An item begins with the marker that was typed.
            "li": {"style": "list-style-type: none"},
        },
    )


def _safe_address(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if PICTURE.fullmatch(value) else None
    if attribute == "href":
        return value if value.lower().startswith(("http://", "https://", "mailto:")) else None
    return value
