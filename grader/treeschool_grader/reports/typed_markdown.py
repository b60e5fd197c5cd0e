"""A Markdown parser for people who type sums and code without quoting them.

Standard Markdown takes the stars out of `0.5*p - 0.5*q`. Here a sign is formatting only where it
can hardly be anything else, since a sign that is left as it was typed can still be read.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import takewhile

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_WEB = r"(?i:https?://|mailto:)"
_LINK = re.compile(rf"\[.{{0,300}}?\]\(<?{_WEB}")
_AUTOLINK = re.compile(f"<{_WEB}")
_ESCAPE = re.compile(r"\\[*_$`~#<>]")
# The next dollar sign begins something and ends nothing, as in "$5 when $p = 1$".
_PRICE = re.compile(r"\$\d[^$]*[\s(`]\$[^\s.,;:)$]")

_OPENS_EMPHASIS = re.compile(r"""(?:^|[\s—–])[(\["'“‘«*~]*\Z""")
_CLOSES_EMPHASIS = re.compile(r"""[)\]"'”’»*~.,;:!?]*(?:$|[\s—–])|[-'’][^\W\d_]{2}|['’]s\b""")
_UNDERSCORED_WORD = re.compile(r"_[^\W\d_]{2,}_(?!\w)")
# A number, a bracket or a letter on its own, as on both sides of the first star in `2 *p* q`.
_OPERAND_BEFORE = re.compile(r"(?:[\d)]|\b[^\W\d]) +\Z")
_OPERAND_AFTER = re.compile(r"[-\d.(]|\w\b")
# As in `left *0.5 + right* 0.3`, and `*.csv`.
_FACTOR_OR_GLOB = re.compile(r"\*(?:[\d.]+ *[-+/]|[./]\w)")

_HEADING = re.compile(r"##|# +[*_]*[A-Z][^=<>+/]*(?<!\d)$|# +[A-Z]\w+ \d+$")
_QUOTED_SENTENCE = re.compile(r"""> +[*"“]*[A-Z][a-z]+[:,*]* +[^\W\d_]""")
_FENCE = re.compile(r"[`~]+ *(?:[A-Za-z][\w+]*)? *$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


def parser() -> MarkdownIt:
    # People who type a list of sums on separate lines mean them to stay apart.
    markdown = MarkdownIt("js-default", {"breaks": True})
    # These would hide the line `[left]: 0.5`, and the rule under a column of numbers.
    markdown.disable(["reference", "lheading"])
    inline = markdown.inline.ruler
    inline.at("emphasis", _around_words(rules_inline.emphasis.tokenize))
    inline.at("strikethrough", _around_words(rules_inline.strikethrough.tokenize))
    inline.at("escape", _only_at(_ESCAPE, rules_inline.escape))
    inline.at("link", _only_at(_LINK, rules_inline.link))
    inline.at("autolink", _only_at(_AUTOLINK, rules_inline.autolink))
    inline.after("text", "price", _only_at(_PRICE, _plain_sign))
    for name, rule, is_meant in (
        ("heading", rules_block.heading, _line_matches(_HEADING)),
        ("blockquote", rules_block.blockquote, _line_matches(_QUOTED_SENTENCE)),
        ("fence", rules_block.fence, _line_matches(_FENCE)),
        ("table", rules_block.table, _rows_fit_header),
    ):
        # `alt` names the blocks that this one ends without an empty line.
        markdown.block.ruler.at(
            name, _only_if(is_meant, rule), {"alt": ["paragraph", "blockquote"]}
        )
    markdown.core.ruler.push("list_markers", _keep_list_markers)
    return markdown


def _only_at(pattern: re.Pattern[str], rule: RuleFuncInlineType) -> RuleFuncInlineType:
    return lambda state, silent: bool(pattern.match(state.src, state.pos)) and rule(state, silent)


def _plain_sign(state: StateInline, silent: bool) -> bool:
    if not silent:
        state.pending += state.src[state.pos]
    state.pos += 1
    return True


def _around_words(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    """Return `rule`, with its marks able to open only before a word, and to close only after."""

    def narrowed(state: StateInline, silent: bool) -> bool:
        start, n_before = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        may_open = _may_open(state.src, start, state.pos)
        may_close = bool(_CLOSES_EMPHASIS.match(state.src, state.pos))
        for delimiter in state.delimiters[n_before:]:
            delimiter.open &= may_open
            delimiter.close &= may_close
        return True

    return narrowed


def _may_open(text: str, start: int, end: int) -> bool:
    before = text[max(start - 10, 0) : start]
    if not _OPENS_EMPHASIS.search(before):
        return False
    if text[start] == "_":
        return bool(_UNDERSCORED_WORD.match(text, start))
    is_between_operands = _OPERAND_BEFORE.search(before) and _OPERAND_AFTER.match(text, end)
    return not (is_between_operands or _FACTOR_OR_GLOB.match(text, start))


def _only_if(
    is_meant: Callable[[StateBlock, int], bool], rule: RuleFuncBlockType
) -> RuleFuncBlockType:
    def narrowed(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        starts_here = rule(state, start, end, True) and is_meant(state, start)
        return starts_here and rule(state, start, end, silent)

    return narrowed


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].strip()


def _line_matches(pattern: re.Pattern[str]) -> Callable[[StateBlock, int], bool]:
    return lambda state, number: bool(pattern.match(_line(state, number)))


def _rows_fit_header(state: StateBlock, start: int) -> bool:
    """Return whether a table would keep every cell. `H(Y|X)` makes a row longer than its header."""
    rows = takewhile(bool, (_line(state, number) for number in range(start, state.lineMax)))
    widths = (len(_CELL_BORDER.findall(row[1:-1])) for row in rows)
    header = next(widths)
    return all(width <= header for width in widths)


def _keep_list_markers(state: StateCore) -> None:
    """Begin each item with the sign or number that was typed, since a `-` may be a minus."""
    tokens: list[Token] = []
    for index, token in enumerate(state.tokens):
        tokens.append(token)
        if token.type == "list_item_open":
            marker = Token(
                "html_inline", "", 0, content=f"<span>{token.info}{token.markup} </span>"
            )
            if state.tokens[index + 1].type == "paragraph_open":
                words = state.tokens[index + 2]
                words.children = [marker, *(words.children or [])]
            else:
                tokens.append(marker)
    state.tokens[:] = tokens
