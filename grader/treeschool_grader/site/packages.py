"""Fetching the website's pinned packages, once, and running our scripts among them with Node."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.files import digest, package_files, write_whole

TEMPLATES = Path(__file__).parents[1] / "templates" / "site"
# NumPy's own wheel for the Pyodide in package.json. Change the two together.
_NUMPY = (
    "numpy==2.6.0 --hash=sha256:25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
)
_WHEEL_TAGS = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]


def cache_folder() -> Path:
    """Return the folder of all that can be made again. It is safe to delete."""
    return user_cache_path("treeschool", appauthor=False)


def kept(kind: str, inputs: str, make: Callable[[], Any]) -> Any:
    """Return what `make` gives for these inputs, from the cache if it was made before."""
    path = cache_folder() / kind / f"{digest(inputs)}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.is_file():
            write_whole(path, json.dumps(make()))
    return json.loads(path.read_bytes())


def program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise UsageError(
            f"Making the website needs Node.js 20 or newer, and `{name}` was not found. "
            "Install Node.js with npm, and run this again."
        )
    return path


@cache
def packages() -> Path:
    """Return a folder with `node_modules` and NumPy's wheel. The first call downloads them."""
    listing = (TEMPLATES / "package.json").read_bytes()
    folder = cache_folder() / f"packages-{digest(listing + _NUMPY.encode())}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "complete").exists():
            print("Downloading the website's packages. This is done once.", file=sys.stderr)
            write_whole(folder / "package.json", listing)
            write_whole(folder / "numpy.txt", _NUMPY)
            shutil.rmtree(folder / "node_modules", ignore_errors=True)
            quiet = ["--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
            _run([program("npm"), "install", "--ignore-scripts", *quiet], folder)
            download = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
            _run([*download, *_WHEEL_TAGS, "--requirement=numpy.txt"], folder)
            (folder / "complete").touch()
    return folder


def licences() -> str:
    """Return the name, version and licence of each package, with its text where it has one."""
    notices = ["NumPy's licence is in its zip file, and Python's is printed by `license()`."]
    for name in json.loads((TEMPLATES / "package.json").read_bytes())["dependencies"]:
        folder = packages() / "node_modules" / name
        about = json.loads((folder / "package.json").read_bytes())
        texts = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("LICEN[CS]E*"))]
        title = f"{name} {about['version']}, {about['license']}. {about.get('homepage', '')}"
        notices.append("\n\n".join([title, *texts]))
    return f"\n\n{'-' * 80}\n\n".join(notices)


def node(script: str, given: Any, files: Mapping[str, bytes] = {}) -> Any:
    """Run one of the scripts in `build/` on this value and these files. Return its result."""
    # Node looks for packages above a script, so the scripts are copied to where they are.
    with TemporaryDirectory(dir=packages()) as name:
        folder = Path(name)
        scripts = package_files(TEMPLATES / "build") | package_files(TEMPLATES / "web")
        for path, content in {**scripts, **files}.items():
            write_whole(folder / path, content)
        write_whole(folder / "given.json", json.dumps(given))
        _run([program("node"), f"build/{script}.js"], folder)
        return json.loads((folder / "result.json").read_bytes())


def _run(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        words = " ".join([Path(command[0]).stem, *command[1:4]])
        raise GraderError(f"`{words}` failed, so no website was made.\n{done.stderr[-3000:]}")
