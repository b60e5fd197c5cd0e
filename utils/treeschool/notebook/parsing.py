"""Splitting cells into statements, through IPython's syntax and past syntax errors."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, zip_longest

from treeschool.notebook.statements import Statement
from treeschool.silence import no_warnings

_DEF = re.compile(r"^(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b|return\b)[^\s#)\]}]")
_MAGIC = re.compile(r"^[ \t]*[%!?]|= *[%!]|\?$", re.MULTILINE)
# Without one of these, IPython would change nothing, and it is slow to load.
_NOT_PYTHON = re.compile(r"[%?]|!(?!=)|>>>|\.\.\.:|In \[|^[ \t]*[!,;/]|\A\n*[^\S\n]", re.MULTILINE)
# IPython reads a whole cell again for each magic, and we do so for each line that is joined.
_MAX_MAGICS = _MAX_JOINED = 40


@lru_cache(maxsize=512)
def split(source: str) -> tuple[tuple[Statement, ...], bool]:
    """Return a cell's statements, and whether it parses. If not, they are what can be saved."""
    with suppress(SyntaxError):
        return tuple(_statements(source)), True
    source = _without_magics(source)
    with suppress(SyntaxError):
        return tuple(_statements(source)), True
    return tuple(_salvage(source)), False


@lru_cache(maxsize=64)
def syntax_error(source: str) -> tuple[str, int] | None:
    """Return why a kernel would refuse a cell, with the line's text, and that line's number."""
    try:
        with no_warnings():
            # The parser lets a stray `return` or `break` through. A kernel compiles each statement.
            for node in ast.parse(_without_magics(source)).body:
                compile(ast.Module([node], []), "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as fault:
        return _described(fault, source.split("\n"))
    return None


def _described(fault: SyntaxError, lines: list[str], above: int = 0) -> tuple[str, int]:
    number = min(above + (fault.lineno or 1), len(lines))
    text = lines[number - 1].strip()
    return f"{type(fault).__name__} in line {number} ({fault.msg}): {text}", number


def rejoined(sources: dict[int, str]) -> dict[int, str]:
    """Join a function that was split across cells. `sources` is by cell number."""
    cells, pieces = dict(sources), []
    for number, source in sources.items():
        if re.match(r"(?:[ \t]*(?:#.*)?\n)*+[^\s#]", source):
            pieces = [number] if _DEF.search(source) else []
        elif pieces:
            pieces.append(number)
            if re.search(r"(?m)^[ \t]+return\b", source) and not _DEF.search(
                textwrap.dedent(source)
            ):
                cells[pieces[0]] += "".join(f"\n{cells.pop(piece)}" for piece in pieces[1:])
                del pieces[1:]
    return cells


def _without_magics(source: str) -> str:
    """Translate magics, `!` commands and pasted prompts into Python, as a kernel does."""
    if not _NOT_PYTHON.search(source):
        return source.removesuffix("\n") + "\n"
    if len(_MAGIC.findall(source)) <= _MAX_MAGICS:
        with suppress(Exception), no_warnings():
            # The website's Python has no IPython, so there a magic stays a syntax error.
            from IPython.core.inputtransformer2 import TransformerManager

            # IPython drops blank lines at the start, which would shift the line numbers.
            blank = source[: len(source) - len(source.lstrip())].count("\n")
            return "\n" * blank + str(TransformerManager().transform_cell(source))
    return source


def _statements(source: str, above: int = 0) -> Iterator[Statement]:
    """Yield each statement. `above` is how many lines of its cell stand above `source`."""
    try:
        with no_warnings():
            body = ast.parse(source).body
    except (RecursionError, MemoryError, ValueError):
        raise SyntaxError("the code is nested too deeply for Python") from None
    encoded = source.encode()
    starts = [0, *accumulate(len(line) + 1 for line in encoded.split(b"\n"))]
    for node, following in zip_longest(body, body[1:]):
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        match node:
            case ast.FunctionDef() if isinstance(following, ast.Return):
                raise SyntaxError("'return' outside function", ("", following.lineno, 1, ""))
            case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                # One statement for each name, so that an answer loads only what it uses.
                for alias in aliases:
                    node.names = [alias]
                    yield Statement(ast.unparse(node), above + first, node)
            case ast.Expr(
                ast.Call(
                    ast.Attribute(attr="run_line_magic" | "run_cell_magic"),
                    [ast.Constant("time" | "capture"), *options, ast.Constant(str(code))],
                )
            ):
                # These two run their code as it stands, and it may well hold an answer.
                yield from _statements(_without_magics(code), above + first - (not options))
            case _:
                # Columns count bytes, and statements can share a line.
                end = starts[(node.end_lineno or first) - 1] + (node.end_col_offset or 0)
                text = encoded[starts[first - 1] + node.col_offset : end].decode()
                yield Statement(text, above + first, node)


def _salvage(source: str) -> Iterator[Statement]:
    """Yield each piece of a faulty cell that parses by itself, and each definition that fails."""
    if magic := re.match(r"\s*get_ipython\(\)\.run_cell_magic\('(?:time|capture)', .*", source):
        with suppress(SyntaxError, ValueError):
            source = "\n" + ast.literal_eval(magic[0].partition("run_cell_magic")[2])[-1]
    lines = source.split("\n")
    starts = [n for n, line in enumerate(lines) if _STARTS_STATEMENT.match(line)] + [len(lines)]
    index, spare_tries = 0, 3 * _MAX_JOINED
    while index < len(starts) - 1:
        first, errors = starts[index], list[tuple[str, SyntaxError]]()
        index += 1
        for end in range(index, min(index + _MAX_JOINED, len(starts))):
            piece = "\n".join(lines[first : starts[end]])
            try:
                yield from list(_statements(piece, first))
                index, errors = end, []
                break
            except SyntaxError as error:
                errors.append((piece, error))
                goes_on = piece[0] == "@" or re.search("never closed|unterminated tri", error.msg)
                # Without a budget, a cell of open brackets would be parsed forty times over.
                if not (goes_on and spare_tries):
                    break
                spare_tries -= 1
        if errors and (name := _DEF.match(errors[0][0])):
            piece, fault = errors[0]
            message, number = _described(fault, lines, first)
            header = ast.parse("def f(): pass").body[0]
            vars(header)["name"] = name[1]
            yield Statement(piece, number, header, message)
