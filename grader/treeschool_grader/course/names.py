"""Names of students and files: making them safe to store and show, and comparing them."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Sequence

# Characters that file systems forbid, or that are special in globs, URLs and HTML.
UNSAFE = re.compile(r'[<>:"/\\|?*\[\]{}#%&`]')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
LONGEST_BYTES, MOST_NAMES = 100, 20
# The zero-width non-joiner and joiner, with which Persian and Indian names are spelt.
JOINERS = re.compile(r"(?<=[^\x00-\u05ff])[\u200c\u200d]")


def printable(text: str) -> str:
    """Return `text` with an underscore for each character that could disturb a terminal."""
    composed = unicodedata.normalize("NFC", text)
    if composed.isprintable():
        return composed
    return "".join(
        letter if letter.isprintable() or JOINERS.match(composed, place) else "_"
        for place, letter in enumerate(composed)
    )


def safe_name(text: str) -> str:
    """Return `text` if it is a safe file name, or else a safe version of it.

    A changed name ends in a hash of `text`, so that different names stay different.
    """
    text = unicodedata.normalize("NFC", text)
    name = UNSAFE.sub("_", printable(text)).lstrip(" .=+-@").rstrip(" .")
    name = name.encode()[:LONGEST_BYTES].decode(errors="ignore")
    if WINDOWS_DEVICE.fullmatch(name):
        name = f"_{name}"
    if name and name == text:
        return name
    digest = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:6]
    return f"{name or 'unnamed'}-{digest}"


def unused_name(wanted: str, taken: set[str]) -> str:
    """Return the first of `wanted`, `wanted-2`, ... that is not in `taken`, and add it there.

    `taken` holds case-folded names.
    """
    name, count = wanted, 1
    while name.casefold() in taken:
        count += 1
        name = f"{wanted}-{count}"
    taken.add(name.casefold())
    return name


def listed(names: Sequence[str], most: int = MOST_NAMES) -> str:
    """Return the first few of these names, and how many more there are."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def name_key(name: str) -> str:
    """Return a key that is equal for "Example, Ada", "ada_example" and "Adá Example"."""
    letters = unicodedata.normalize("NFKD", re.sub("['’`]", "", name.casefold()))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(sorted(re.findall(r"[^\W_]+", bare)))


def team_key(name: str) -> str:
    """Return a key that is equal for a team's name and for what Moodle makes of it in a zip."""
    cleaned = re.sub(r"""[&<>"`|':\\/]""", "", printable(name))
    return " ".join(JOINERS.sub(" ", cleaned).replace("_", " ").casefold().split())


def may_be_one_person(name: str, other: str, strictly: bool = False) -> bool:
    """Return whether two names share a word or, `strictly`, one has all the words of the other."""
    words, others = set(name_key(name).split()), set(name_key(other).split())
    return words <= others or others <= words or (not strictly and bool(words & others))
