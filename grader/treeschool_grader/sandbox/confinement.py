"""Linux confinement: Landlock for files, seccomp for all that Landlock leaves open.

Landlock does not cover UDP, Unix sockets by path, chmod and its kin, new processes, or other
processes' limits. So system calls are allowed by name, and every other one is refused.
"""

from __future__ import annotations

import ctypes
import errno
import os
import socket
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy

import treeschool
from treeschool.run.guard import LIBRARIES

assert sys.platform == "linux"

_SYSTEM = [
    "/usr/lib",
    "/usr/lib64",
    "/lib",
    "/lib64",
    "/etc/ld.so.cache",
    "/usr/share/zoneinfo",
    "/sys/devices/system/cpu",
    "/dev/urandom",
]
_SECRET_PACKAGES = ("treeschool_grader", "treeschool_reference")
_ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek close getdents getdents64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getcwd chdir fchdir ftruncate fsync fdatasync unlink unlinkat rename renameat
    renameat2 dup dup2 dup3 pipe pipe2 poll ppoll select pselect6 umask
    epoll_create1 epoll_ctl epoll_wait epoll_pwait sendto recvfrom getsockname getsockopt
    mmap munmap mremap mprotect madvise brk mbind futex set_robust_list rseq membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause setitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid gettid getppid getuid geteuid getgid getegid getrlimit getrandom getcpu uname sysinfo
    sched_yield sched_getaffinity exit exit_group
""".split()
_CLONE_THREAD = 0x10000
# F_DUPFD to F_SETFL, and F_DUPFD_CLOEXEC. F_SETOWN would aim SIGIO at another process.
_ALLOWED_FCNTLS = (0, 1, 2, 3, 4, 1030)
# TCGETS, FIONBIO, FIONCLEX and FIOCLEX, which Python uses in opening a file.
_ALLOWED_IOCTLS = (0x5401, 0x5421, 0x5450, 0x5451)
_PR_SET_NO_NEW_PRIVS, _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 38, 22, 2


def restrict_files(scratch: Path, private: Iterable[Path], newest: int | None = None) -> int:
    """From now on read only Python and its libraries, and write only files in `scratch`.

    Return the version of Landlock that does it, up to `newest`, or 0 if there is none.
    """
    try:
        from py_landlock import AccessFs, Landlock, LandlockError, get_abi_version
    except ImportError:
        return 0
    try:
        version = get_abi_version() if newest is None else min(newest, get_abi_version())
    except LandlockError:
        return 0
    if not version:
        return 0
    libraries = _library_folders()
    hidden = {path.resolve() for path in private} | set(_secret_packages(libraries))
    rules = Landlock(strict=False)
    vars(rules)["_abi_version"] = version
    # Imports list a folder, even one that holds a hidden package.
    rules.add_path_rule(*filter(Path.is_dir, libraries), access=AccessFs.READ_DIR)
    for library in libraries:
        rules.add_path_rule(*_all_but(library, hidden), access=AccessFs.READ_FILE)
    read_write = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    rules.add_path_rule(os.devnull, access=read_write)
    # No folders or links, so that emptying it is one listing.
    flat = AccessFs.READ_DIR | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
    rules.add_path_rule(scratch, access=read_write | flat)
    rules.apply()
    return int(version)


def library_files() -> list[Path]:
    """Return a file of Python's own library, and one of each library that an answer may import."""
    specs = filter(None, map(find_spec, ["json", *LIBRARIES]))
    return [Path(spec.origin) for spec in specs if spec.origin]


def _library_folders() -> set[Path]:
    folders = [
        *map(Path, _SYSTEM),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        *(Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")),
        *(Path(entry) for entry in sys.path if entry.endswith("-packages")),
        Path(numpy.__file__).parents[1],
        Path(treeschool.__file__).parent,
    ]
    return {folder.resolve() for folder in folders if os.path.exists(folder)}


def _secret_packages(libraries: set[Path]) -> Iterator[Path]:
    """Yield every installed copy of the grader and the reference, not only the one in use."""
    for name in _SECRET_PACKAGES:
        places = [Path(entry, name) for entry in sys.path]
        for library in filter(Path.is_dir, libraries):
            places += [library / name, *library.glob(f"python*/*-packages/{name}")]
        yield from (place.resolve() for place in places if os.path.exists(place))


def _all_but(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Yield the parts of `path` that hold nothing hidden, since Landlock can only allow."""
    if path in hidden:
        return
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
        return
    for entry in path.iterdir():
        target = entry.resolve()
        if not entry.is_symlink():
            yield from _all_but(entry, hidden)
        elif os.path.exists(target) and not any(
            secret.is_relative_to(target) or target.is_relative_to(secret) for secret in hidden
        ):
            yield target


def system_call_filter() -> Callable[[], None] | None:
    """Return a function that confines the process that calls it, or None without seccomp."""
    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError):
        return None
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in _ALLOWED_CALLS:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(seccomp.ALLOW, name)
    # Before version 3, Landlock lets O_TRUNC empty a file that is not opened for writing.
    for name, place in (("open", 1), ("openat", 2)):
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            for mask, flags in ((os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)):
                rules.add_rule(
                    seccomp.ALLOW, name, seccomp.Arg(place, seccomp.MASKED_EQ, mask, flags)
                )
    # For asyncio. The two ends of a stream reach only each other, and no other socket can be made.
    stream = seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)
    rules.add_rule(seccomp.ALLOW, "socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), stream)
    threads_only = seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)
    rules.add_rule(seccomp.ALLOW, "clone", threads_only)
    # The flags of clone3 cannot be inspected. Told that it is missing, glibc uses clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))
    for name, commands in (("fcntl", _ALLOWED_FCNTLS), ("ioctl", _ALLOWED_IOCTLS)):
        for command in commands:
            rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(1, seccomp.EQ, command))
    # Compiled once, here: `rules.load()` would compile it again for every answer.
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        code = file.read()
    program = _FilterProgram(len(code) // 8, code)
    prctl = ctypes.CDLL(None, use_errno=True).prctl
    prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]

    def install() -> None:
        if prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or prctl(
            _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program), 0, 0
        ):
            raise OSError(ctypes.get_errno(), "seccomp refused the filter")

    return install if _works_in_a_child(install) else None


class _FilterProgram(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("code", ctypes.c_char_p)]


def _works_in_a_child(install: Callable[[], None]) -> bool:
    if (pid := os.fork()) == 0:
        try:
            install()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0
