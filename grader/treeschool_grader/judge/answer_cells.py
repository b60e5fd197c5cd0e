"""What is kept of a written answer's cells: their text, pictures and outputs, up to a limit."""

from __future__ import annotations

import base64
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from treeschool.notebook.document import joined_text
from treeschool.notebook.roles import Cell
from treeschool.notebook.written import FoundAnswer
from treeschool_grader.files import digest

TEXT_KEPT, OUTPUT_KEPT, PICTURES_MB = 20_000, 3_000, 8
_TOO_LONG = f"The written answer is shown up to {TEXT_KEPT:,} characters"
_TOO_LARGE = f"The written answer's pictures are shown up to {PICTURES_MB} MB"
STRAY_WORDS = "The notebook has other words near the written answer, which are not shown with it"
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}
_IMAGE = re.compile(r"!\[([^\[\]]*)\]\(\s*<?((?:[^()<>\"\n]|\([^()\n]*\))++)>?(?:\"[^\"\n]*\")?\)")
_IMAGE_TAG = re.compile(r"(?i)<img\b[^<>]{0,200}?\bsrc=[\"']([^\"'<>]++)[\"'][^<>]*>")
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


@dataclass
class AnswerCell:
    """One cell of a written answer, ready to show.

    Every picture is a data URL.

    pictures  those of a text cell, by the address that its source gives
    outputs   those of a code cell, each `{"text": ...}` or `{"picture": ...}`
    """

    kind: str
    source: str
    pictures: dict[str, str] = field(default_factory=dict)
    outputs: list[dict[str, str]] = field(default_factory=list)


@dataclass
class WrittenAnswer:
    """A student's answer to one question in words.

    `notes` say what may be missing. Only an answer that `is_blank` gets 0 without a person.
    """

    cells: list[AnswerCell] = field(default_factory=list)
    is_blank: bool = False
    notes: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> WrittenAnswer:
        cells = [AnswerCell(**cell) for cell in stored["cells"]]
        return cls(cells, stored["is_blank"], stored["notes"])

    @property
    def markdown(self) -> str:
        return "\n\n".join(
            f"```python\n{cell.source}\n```" if cell.kind == "code" else cell.source
            for cell in self.cells
        )

    @property
    def content(self) -> str:
        """A text that changes only if the student rewrites the answer, not if they run it again."""
        pictures = [digest(picture) for cell in self.cells for picture in cell.pictures.values()]
        return " ".join([*self.markdown.split(), *pictures])

    @property
    def version(self) -> str:
        # The letter keeps a spreadsheet from reading it as a number.
        return "v" + digest(self.content)


def kept_answer(found: FoundAnswer, files: Mapping[str, bytes]) -> WrittenAnswer:
    """Return what is stored of an answer. The `files` handed in beside it may hold its pictures."""
    album, kept, room = _Album(files), [], TEXT_KEPT
    for cell in found.cells:
        each = album.code_cell(cell) if cell.kind == "code" else album.text_cell(cell)
        each.source, room = each.source[:room], room - len(each.source)
        if each.source:
            kept.append(each)
        if room < 0:
            album.notes.append(_TOO_LONG)
            break
    notes = [*dict.fromkeys(album.notes), *[STRAY_WORDS] * found.has_strays]
    return WrittenAnswer(kept, found.has_marker and not (kept or notes), notes)


class _Album:
    """Collects one answer's pictures and outputs, until there is no more room."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files, self._room = files, PICTURES_MB * 2**20 * 4 // 3
        self.notes: list[str] = []

    def text_cell(self, cell: Cell) -> AnswerCell:
        """Give each picture that the text shows a short address, wherever it came from."""
        pictures: dict[str, str] = {}

        def shown(found: re.Match[str], label: str, address: str) -> str:
            picture = self._picture_at(address.strip(), cell)
            if picture is None:
                return found[0]
            name = f"attachment:{len(pictures) + 1}"
            if self._has_room(picture):
                pictures[name] = picture
                return f"![{label}]({name})"
            return "(a picture that is too large to show)"

        source = _IMAGE.sub(lambda found: shown(found, found[1], found[2]), cell.source)
        source = _IMAGE_TAG.sub(lambda found: shown(found, "", found[1]), source)
        return AnswerCell("markdown", source.strip(), pictures)

    def code_cell(self, cell: Cell) -> AnswerCell:
        outputs, room = [], OUTPUT_KEPT
        for output in _dicts(cell.saved.get("outputs")):
            if picture := _picture_in(output.get("data")):
                if self._has_room(picture):
                    outputs.append({"picture": picture})
            elif room > 0 and (text := _printed(output)):
                outputs.append({"text": text[:room] + "…" * (len(text) > room)})
                room -= len(text)
        return AnswerCell("code", cell.source.strip("\n"), outputs=outputs)

    def _picture_at(self, address: str, cell: Cell) -> str | None:
        if address.startswith("data:"):
            return address if PICTURE.fullmatch(address) else None
        attached = cell.saved.get("attachments")
        for name in (address, unquote(address)):
            if name.startswith("attachment:") and isinstance(attached, dict):
                if picture := _picture_in(attached.get(name.removeprefix("attachment:"))):
                    return picture
            content = self._files.get(posixpath.normpath(name), b"")
            for signature, kind in _SIGNATURES.items():
                if content.startswith(signature):
                    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
        return None

    def _has_room(self, picture: str) -> bool:
        if len(picture) > self._room:
            self.notes.append(_TOO_LARGE)
            return False
        self._room -= len(picture)
        return True


def _picture_in(bundle: Any) -> str | None:
    """Return the first picture among the forms in which a notebook stores one thing."""
    for kind, content in bundle.items() if isinstance(bundle, dict) else ():
        text = joined_text(content)
        if kind == "image/svg+xml" and "<" in text:
            text = base64.b64encode(text.encode()).decode()
        if PICTURE.fullmatch(picture := f"data:{kind};base64,{''.join(text.split())}"):
            return picture
    return None


def _printed(output: dict[str, Any]) -> str:
    if output.get("output_type") == "error":
        return f"{joined_text(output.get('ename'))}: {joined_text(output.get('evalue'))}"
    data = output.get("data")
    text = data.get("text/plain") if isinstance(data, dict) else output.get("text")
    return _COLOURS.sub("", joined_text(text)).rstrip()


def _dicts(value: Any) -> Iterator[dict[str, Any]]:
    return (each for each in (value if isinstance(value, list) else ()) if isinstance(each, dict))
