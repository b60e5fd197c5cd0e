"""A lab as one notebook, whose first code cell holds the toolkit, its checks and its data."""

from __future__ import annotations

import base64
import builtins
import bz2
import gzip
import io
import mimetypes
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from pathlib import PurePosixPath
from string import Template
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile, ZipInfo

from treeschool.notebook.lab import LAB_FILE
from treeschool.notebook.parsing import split
from treeschool.notebook.roles import GIVEN, PASTE
from treeschool.notebook.toolkit_cell import UNPACK, guard
from treeschool_grader.files import digest
from treeschool_grader.release.package_files import TEMPLATES, toolkit_code
from treeschool_grader.release.released_lab import ReleasedLab, as_file, source_of

_DATA, _TABLES = "treeschool/data/", "treeschool/data/files/"
_LINK = re.compile(r"""(\]\(|src=["'])([^)"'\s]+)""")
_ONE_LABS = re.compile(r"\blab_\d+\w+")


def one_file(lab: ReleasedLab) -> bytes:
    cells = [_with_pictures(cell, lab.files) for cell in _guarded(lab.notebook["cells"])]
    packed = _packed(carried_files(lab))
    template = Template((TEMPLATES / "release" / "unpack.py.in").read_text(encoding="utf-8"))
    source = template.substitute(
        unpack=UNPACK, digest=digest(packed), packed=base64.b64encode(packed).decode()
    )
    cell = {
        "cell_type": "code",
        "execution_count": None,
        "id": "toolkit",
        # Colab, JupyterLab and Kaggle each fold a cell in their own way.
        "metadata": {
            "cellView": "form",
            "deletable": False,
            "jupyter": {"source_hidden": True},
            "_kg_hide-input": True,
        },
        "outputs": [],
        "source": source.rstrip().splitlines(keepends=True),
    }
    cells.insert([each["cell_type"] for each in cells].index("code"), cell)
    return as_file(lab.notebook | {"cells": cells})


def _guarded(cells: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Begin each cell that would fail after a restart with a line that says what to do.

    The cell that imports the toolkit needs it unpacked, and the later ones need that import.
    """
    needed = None
    for cell in cells:
        source = source_of(cell)
        statements = split(source)[0] if cell["cell_type"] == "code" else ()
        imports = [s for s in statements if s.kind == "import" and "treeschool" in s.text]
        reads = {name for each in statements for name in each.reads_at_once} - set(dir(builtins))
        # A cell magic must stand first, and the grader knows the others by their first lines.
        if source.startswith(("%%", GIVEN, PASTE)):
            yield cell
        elif imports and needed is None:
            names = [name for each in imports for name in sorted(each.binds)]
            needed = "check" if "check" in names else next(iter(names), UNPACK)
            yield _with_guard(cell, UNPACK)
        elif needed and (imports or reads):
            yield _with_guard(cell, needed)
        else:
            yield cell


def _with_guard(cell: dict[str, Any], name: str) -> dict[str, Any]:
    metadata = deepcopy(cell["metadata"])
    # Or else nbgrader's Validate would tell the student that they had changed the cell.
    metadata.get("nbgrader", {}).pop("checksum", None)
    source = (guard(name) + source_of(cell)).splitlines(keepends=True)
    return cell | {"metadata": metadata, "source": source}


def _with_pictures(cell: dict[str, Any], files: Mapping[str, bytes]) -> dict[str, Any]:
    """Write into a text cell the course's pictures that it links to."""

    def inline(link: re.Match[str]) -> str:
        path = unquote(link[2]).removeprefix("./")
        kind = mimetypes.guess_type(path)[0] or ""
        if path not in files or not kind.startswith("image/"):
            return link[0]
        return f"{link[1]}data:{kind};base64,{base64.b64encode(files[path]).decode()}"

    if cell["cell_type"] != "markdown":
        return cell
    return cell | {"source": _LINK.sub(inline, source_of(cell)).splitlines(keepends=True)}


def carried_files(lab: ReleasedLab) -> dict[str, bytes]:
    """Return the toolkit, less the modules of other labs and the tables that this never reads."""
    toolkit = toolkit_code()
    modules = {name: code.decode() for name, code in toolkit.items() if name.endswith(".py")}
    # The text may suggest a table to try, and a case names its probe.
    suggested = re.findall(r"\bdata\.[\w.]+", "\n".join(map(source_of, lab.notebook["cells"])))
    cases = [content.decode() for name, content in lab.checks.items() if name != LAB_FILE]
    own = _labs_modules(modules, [*lab.code, *suggested, *cases])
    loaders = [code for name, code in modules.items() if name.startswith(_DATA)]
    readers = [*lab.code, *suggested, *(modules[n] for n in own if not n.startswith(_DATA))]
    reading = "\n".join([*lab.code, *_definitions_reached(loaders, readers)])

    def is_carried(name: str) -> bool:
        if name.startswith(_TABLES):
            stem = re.escape(PurePosixPath(name).name.partition(".")[0])
            return bool(re.search(rf"""["'/]{stem}["'.]""", reading))
        return name in own or not (name in modules and _ONE_LABS.search(name))

    files = {name: content for name, content in toolkit.items() if is_carried(name)}
    files |= {f"beside/{path}": content for path, content in lab.files.items()}
    public = lab.problems | lab.checks
    return files | {f"treeschool/public/{lab.name}/{name}": public[name] for name in public}


def _labs_modules(modules: Mapping[str, str], texts: Iterable[str]) -> set[str]:
    """Return the `lab_...` modules that these texts name, or that such a module imports."""
    by_lab = {name: found[0] for name in modules if (found := _ONE_LABS.search(name))}
    shared = (code for name, code in modules.items() if name not in by_lab)
    waiting, reached = [*texts, *map(_imports, shared)], set[str]()
    for text in waiting:
        named = set(_ONE_LABS.findall(text))
        new = sorted(name for name in by_lab.keys() - reached if by_lab[name] in named)
        reached.update(new)
        waiting += [_imports(modules[name]) for name in new]
    return reached


def _imports(code: str) -> str:
    return "\n".join(re.findall(r"(?m)^ *(?:from [\w.]+ import (?:\([^)]*\)|.*)|import .*)", code))


def _definitions_reached(modules: Iterable[str], readers: Iterable[str]) -> list[str]:
    """Return the modules' definitions that the readers name, and those that these name in turn."""
    definitions = defaultdict(list)
    for code in modules:
        for statement in split(code)[0]:
            for name in statement.binds - {"__all__"}:
                definitions[name].append(statement.text)
    texts = list(readers)
    n_readers = len(texts)
    for text in texts:
        for word in re.findall(r"\w+", re.sub(r'(?s)""".*?"""|#[^\n]*', "", text)):
            texts += definitions.pop(word, [])
    return texts[n_readers:]


def _packed(files: Mapping[str, bytes]) -> bytes:
    """Compress the files as one, tables too, for bzip2 makes them a third smaller than gzip."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            if name.startswith(_TABLES) and name.endswith(".csv.gz"):
                name, content = name.removesuffix(".gz") + ".plain", gzip.decompress(content)
            archive.writestr(ZipInfo(name), content)
    return bz2.compress(buffer.getvalue())
