"""Splitting cells into top-level statements, so that a fault in one spares the others."""

from __future__ import annotations

import ast
import hashlib
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal

START, END = "### START CODE HERE ###", "### END CODE HERE ###"
Kind = Literal["def", "import", "assign", "change", "broken"]

_MAGIC = re.compile(r"^([ \t]*)(?:%%?[A-Za-z]|![^=\n]).*$", re.MULTILINE)
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time\b|capture\b|prun\b)")
_DEF = re.compile(r"^(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b|return\b)[^\s#)\]}]")
_CHANGING_METHODS = {"append", "extend", "update", "add", "insert", "sort", "setdefault"}
# How many unindented lines a statement may span, in a cell that does not parse whole.
_MAX_JOINED = 40


def digest(text: str) -> str:
    """Names a piece of code, whatever its spacing."""
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:12]


@dataclass(frozen=True, eq=False)
class Statement:
    """`names` are those that it binds or, for a `change` such as a loop, may alter."""

    text: str
    kind: Kind
    names: frozenset[str]
    error: str = ""

    @cached_property
    def reads(self) -> tuple[frozenset[str], frozenset[str]]:
        """The global names that it reads as it runs, and those that its functions read later."""
        try:
            with warnings.catch_warnings(action="ignore"):
                module = symtable.symtable(self.text, "<cell>", "exec")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return frozenset(), frozenset()
        now = {symbol.get_name() for symbol in module.get_symbols() if symbol.is_referenced()}
        later: set[str] = set()
        scopes = list(module.get_children())
        while scopes:
            scope = scopes.pop()
            scopes += scope.get_children()
            # Not `is_global`, which in Python 3.11 takes a function named "top" for the module.
            later |= {
                symbol.get_name()
                for symbol in scope.get_symbols()
                if symbol.is_declared_global() or not (symbol.is_local() or symbol.is_free())
            }
        return frozenset(now if self.kind == "def" else now | later), frozenset(later)

    @cached_property
    def sets_when_called(self) -> frozenset[str]:
        """For a function: the globals that it, or one inside it, binds or alters."""
        if self.kind != "def":
            return frozenset()
        nodes = list(ast.walk(_parse(self.text)))
        declared = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
        bodies = [part for n in nodes if isinstance(n, ast.FunctionDef) for part in n.body]
        return self.reads[1] & (declared | _effects(bodies)[1])

    @cached_property
    def registers_with(self) -> frozenset[str]:
        """For a function under `@other.register`: `other`."""
        if not self.text.startswith("@"):
            return frozenset()
        return frozenset(re.findall(r"(?m)^@(\w+)\.register\b", self.text))

    @cached_property
    def imports(self) -> tuple[str, ...]:
        """The import statements in it, at any depth."""
        if self.kind == "broken" or "import" not in self.text:
            return ()
        nodes = ast.walk(_parse(self.text))
        return tuple(ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom))

    @cached_property
    def is_blank(self) -> bool:
        """Whether it has the answer's markers, and nothing written between them."""
        regions = [part.partition(END)[0] for part in self.text.split(START)[1:]]
        lines = {line.partition("#")[0].strip() for part in regions for line in part.split("\n")}
        return bool(regions) and lines <= {"", "pass", "...", "raise NotImplementedError"}


def rejoined(sources: list[str]) -> list[str]:
    """The cells, with a function that was split across several made whole again."""
    cells: list[str] = []
    pieces: list[str] = []
    for source in [*sources, "pass"]:
        first = next((line for line in source.split("\n") if line.strip()[:1] not in "#"), " ")
        if cells and first[0] in " \t":
            pieces.append(source)
            continue
        returning = [n for n, piece in enumerate(pieces) if _has_stray_return(piece)]
        kept = returning[-1] + 1 if returning and _DEF.search(cells[-1]) else 0
        if kept:
            cells[-1] = "\n".join([cells[-1], *pieces[:kept]])
        cells += [*map(textwrap.dedent, pieces[kept:]), source]
        pieces = []
    return cells[:-1]


def _has_stray_return(piece: str) -> bool:
    return bool(re.search(r"(?m)^[ \t]+return\b", piece)) and not _DEF.search(
        textwrap.dedent(piece)
    )


def split(source: str) -> list[Statement]:
    """The statements of one cell that may bind or alter a name."""
    if _OTHER_LANGUAGE.match(source):
        return []
    for attempt in (source, _MAGIC.sub(r"\1pass", source)):
        try:
            return list(_statements(attempt))
        except SyntaxError:
            continue
    return list(_salvage(attempt))


def _parse(source: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (RecursionError, MemoryError):
        raise SyntaxError("the code is nested too deeply for Python") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None


def _statements(source: str) -> Iterator[Statement]:
    body = _parse(source).body
    lines, encoded = source.split("\n"), source.encode()
    starts = [0, *accumulate(len(line.encode()) + 1 for line in lines)]
    for node, following in zip(body, [*body[1:], None], strict=False):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from _single_imports(node)
            continue
        if isinstance(following, ast.Return) and isinstance(node, ast.FunctionDef):
            line = following.lineno
            raise SyntaxError("'return' outside function", ("", line, 1, lines[line - 1]))
        kind, names = _binding(node)
        # A bare call binds nothing, but the function may set a global.
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        if not names and not is_call:
            continue
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        # Columns count bytes, and statements can share a line.
        end = starts[(node.end_lineno or first) - 1] + (node.end_col_offset or 0)
        text = encoded[starts[first - 1] + node.col_offset : end].decode()
        yield Statement(text, kind, frozenset(names))


def _single_imports(node: ast.Import | ast.ImportFrom) -> Iterator[Statement]:
    """One statement a name, so that a missing module takes no other with it."""
    origin = "" if isinstance(node, ast.Import) else f"from {'.' * node.level}{node.module or ''} "
    for alias in node.names:
        text = f"{origin}import {ast.unparse(alias)}"
        yield Statement(text, "import", frozenset([_imported_name(alias)]))


def _imported_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _binding(node: ast.stmt) -> tuple[Kind, set[str]]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return "def", {node.name}
    bound, changed = _effects([node])
    plain = isinstance(node, ast.Assign | ast.AnnAssign) and not changed
    return ("assign" if plain else "change"), bound | changed


def _effects(nodes: Iterable[ast.AST]) -> tuple[set[str], set[str]]:
    """The names that running these binds, and those whose objects it alters."""
    bound, changed = set(), set()
    waiting = list(nodes)
    while waiting:
        part = waiting.pop()
        match part:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                bound.add(name)
                continue
            case ast.comprehension() | ast.Lambda() | ast.AnnAssign(value=None):
                continue
            case ast.alias():
                bound.add(_imported_name(part))
            case ast.Name(id=name, ctx=ast.Store()):
                bound.add(name)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                changed |= _root(part)
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _CHANGING_METHODS:
                changed |= _root(owner)
        waiting += ast.iter_child_nodes(part)
    return bound, changed


def _root(node: ast.expr) -> set[str]:
    """The `a` of `a.b[c](d)`, if it begins with a name."""
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _salvage(source: str) -> Iterator[Statement]:
    """What can be had from a cell with a syntax error: each piece that parses by itself."""
    lines = source.split("\n")
    starts = [n for n, line in enumerate(lines) if _STARTS_STATEMENT.match(line)] + [len(lines)]
    index, spare_tries = 0, 3 * _MAX_JOINED
    while index < len(starts) - 1:
        first, errors = starts[index], []
        index += 1
        for end in range(index, min(index + _MAX_JOINED, len(starts))):
            piece = "\n".join(lines[first : starts[end]])
            try:
                yield from list(_statements(piece))
            except SyntaxError as error:
                errors.append((piece, error))
                unfinished = piece[0] == "@" or re.search(
                    "never closed|unterminated triple", error.msg
                )
                # Without a budget, a cell of open brackets would be parsed forty times over.
                if unfinished and spare_tries:
                    spare_tries -= 1
                    continue
                break
            index, errors = end, []
            break
        if errors and (name := _DEF.match(errors[0][0])):
            piece, fault = errors[0]
            number = min(first + (fault.lineno or 1), len(lines))
            message = f"{type(fault).__name__} in line {number} ({fault.msg}): "
            yield Statement(
                piece, "broken", frozenset([name[1]]), message + lines[number - 1].strip()
            )
