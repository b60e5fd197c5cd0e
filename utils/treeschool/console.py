"""Text for an output that is not Unicode, such as a file or a pipe on Windows."""

from __future__ import annotations

import sys

_PLAIN = {
    **{"✓": "[ok]", "✗": "[x]", "○": "[ ]", "…": "...", "◀": "<--"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "−": "-"},
    **{"─": "-", "│": "|", "├": "+", "└": "`"},
}


def printable(text: str) -> str:
    """Return `text` with a substitute for each character that standard output cannot encode."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    lacking = {ord(sign): _PLAIN[sign] for sign in _PLAIN if not sign.encode(encoding, "ignore")}
    return text.translate(lacking).encode(encoding, "backslashreplace").decode(encoding)
