"""The cells of version 0.1's labs, as digests, by which an older notebook's lesson is known."""

from __future__ import annotations

import hashlib
import json
from functools import cache
from pathlib import Path

from treeschool.notebook.old_names import with_new_names

FIRST_RELEASE = Path(__file__).with_suffix(".json")


def text_digest(kind: str, source: str) -> str:
    """Return a cell's digest. It is the same before and after its old names are rewritten."""
    text = with_new_names(source) if kind == "code" else source
    return hashlib.sha256(ascii(f"{kind} {text.strip()}").encode()).hexdigest()[:16]


@cache
def released_lesson(lab: str) -> frozenset[str]:
    """Return the digests of a released lesson's cells, so that none is taken for a student's work.

    Otherwise one wrong answer in an older notebook would have the whole lesson replayed.
    """
    # A one-file lab checks only its own notebook, so it may come without the record.
    labs = json.loads(FIRST_RELEASE.read_bytes())["labs"] if FIRST_RELEASE.is_file() else {}
    return frozenset(text for id, text in labs.get(lab, {}).items() if not id.startswith("answer_"))
