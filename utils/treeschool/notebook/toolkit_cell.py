"""The cell in which a one-file lab carries the toolkit. No grader may run it."""

import re

UNPACK = "_unpack_treeschool"
# Known by its code, since Colab drops metadata and a script has no cells.
_UNPACKING = re.compile(rf"(?m)^def {UNPACK}\(\):.*(?:\n(?:[ \t#].*)?$)*+|^{UNPACK}\(\)")


def without_toolkit(source: str) -> str:
    """Blank the lines that unpack the toolkit. Any that a student added keep their numbers."""
    if UNPACK not in source:
        return source
    return _UNPACKING.sub(lambda found: "\n" * found[0].count("\n"), source)
