"""Which global names a cell binds and reads."""

import re
import symtable
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

_NOT_PYTHON = re.compile(r"^(%time |>>> |\.\.\. |[%!].*)", re.MULTILINE)


@dataclass(frozen=True)
class Names:
    binds: frozenset[str] = frozenset()
    reads_now: frozenset[str] = frozenset()
    reads_when_called: frozenset[str] = frozenset()

    @property
    def reads(self) -> frozenset[str]:
        return self.reads_now | self.reads_when_called


@cache
def names_in(code: str) -> Names:
    try:
        table = symtable.symtable(_NOT_PYTHON.sub("", code), "cell", "exec")
    except SyntaxError:
        return Names()
    symbols = table.get_symbols()
    binds = frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())
    reads = frozenset(s.get_name() for s in symbols if s.is_referenced())
    return Names(binds, reads - binds, frozenset(_inner_reads(table)))


def _inner_reads(table: symtable.SymbolTable) -> Iterator[str]:
    for child in table.get_children():
        yield from (symbol.get_name() for symbol in child.get_symbols() if symbol.is_global())
        yield from _inner_reads(child)


def reached(code: str, definitions: Mapping[str, str]) -> set[str]:
    """The definitions that this code reads, itself or through others of them."""
    found: set[str] = set()
    waiting = [code]
    while waiting:
        new = (names_in(waiting.pop()).reads & definitions.keys()) - found
        found |= new
        waiting += [definitions[name] for name in new]
    return found
