"""Colab, Kaggle and the course's website, where the open lab is not on the kernel's disk."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

from treeschool.notebook.document import Document
from treeschool.notebook.roles import Cell
from treeschool.notebook.toolkit_cell import without_toolkit

# On the website, Python is compiled to WebAssembly and runs in the reader's browser.
IN_PAGE = sys.platform == "emscripten"


@dataclass(frozen=True)
class Host:
    """A website that runs notebooks.

    `download` is the menu that saves the notebook on the student's computer.
    """

    name: str
    download: str


COLAB = Host("Colab", "File → Download → Download .ipynb")
KAGGLE = Host("Kaggle", "File → Download notebook")


def host() -> Host | None:
    # Kaggle first, since it has Colab's module too.
    if "KAGGLE_KERNEL_RUN_TYPE" in os.environ:
        return KAGGLE
    return COLAB if "google.colab" in sys.modules else None


def colab_notebook() -> bytes | None:
    """Ask Colab's page for the open notebook. The request is private, so it may fail in any way."""
    with suppress(Exception):
        reply = import_module("google.colab._message").blocking_request("get_ipynb", timeout_sec=30)
        return json.dumps(reply["ipynb"], ensure_ascii=False).encode()
    return None


def cells_run() -> Document:
    """Return the cells that this kernel has run, in order, those since changed or deleted too."""
    from IPython import get_ipython

    history = get_ipython().history_manager.input_hist_raw
    return Document([Cell("code", without_toolkit(source)) for source in history[1:]])
