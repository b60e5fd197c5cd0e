"""Writing a file whole, so that an interrupted run never leaves half of it; and digests."""

from __future__ import annotations

import hashlib
import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, making its folder. An equal file is left untouched."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_of(path)
    try:
        partial.write_bytes(data)
        os.replace(partial, path)
    except PermissionError as error:
        # Windows refuses to replace a file that is open, as a sheet often is in Excel.
        advice = "Close it in any other program, and check that you may write there."
        raise PermissionError(f"Cannot write {path}: {error.strerror}. {advice}") from None
    finally:
        partial.unlink(missing_ok=True)


def partial_of(path: Path) -> Path:
    """Return the file that `write_whole` leaves behind if it is killed."""
    # One fixed name, so that what a killed run left is reused and does not pile up.
    return path.with_name(f".{path.name}.partial")


def digest(content: str | bytes) -> str:
    """Return a short SHA-256, by which equal content is recognised."""
    data = content if isinstance(content, bytes) else ascii(content).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def zipped(files: Mapping[str, bytes], comment: bytes = b"") -> bytes:
    """Return a zip of these files, by name."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.comment = comment
        for name, content in files.items():
            # With no date, so that the same files always make the same zip.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def package_files(root: Path) -> dict[str, bytes]:
    """Read the files that `package_paths` lists."""
    return {name: path.read_bytes() for name, path in package_paths(root).items()}


def package_paths(root: Path) -> dict[str, Path]:
    """List a package's files, by their path from its name, without caches or the wheel's labs."""
    files: dict[str, Path] = {}
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(
            f for f in folders if f not in ("__pycache__", "shipped") and f[0] != "."
        )
        paths = [Path(folder, name) for name in sorted(names) if name[0] != "."]
        files |= {path.relative_to(root.parent).as_posix(): path for path in paths}
    return files
