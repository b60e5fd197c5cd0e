"""Small changes to one expression, of the kinds that undo a learner's slip."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

# An edit is its rank and the new text. Rank 0 is the likeliest, and is tried first.
Ranked = Iterator[tuple[int, str]]

_COMPARISONS = {
    ast.Lt: "<= > >= == !=", ast.LtE: "< >= > ==", ast.Gt: ">= < <= == !=", ast.GtE: "> <= < ==",
    ast.Eq: "!= <= >= < >", ast.NotEq: "== > <", ast.Is: "is_not", ast.IsNot: "is",
    ast.In: "not_in", ast.NotIn: "in",
}  # fmt: skip
_OPERATORS = {
    ast.Add: "- *", ast.Sub: "+ /", ast.Mult: "/ + @", ast.Div: "* // -", ast.FloorDiv: "/ %",
    ast.Pow: "*", ast.BitAnd: "|", ast.BitOr: "&", ast.BitXor: "**", ast.MatMult: "*",
    ast.Mod: "//",
}  # fmt: skip
_FAMILIES = """min max sum len, any len, argmin argmax, min argmin, max argmax,
    minimum maximum, any all,
    log log2 log10 log1p exp, mean sum median max, std var, floor ceil round int, int float bool,
    zeros ones empty arange, zeros_like ones_like, append extend, sort argsort unique, sqrt square,
    sum cumsum, sum nansum, mean nanmean, abs sign, sorted list set, zip product, size ndim,
    n_rows n_leaves depth, value gain threshold n_rows feature, leaves nodes, keys values items,
    vstack hstack column_stack concatenate array stack, setdiff1d intersect1d union1d,
    split array_split, permutation shuffle, isnan isfinite, inf nan, quantile percentile,
    return_counts return_inverse return_index"""
SIBLINGS: dict[str, list[str]] = {}
for _family in map(str.split, _FAMILIES.split(",")):
    for _name in _family:
        SIBLINGS.setdefault(_name, []).extend(other for other in _family if other != _name)
_KEYWORDS = {
    "sum mean max min argmax argmin cumsum std var any all sort stack median": ["axis=0", "axis=1"],
    "choice": ["replace=False", "replace=True"],
    "searchsorted": ["side='right'"],
    "digitize": ["right=True"],
    "argsort sort": ["kind='stable'"],
    "sorted sort": ["reverse=True"],
    "sorted sort min max": ["key=lambda pair: pair[0]", "key=lambda pair: pair[1]"],
    "std var": ["ddof=1"],
    "entropy": ["base=2"],
    "validate_data": ["reset=False", "ensure_all_finite='allow-nan'"],
    "bincount": ["minlength=2"],
    "zeros zeros_like ones_like empty_like full full_like array empty": [
        "dtype=float",
        "dtype=int",
    ],
}
_PARTS = ("n_leaves", "n_rows", "value", "depth", "feature", "threshold")
_SUMMARIES = "len({}) {}.shape[1] np.sum({}) np.mean({}) np.var({}) np.max({})".split()
_NOT_NUMBERS = {"tree", "none", "other"}
_NUMBER_WRAPS = (
    "{}+1 {}-1 -{} abs({}) {}/2 {}*2 1-{} 1/{} {}**2 np.sqrt({}) max({},1) max({},0)".split()
)
_ARRAY_WRAPS = """np.unique({}) np.sort({}) {}[::-1] {}.copy() {}[1:] {}[:-1] {}.T ~{} np.mean({})
    np.sum({}) len({}) {}/np.sum({}) {}-np.mean({}) {}[~np.isnan({})] np.asarray({},float) {}[0]
    np.sign({}) np.exp({}) np.log({}) np.ravel({}) np.asarray({})
    __import__('copy').deepcopy({})""".split()


@dataclass(frozen=True)
class Scope:
    """What an edit can use.

    `kinds` says what each variable held: number, rows, array, tree, none or other.
    `attributes` are those of `self`.
    """

    kinds: Mapping[str, set[str]]
    functions: Sequence[str]
    strings: Sequence[str]
    numbers: Sequence[float]
    unread: Sequence[str]
    attributes: Sequence[str]

    def of_kind(self, *kinds: str) -> list[str]:
        return [name for name, held in self.kinds.items() if not held.isdisjoint(kinds)]


def expression_edits(node: ast.expr, scope: Scope, is_condition: bool) -> Ranked:
    """Yield every edit of this node itself. Its parts get their own."""
    own = _text(node)
    yield from _rewrites(node, scope)
    if is_condition:
        yield 1, f"not {own}"
        yield from ((3, f"{own} {word} {test}") for test in tests(scope) for word in ("or", "and"))
    elif isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript | ast.Attribute):
        held = scope.kinds.get(own, {"number", "array"})
        parts = [f"{tree}.{part}" for tree in scope.of_kind("tree") for part in _PARTS]
        yield from (
            (2, each.replace("{}", own)) for each in _NUMBER_WRAPS if not held <= _NOT_NUMBERS
        )
        yield from ((2, each.replace("{}", own)) for each in _ARRAY_WRAPS if held != {"number"})
        if "array" in held:
            rank = 1 if isinstance(node, ast.Name) else 3
            yield from ((rank, f"{own}[{rows}]") for rows in scope.of_kind("rows") if rows != own)
        if isinstance(node, ast.Call | ast.Subscript):
            # A position among some rows, taken for a row's own number.
            yield from ((1, f"{rows}[{own}]") for rows in scope.of_kind("rows"))
            yield from ((1, part) for part in parts)
        if isinstance(node, ast.Name):
            yield from ((1 if part.endswith(f".{own}") else 3, part) for part in parts)
        elif isinstance(node, ast.Call | ast.BinOp):
            arrays = scope.of_kind("array")
            yield from ((3, each.format(name)) for name in arrays for each in _SUMMARIES)
            yield from ((3, f"{own} + {part}") for part in parts)
        if "tree" in held:
            yield from ((0, f"{own}.{part}") for part in ("as_leaf()", "value"))
        for name in scope.of_kind("number", "array") if not held <= _NOT_NUMBERS else ():
            rank = 1 if name in scope.unread else 4
            yield from ((rank, f"{own} {sign} {name}") for sign in "*/+-")
        yield from ((4, f"{own} {s} len({n})") for n in scope.of_kind("array") for s in "*/")
    if not isinstance(node, ast.Name) and not is_condition:
        yield from ((1 if name in scope.unread else 3, name) for name in scope.kinds)


def tests(scope: Scope) -> list[str]:
    """Return simple conditions on the variables, such as a forgotten case would need."""
    numbers, arrays = scope.of_kind("number"), scope.of_kind("array", "rows")
    found = [f"{name} is {word}None" for name in scope.of_kind("none") for word in ("", "not ")]
    found += [f"len({name}) {end}" for name in arrays for end in ("== 0", "> 0", "< 2")]
    found += [f"len(set({name})) {end}" for name in arrays for end in ("== 1", "> 1")]
    found += [f"{name} {end}" for name in numbers for end in ("<= 0", "> 0", "== 1")]
    for unread in set(scope.unread).intersection(numbers):
        sizes = [*numbers, *(f"len({name})" for name in arrays)]
        found += [f"{size} {sign} {unread}" for size in sizes for sign in ("<", ">=")]
    return found


def _rewrites(node: ast.expr, scope: Scope) -> Ranked:
    match node:
        case ast.Compare(left, [operator], [right]):
            for sign in _COMPARISONS[type(operator)].split():
                yield 0, f"{_text(left)} {sign.replace('_', ' ')} {_text(right)}"
            if not isinstance(operator, ast.Is | ast.IsNot):
                yield from ((2, f"{_text(node)} {sign} 1e-9") for sign in "+-")
                limits = [f"{sign} {number}" for number in scope.numbers for sign in "<>"]
                yield from ((2, f"{_text(left)} {limit}") for limit in limits)
        case ast.BinOp(left, operator, right):
            yield from _arithmetic(left, operator, right)
        case ast.BoolOp(operator, parts):
            words = (" and ", " or ") if isinstance(operator, ast.And) else (" or ", " and ")
            yield 0, words[1].join(map(_text, parts))
            for part in parts:
                yield 1, words[0].join(_text(other) for other in parts if other is not part)
        case ast.UnaryOp(_, operand):
            yield 0, _text(operand)
        case ast.IfExp(_, body, orelse):
            yield from ((1, _text(part)) for part in (body, orelse))
        case ast.Constant(bool(value)):
            yield 0, str(not value)
        case ast.Constant(int(value) | float(value)):
            yield from ((0, repr(new)) for new in (value + 1, value - 1))
            others = {0, 1, 2, -1, 0.5, -value, value * 2, value / 2, 1e-9, 1e-12} - {value}
            yield from ((1, str(new)) for new in [*sorted(others), "np.inf", "-np.inf", None])
        case ast.Constant(str(value)):
            strings = {*scope.strings, "left", "right"} - {value}
            yield from ((1, repr(other)) for other in sorted(strings))
        case ast.Constant(None):
            yield from ((1, new) for new in ("0", "-1", "np.inf", "True", "False"))
        case ast.Name(name):
            held = scope.kinds.get(name, set())
            for other, kinds in scope.kinds.items() if held else ():
                if other != name:
                    yield 0 if kinds & held else 3 if (kinds | held) & _NOT_NUMBERS else 1, other
            yield from ((0, other) for other in SIBLINGS.get(name, ()))
            if name in scope.attributes:
                yield 0, f"self.{name}"
            if name in scope.functions:
                yield from ((1, other) for other in scope.functions if other != name)
        case ast.Attribute(value, name):
            yield from ((0, f"{_text(value)}.{other}") for other in SIBLINGS.get(name, ()))
            yield 1, _text(value)
            if _text(value) == "self":
                yield from ((0, new) for new in (name, f"self.{name}_"))
                yield from ((1, f"self.{other}") for other in scope.attributes if other != name)
        case ast.Subscript(value, index):
            yield 0, _text(value)
            if isinstance(index, ast.Tuple):
                yield 0, f"{_text(value)}[{', '.join(map(ast.unparse, index.elts[::-1]))}]"
            else:
                yield 1, f"{_text(value)}[:, {ast.unparse(index)}]"
        case ast.Tuple(parts) | ast.List(parts):
            for texts in _swapped(list(map(ast.unparse, parts))):
                yield (
                    0,
                    ("({},)" if isinstance(node, ast.Tuple) else "[{}]").format(", ".join(texts)),
                )
        case ast.Call():
            yield from _call_edits(node, scope)
        case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
            inner = ast.unparse(node)[1:-1]
            yield 1, f"sorted({_text(node)})"
            yield 1, f"[{inner.rpartition(' if ')[0]}]" if node.generators[-1].ifs else f"[{inner}]"
            for target in ast.walk(node.generators[-1].target):
                if isinstance(target, ast.Name):
                    yield from (
                        (2, f"[{inner} if {t.format(target.id)}]") for t in ("{}", "len({})")
                    )


def _arithmetic(left: ast.expr, operator: ast.operator, right: ast.expr) -> Ranked:
    a, b = _text(left), _text(right)
    yield from ((0, f"{a} {sign} {b}") for sign in _OPERATORS.get(type(operator), "").split())
    yield 0, ast.unparse(ast.BinOp(right, operator, left))
    yield from ((0, side) for side in (a, b))
    # Brackets that are missing, or in the wrong place.
    if isinstance(left, ast.BinOp):
        yield 1, ast.unparse(ast.BinOp(left.left, left.op, ast.BinOp(left.right, operator, right)))
    if isinstance(right, ast.BinOp):
        yield (
            1,
            ast.unparse(ast.BinOp(ast.BinOp(left, operator, right.left), right.op, right.right)),
        )
    if isinstance(operator, ast.Pow):
        yield from _power_moved_inside(left, b)


def _power_moved_inside(base: ast.expr, exponent: str) -> Ranked:
    """Turn the square of a sum, a mean or the like into the same summary of the squares."""
    match base:
        case ast.Call(ast.Attribute(values, method), []):
            yield 1, f"({_text(values)} ** {exponent}).{method}()"
        case ast.Call(function, [values]):
            yield 1, f"{_text(function)}({_text(values)} ** {exponent})"


def _call_edits(node: ast.Call, scope: Scope) -> Ranked:
    function, name = _text(node.func), ast.unparse(node.func).rpartition(".")[2]
    positional, keywords = list(map(ast.unparse, node.args)), list(map(ast.unparse, node.keywords))
    arguments = [*positional, *keywords]

    def call(*texts: str) -> str:
        return f"{function}({', '.join(texts)})"

    yield from ((0, call(*texts, *keywords)) for texts in _swapped(positional))
    yield from ((1, call(*arguments[:n], *arguments[n + 1 :])) for n in range(len(arguments)))
    yield from ((1, _text(each)) for each in node.args[:2] if not isinstance(each, ast.Starred))
    if isinstance(node.func, ast.Attribute):
        yield 1, _text(node.func.value)
    more = [each for names, known in _KEYWORDS.items() if name in names.split() for each in known]
    if name in scope.functions:
        more += [f"{variable}={variable}" for variable in scope.kinds]
        more += [f"{attribute}=self.{attribute}" for attribute in scope.attributes]
        more += [f"{variable}={variable} + 1" for variable in scope.of_kind("number")]
    for keyword in ("p", "weights", "minlength", "size"):
        more += [f"{keyword}={variable}" for variable in scope.unread]
    taken = [each.arg or "" for each in node.keywords]
    for old in taken:
        for new in SIBLINGS.get(old, ()):
            yield 0, call(*arguments).replace(f"{old}=", f"{new}=")
    yield from ((1, call(*arguments, each)) for each in more if each.partition("=")[0] not in taken)
    yield from ((1, call(*positional, variable, *keywords)) for variable in scope.unread)


def _swapped(texts: list[str]) -> Iterator[list[str]]:
    for a, b in combinations(range(min(len(texts), 8)), 2):
        new = list(texts)
        new[a], new[b] = new[b], new[a]
        yield new


def _text(node: ast.expr) -> str:
    """Return the node's code, in brackets unless it is sure to need none."""
    is_atom = isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.Attribute)
    return ast.unparse(node) if is_atom else f"({ast.unparse(node)})"
