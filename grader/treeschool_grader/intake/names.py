"""Turning names that others chose into ones that every file system takes."""

from __future__ import annotations

import hashlib
import re
import unicodedata

# Besides what file systems forbid: what globs, URLs and HTML would read as their own.
UNSAFE = re.compile(r'[<>:"/\\|?*\[\]{}#%&`]')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
LONGEST_BYTES = 100


def printable(text: str) -> str:
    composed = unicodedata.normalize("NFC", text)
    return "".join(letter if letter.isprintable() else "_" for letter in composed)


def safe_name(text: str) -> str:
    """`text` itself where it is safe. A changed name ends in a digest, so two never meet."""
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
    """`wanted`, or `wanted-2` and so on. `taken` is in folded case, and gains the name."""
    name, count = wanted, 1
    while name.casefold() in taken:
        count += 1
        name = f"{wanted}-{count}"
    taken.add(name.casefold())
    return name


def name_key(name: str) -> str:
    """Equal for "Example, Ada", "ada_example" and "Adá Example"."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(sorted(re.findall(r"[^\W_]+", bare)))
