"""The sandbox's rules, kept by Python itself where the system does not enforce them.

This stops accidents, such as a scratch cell that deletes a file, and it shows a student what the
grader will refuse. It does not stop code that sets out to get round it.
"""

from __future__ import annotations

import builtins
import errno
import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import unquote

import numpy

# What every grader has, beside Python's own library.
LIBRARIES = """IPython ipywidgets joblib matplotlib mpl_toolkits numpy pandas psutil pylab scipy
    sklearn threadpoolctl tqdm treeschool xgboost""".split()
_SYSTEM = [
    "/usr",
    "/lib",
    "/lib64",
    "/sys",
    "/proc/self",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/System",
    "/Library",
    os.environ.get("SYSTEMROOT"),
]
_REFUSED = set(
    """os.chmod os.exec os.fork os.forkpty os.kill os.link os.mkdir os.posix_spawn os.rmdir os.spawn
    os.startfile os.symlink os.system shutil.rmtree socket.bind socket.connect socket.sendto
    socket.getaddrinfo socket.gethostbyname subprocess.Popen""".split()
)


def install(options: dict[str, Any]) -> None:
    """Refuse new processes, the network and other folders.

    course_libraries  also refuse to import any library but the course's and `more_libraries`
    restrict_writes   also have Landlock refuse to write in other folders, where there is Landlock
    """
    scratch = Path.cwd().resolve()
    if options.get("restrict_writes") and sys.platform == "linux":
        _restrict_writes(scratch)
    libraries = [sys.prefix, sys.base_prefix, Path(numpy.__file__).parents[1], *_SYSTEM]
    libraries += [Path(__file__).parents[1], *(p for p in sys.path if p.endswith("-packages"))]
    readable = [scratch, *(Path(folder).resolve() for folder in libraries if folder)]

    def require(path: Any, folders: list[Path]) -> None:
        if not isinstance(path, int | None) and (name := os.fsdecode(path)) != os.devnull:
            if not any(map(Path(name).resolve().is_relative_to, folders)):
                _refuse(name)

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in _REFUSED:
            _refuse(event)
        elif event == "open":
            require(args[0], [scratch] if args[2] & (os.O_WRONLY | os.O_RDWR) else readable)
        elif event == "sqlite3.connect":
            require(unquote(os.fsdecode(args[0]).removeprefix("file:")), [scratch])
        elif event in ("os.remove", "os.truncate", "os.rename", "os.utime", "os.chown"):
            for path in args[: 2 if event == "os.rename" else 1]:
                require(path, [scratch])

    real_import = builtins.__import__
    allowed = {*LIBRARIES, *sys.stdlib_module_names, *options.get("more_libraries", ())}

    def course_import(name: str, globals: Any = None, *args: Any, **kwargs: Any) -> Any:
        importer, top = globals or {}, name.partition(".")[0]
        is_own = importer.get("__name__") == "__main__" or _is_in(importer.get("__file__"), scratch)
        if is_own and top and top not in allowed:
            if (spec := find_spec(top)) and spec.origin and not _is_in(spec.origin, scratch):
                raise ModuleNotFoundError(f"{top} is not one of the course's libraries", name=top)
        return real_import(name, globals, *args, **kwargs)

    if options.get("course_libraries"):
        builtins.__import__ = course_import
    # Not every way of starting one is audited.
    BaseProcess.start = lambda _: _refuse("a new process")  # type: ignore[method-assign, assignment]
    sys.addaudithook(audit)


def _restrict_writes(scratch: Path) -> None:
    """Python's audit does not see what compiled code writes, such as XGBoost's `save_model`."""
    with suppress(Exception):
        from py_landlock import AccessFs, landlock_sys, prctl

        changes = AccessFs.WRITE_FILE | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
        rules = landlock_sys.create_ruleset(landlock_sys.RulesetAttr(handled_access_fs=changes))
        for path, access in [(scratch, changes), (Path(os.devnull), AccessFs.WRITE_FILE)]:
            place = os.open(path, vars(os)["O_PATH"])
            landlock_sys.add_rule(rules, landlock_sys.PathBeneathAttr(access, place))
        prctl.set_no_new_privs()
        landlock_sys.restrict_self(rules, None)


def _is_in(file: str | None, folder: Path) -> bool:
    return Path(os.path.abspath(file or os.sep)).is_relative_to(folder)


def _refuse(what: str) -> NoReturn:
    raise PermissionError(errno.EACCES, "Not allowed while grading", what)
