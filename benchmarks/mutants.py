"""How hard the tests bite: make one small change to a model answer, and see if it loses points.

    python benchmarks/mutants.py [LAB]... [--only EXERCISE]

A mutant that keeps its points is a survivor. survivors/LAB.toml says why each one is still a
right answer. The exit status is 1 if a survivor is not explained there, or an entry is out of use.
"""

from __future__ import annotations

import argparse
import ast
import copy
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from treeschool.notebook.roles import START
from treeschool_grader.course import Course
from treeschool_grader.judge.submission import Judge
from treeschool_grader.labs.course_lab import load_lab
from treeschool_grader.sandbox.client import Sandbox

HERE = Path(__file__).resolve().parent
OPERATORS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
PAIRS = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("any", "all")]
OPPOSITES = dict(PAIRS) | {b: a for a, b in PAIRS} | {"mean": "sum", "sum": "mean"}


def variants(node: ast.AST) -> Iterator[ast.AST]:
    """What this one node might be mistyped as."""

    def changed(**fields: Any) -> ast.AST:
        twin = copy.copy(node)
        vars(twin).update(fields)
        return twin

    match node:
        case ast.Compare(ops=ops):
            for n, operator in enumerate(ops):
                for other in OPERATORS[type(operator)]:
                    yield changed(ops=[*ops[:n], other(), *ops[n + 1 :]])
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (changed(op=other()) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + step) for step in (1, -1))
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield changed(attr=OPPOSITES[name])
        case ast.Call(func=ast.Name(id=name)) if name in OPPOSITES and name != "sum":
            yield changed(func=ast.Name(OPPOSITES[name], ast.Load()))
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if isinstance(node, ast.stmt) and not is_docstring:
        yield ast.Pass()


class Swap(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> Any:
        return self.new if node is self.old else self.generic_visit(node)


def mutants(cell: str) -> Iterator[tuple[str, str]]:
    """Each mutant's description and code."""
    first_line = cell[: cell.index(START)].count("\n") + 1
    original = ast.unparse(ast.parse(cell)).split("\n")
    seen: Counter[str] = Counter()
    for place, node in enumerate(ast.walk(ast.parse(cell))):
        if getattr(node, "lineno", 0) <= first_line:
            continue
        for number in range(len(list(variants(node)))):
            tree = ast.parse(cell)
            old = list(ast.walk(tree))[place]
            code = ast.unparse(Swap(old, list(variants(old))[number]).visit(tree))
            pairs = zip(original, code.split("\n"), strict=False)
            before, after = next((a.strip(), b.strip()) for a, b in pairs if a != b)
            change = f"drop: {before}" if after == "pass" else f"{before} => {after}"
            seen[change] += 1
            yield change + (f" ({seen[change]})" if seen[change] > 1 else ""), code


def survey(course: Course, lab: str, only: str | None, sandbox: Sandbox) -> Counter[str]:
    loaded, account = load_lab(course, lab, "mutants"), HERE / "survivors" / f"{lab}.toml"
    judge = Judge(loaded, sandbox)
    reasons = tomllib.loads(account.read_text(encoding="utf-8")) if account.exists() else {}
    tally: Counter[str] = Counter()
    for name, cell in loaded.exercises.items():
        if only not in (None, name):
            continue
        unused = set(reasons.get(name, ()))
        for change, code in mutants(cell):
            tally["mutants"] += 1
            if not judge.findings(loaded.code_with({name: code}), [name])[0].passed:
                tally["caught"] += 1
            elif change in unused:
                unused.remove(change)
                tally["explained"] += 1
            else:
                tally["unexplained"] += 1
                print(f"  survivor in {name}: {change}", flush=True)
        for change in unused:
            tally["out of use"] += 1
            print(f"  no such survivor in {name}: {change}", flush=True)
    return tally


def line(label: str, tally: Counter[str]) -> str:
    return (
        f"{label}: {tally['caught']} of {tally['mutants']} caught "
        f"({tally['caught'] / max(tally['mutants'], 1):.1%}), "
        f"{tally['explained']} survivors explained, {tally['unexplained']} not"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Grade mutants of the model answers.")
    parser.add_argument("labs", nargs="*", metavar="LAB")
    parser.add_argument("--only", metavar="EXERCISE")
    options = parser.parse_args()
    course, sandbox = Course.at(HERE.parent), Sandbox()
    total: Counter[str] = Counter()
    for lab in map(course.lab_named, options.labs or course.labs()):
        tally = survey(course, lab, options.only, sandbox)
        print(line(lab, tally), flush=True)
        total += tally
    print(line("all", total))
    sys.exit(bool(total["unexplained"] or total["out of use"]))


if __name__ == "__main__":
    main()
