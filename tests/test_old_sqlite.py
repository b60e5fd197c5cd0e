"""The gradebook's SQL keeps to SQLite 3.31, since Python on Linux uses the system's library."""

import ast
import re

from support import ROOT

NEWER = {
    r"\b(iif|if)\(": "3.32",
    r"\bsqlite_(temp_)?schema\b": "3.33",
    r"\bupdate \w+ set\b[^;(]*\bfrom\b": "3.33",
    r"\bsubstring\(": "3.34",
    r"\b(returning|drop column|materialized|on conflict do update)\b": "3.35",
    r"\b(ceil|ceiling|floor|ln|log|exp|mod|pow|power|sign|sqrt|trunc)\(": "3.35",
    r"\) *strict\b|\btable_list\b": "3.37",
    r"->|\b(unixepoch|format|jsonb?(_\w+)?)\(": "3.38",
    r"\b(right|full)( outer)? join\b|\bis (not )?distinct from\b": "3.39",
    r"\b(unhex|octet_length|timediff|concat|concat_ws|string_agg)\(": "3.41 or later",
}


def texts_that_may_be_sql():
    """The .sql files, and every string but the docstrings of a module that uses SQLite."""
    for path in (ROOT / "grader").rglob("*.sql"):
        yield path.read_text(encoding="utf-8")
    for path in (ROOT / "grader").rglob("*.py"):
        if "import sqlite3" in (code := path.read_text(encoding="utf-8")):
            nodes = list(ast.walk(ast.parse(code)))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            constants = [node for node in nodes if isinstance(node, ast.Constant)]
            yield from (str(node.value) for node in constants if node not in docstrings)


def test_no_statement_needs_a_newer_sqlite():
    texts = [" ".join(text.lower().split()) for text in texts_that_may_be_sql()]
    for landmark in ("on conflict", "from grade", "create table"):
        assert any(landmark in text for text in texts), "the SQL has moved"
    too_new = {
        text: version
        for text in texts
        for pattern, version in NEWER.items()
        if re.search(pattern, text)
    }
    assert not too_new
