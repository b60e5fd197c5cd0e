"""What commit 3fd2fc3 stored and promised. `record.py` says how it was made.

The tests here use only the command line, the public imports, nbgrader and files, so that no change
to the internals is a reason to edit them.
"""

import json
import tarfile
from pathlib import Path

from warm import run_module

HERE = Path(__file__).parent
INTERFACE = json.loads((HERE / "interface.json").read_bytes())
LABS = sorted({exercise["lab"] for exercise in INTERFACE["exercises"].values()})


def unpack(folder):
    """Write course/, solved/ and printed/ into `folder`."""
    with tarfile.open(HERE / "stored.tar.xz") as archive:
        # An attribute, since Python 3.11.3 and older have no filters.
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
    return folder


def treeschool(folder, *arguments, status=0):
    run = run_module("treeschool_grader", arguments, folder)
    assert run.returncode == status, run.stdout + run.stderr
    return run


def grade(course, *arguments):
    return json.loads(treeschool(course, "grade", *arguments, "--json").stdout)


def notebook(course, folder, lab):
    return course / folder / lab / f"{lab}.ipynb"
