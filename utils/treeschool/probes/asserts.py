"""The probe that runs an instructor's test cell among the student's names."""

from __future__ import annotations

import ast
import numbers
import sys
from collections.abc import Sequence
from typing import Any

from treeschool.model.values import brief


def run_statements(_answer: object, statements: Sequence[str]) -> Any:
    """Run the statements of a test cell.

    Return the position and message of the first that fails. If none does, return the last one's
    value where that is a number, which nbgrader takes as the points.
    """
    notebook, value = vars(sys.modules["__main__"]), None
    for position, text in enumerate(statements):
        try:
            value = _run(text, notebook)
        except AssertionError as error:
            return [position, str(error)]
        except (Exception, SystemExit, KeyboardInterrupt):
            raise
        except BaseException as error:
            # This is how `pytest.raises` and `pytest.fail` report a failure.
            return [position, str(error)]
    return value if isinstance(value, numbers.Real) and not isinstance(value, bool) else None


def _run(text: str, notebook: dict[str, Any]) -> Any:
    """Run one statement. Where `assert got == right` fails, the message says what `got` was."""
    module = ast.parse(text)
    match module.body:
        case [ast.Expr(expression)]:
            return eval(_compiled(ast.Expression(expression), "eval"), notebook)
        case [ast.Assert(ast.Compare(left) as comparison)] if not isinstance(left, ast.Constant):
            got = eval(_compiled(ast.Expression(left), "eval"), notebook)
            comparison.left = ast.copy_location(ast.Name("<left>", ast.Load()), left)
            try:
                exec(_compiled(module, "exec"), notebook, {"<left>": got})
            except AssertionError as error:
                raise AssertionError(f"the left side is {brief(got, 12)}\n{error}") from None
        case _:
            exec(_compiled(module, "exec"), notebook)
    return None


def _compiled(tree: ast.Module | ast.Expression, mode: str) -> Any:
    return compile(tree, "<test>", mode, dont_inherit=True)
