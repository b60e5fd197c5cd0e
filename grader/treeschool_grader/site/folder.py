"""The website's folder: replacing an earlier edition in it, and showing it in a browser."""

from __future__ import annotations

import json
import threading
import webbrowser
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from treeschool_grader.authoring.transaction import files_under, put
from treeschool_grader.errors import UsageError
from treeschool_grader.files import partial_of, write_whole

# Lists our files, so that the next edition removes them and no others.
LISTING = ".treeschool-site.json"
# A browser keeps work by address, so the port must be the same each time.
PORT = 8733


def require_room(folder: Path) -> None:
    """Refuse a folder that is not a site of ours and has files, but for a host's own."""
    others = (name for name in files_under(folder) if name[0] != "." and name != "CNAME")
    if folder.is_file() or (not (folder / LISTING).is_file() and next(others, None)):
        raise UsageError(
            f"{folder} is neither empty nor a site of Treeschool's. Name a new folder."
        )
    _listed(folder)


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the site. No journal keeps the old files, since they may hold answers."""
    old = _listed(folder)
    write_whole(folder / LISTING, json.dumps(sorted({*old, *files}), indent=0))
    for name in old.difference(files):
        partial_of(folder / name).unlink(missing_ok=True)
        put(folder, name, None)
    for name, content in files.items():
        write_whole(folder / name, content)
    write_whole(folder / LISTING, json.dumps(sorted(files), indent=0))


def _listed(folder: Path) -> set[str]:
    """Return the files of the earlier edition. None is outside the folder."""
    if not (folder / LISTING).is_file():
        return set()
    try:
        names = json.loads((folder / LISTING).read_bytes())
        return {n for n in names if (folder / n).resolve().is_relative_to(folder.resolve())}
    except (ValueError, TypeError) as error:
        raise UsageError(f"{folder / LISTING} is damaged ({error}). Name a new folder.") from None


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        """Keep the terminal quiet."""


def server_for(folder: Path, port: int) -> ThreadingHTTPServer:
    """Return a server of the folder, which only this computer can reach."""
    return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))


def show(folder: Path, tell: Callable[[str], object]) -> None:
    """Serve the site and open it, until Ctrl-C."""
    try:
        server = server_for(folder, PORT)
    except OSError as error:
        raise UsageError(
            f"The site is made, but port {PORT} cannot be used ({error.strerror}). If the site is "
            "open from another terminal, reload its page."
        ) from None
    with server, suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{PORT}/"
        tell(f"The site is at {address}. To stop it, press Ctrl-C.")
        # A browser in the terminal would wait for the page before `open` returned.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
