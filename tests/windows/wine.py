"""A Windows Python under Wine, made once and kept in the user's cache folder."""

import compileall
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "treeschool-wine"
# Under Wine 8, the `platform` module of Python 3.12 aborts.
VERSION = "3.11"
PYTHON = CACHE / "python" / "python.exe"
LINKER = "x86_64-w64-mingw32-ld"
TOOLS = {"wine": "wine and wine64", LINKER: "binutils-mingw-w64-x86-64", "micromamba": "micromamba"}


def lacking():
    """Return why Wine cannot be used here, or None."""
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        return "The tests under Wine need Linux on x86-64."
    missing = [package for tool, package in TOOLS.items() if not shutil.which(tool)]
    return f"The tests under Wine need {', '.join(missing)}." if missing else None


def on_windows(argument):
    return "Z:" + str(argument).replace("/", "\\") if isinstance(argument, Path) else str(argument)


def environment(**more):
    kept = {name: os.environ[name] for name in ("HOME", "PATH") if name in os.environ}
    return kept | {
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(CACHE / "prefix"),
        "WINEDEBUG": "-all",
        # No debugger's window, no offer to fetch Mono or Gecko, and Microsoft's own C library.
        "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml,winemenubuilder.exe=d;ucrtbase=n,b",
        **{name: on_windows(value) for name, value in more.items()},
    }


def run(*command, cwd=None, status=0, **variables):
    """Run a Windows program, and return its output, which is in Windows' own encoding."""
    done = subprocess.run(
        ["wine", *map(on_windows, command)],
        cwd=cwd,
        env=environment(**variables),
        input="",
        capture_output=True,
        encoding="cp1252",
        errors="replace",
        timeout=1800,
    )
    assert done.returncode == status, f"Status {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


@contextmanager
def booted():
    """Keep Wine running, so that each command does not wait for it to start and to stop."""
    prepare()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["wine", "cmd"], env=environment(), **pipes) as shell:
        shell.stdout.readline()
        try:
            yield
        finally:
            shell.stdin.write(b"exit\r\n")


def install(folder, *requirements):
    """Install Windows' builds into a folder. Linux's uv does that far sooner than Wine's pip."""
    uv = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--link-mode", "copy"]
    target = ["--python-platform", "windows", "--python-version", VERSION, "--target", folder]
    subprocess.run([*uv, *target, *requirements], check=True)


def prepare():
    """Make the Python with the project's dependencies, but without the project."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = hashlib.sha256(repr(project["dependencies"]).encode()).hexdigest()
    stamp, home = CACHE / "installed", PYTHON.parent
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        if not stamp.exists():
            shutil.rmtree(home, ignore_errors=True)
            run("winecfg", "-v", "win10")
            create = ["micromamba", "create", "-qy", "-p", home, "--platform", "win-64"]
            packages = ["--override-channels", "-c", "conda-forge", f"python={VERSION}"]
            subprocess.run([*create, *packages], check=True)
            _link_missing_library(home)
        if not stamp.exists() or stamp.read_text() != wanted:
            install(home / "Lib/site-packages", *project["dependencies"])
            stamp.write_text(wanted)


def install_project(folder, source=ROOT):
    """Install Treeschool from its wheel, compiled as pip would leave it."""
    install(folder, "--no-deps", source)
    if sys.version.startswith(VERSION):
        compileall.compile_dir(folder, quiet=2)


def _link_missing_library(folder):
    """Wine 8 lacks the source of random numbers that wheels written in Rust ask for."""
    exports = folder / "bcryptprimitives.def"
    exports.write_text(
        "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
    )
    subprocess.run(
        [LINKER, "--shared", "-e", "0", "-o", exports.with_suffix(".dll"), exports], check=True
    )
