"""The ticks that `check` left in a saved notebook, and the library versions that gave them."""

from __future__ import annotations

import platform
import re
from contextlib import suppress
from functools import cache
from importlib import metadata

from treeschool.notebook.document import Document, saved_outputs

CHECKED_WITH = "checked_with"
_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "xgboost", "xgboost-cpu")
_TICK = re.compile(r"(?m)^✓ (.{1,200}): (?:all \d+ checks pass|the check passes)$")
_VERSIONS = re.compile(r"Python [\w.+, -]{1,200}")


@cache
def installed_versions() -> str:
    """Return the versions of Python and the course's libraries, as `Python 3.11.2, numpy 2.4.6`."""
    versions = [f"Python {platform.python_version()}"]
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{library} {metadata.version(library)}")
    return ", ".join(versions)


def saved_ticks(document: Document) -> dict[str, str]:
    """Return the exercises that a saved output shows as passed, each with the versions there.

    A student can write anything into an output, so a tick is a reason to look, and never proof.
    """
    ticks = {}
    for cell in document.cells:
        texts = saved_outputs(cell, "data", "text/plain")
        notes = saved_outputs(cell, "metadata", "text/html", CHECKED_WITH)
        for text, note in zip(texts, notes, strict=True):
            versions = _VERSIONS.fullmatch(note)
            for exercise in _TICK.findall(text):
                ticks[exercise] = versions[0] if versions else "versions that were not saved"
    return ticks
