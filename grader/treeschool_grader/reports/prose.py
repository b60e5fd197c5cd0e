"""Markdown and formulas as HTML that needs no script or network.

HTML that a person typed is shown as text. What the renderers make is sanitised all the same.
They are slow to import, so that waits for their first use, and grading can begin before it.
"""

from __future__ import annotations

import html
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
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
_TEXT_TAGS = set(
    "a blockquote br code em h1 h2 h3 h4 h5 h6 hr img li ol p pre s strong "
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
_ATTRIBUTES |= dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES)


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
        parts.append(f"<pre><code>{html.escape(cell.source)}</code></pre>")
        for output in cell.outputs:
            if "picture" in output:
                parts.append(f'<p><img src="{html.escape(output["picture"])}" alt="Output"></p>')
            else:
                parts.append(f'<pre class="output">{html.escape(output["text"])}</pre>')
    return "".join(parts)


@cache
def _renderer() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    # People who type a list of sums on separate lines mean them to stay apart.
    renderer = MarkdownIt("js-default", {"breaks": True})
    # Without `allow_digits`, "$5 and $10" stays as it is.
    renderer.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    renderer.use(amsmath_plugin)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        renderer.add_render_rule(kind, _formula)
    renderer.add_render_rule("image", _picture)
    return renderer


def _formula(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Return a formula as MathML, or as its source if it cannot be read."""
    from latex2mathml.converter import convert_to_element

    token = tokens[index]
    source = f"<code>{html.escape(token.markup + token.content + token.markup)}</code>"
    if len(token.content) > _LONGEST_FORMULA or _MACRO.search(token.content):
        return source
    # The converter knows this environment by its other name.
    latex = token.content.strip().replace("{aligned}", "{align*}")
    try:
        math = convert_to_element(
            latex, display="inline" if token.type == "math_inline" else "block"
        )
    except Exception:  # Its errors share no other base.
        return source
    # Its own `convert` would leave the HTML in `\text{<b>}` unescaped.
    for element in math.iter():
        element.text = element.text and html.unescape(element.text)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _picture(_: Any, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    address, label = str(tokens[index].attrs["src"]), html.escape(tokens[index].content)
    if address in env["pictures"]:
        return f'<img src="{html.escape(env["pictures"][address])}" alt="{label or "Picture"}">'
    return f"<em>(a picture that is not in the notebook: {html.escape(address[:200])})</em>"


def _sanitised(markup: str) -> str:
    return nh3.clean(
        markup,
        tags=_TEXT_TAGS | _MATH_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=_safe_address,
        url_schemes={"data", "http", "https", "mailto"},
        set_tag_attribute_values={"a": {"target": "_blank"}, "img": {"style": "max-width: 100%"}},
    )


def _safe_address(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if PICTURE.fullmatch(value) else None
    if attribute == "href":
        return value if value.lower().startswith(("http://", "https://", "mailto:")) else None
    return value
