"""The probe that runs an instructor's test cell among the student's names."""

from __future__ import annotations

import numbers
import sys
from collections.abc import Sequence
from typing import Any


def run_statements(_answer: object, statements: Sequence[str]) -> Any:
    """Run the statements of a test cell.

    Return the position and message of the first that fails. If none does, return the last one's
    value where that is a number, which nbgrader takes as the points.
    """
    notebook, value = vars(sys.modules["__main__"]), None
    for position, text in enumerate(statements):
        try:
            code = compile(text, "<test>", "eval", dont_inherit=True)
        except SyntaxError:
            code = compile(text, "<test>", "exec", dont_inherit=True)
        try:
            value = eval(code, notebook)
        except AssertionError as error:
            return [position, str(error)]
        except (Exception, SystemExit, KeyboardInterrupt):
            raise
        except BaseException as error:
            # This is how `pytest.raises` and `pytest.fail` report a failure.
            return [position, str(error)]
    return value if isinstance(value, numbers.Real) and not isinstance(value, bool) else None
