"""Kill a command at one of its writes, in this process."""

import os
import sqlite3
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from treeschool_grader.course.record import Record


class Killed(BaseException):
    """No `except Exception` sees this."""


@contextmanager
def killed_at(write):
    """Let `write` writes pass and none after them, so that no `finally` block can tidy up.

    What it gives has `happened`, which says whether the block got that far.
    """
    kill = SimpleNamespace(writes=0, happened=False)

    def before_write(leave_half=None):
        kill.writes += 1
        if kill.writes > write:
            if leave_half and not kill.happened:
                leave_half()
            kill.happened = True
            raise Killed

    def guarded(function, leave_half=None):
        def call(*arguments, **options):
            before_write(leave_half and partial(leave_half, *arguments))
            return function(*arguments, **options)

        return call

    def half_a_file(path, content, *_):
        with path.open("wb" if isinstance(content, bytes) else "w") as file:
            file.write(content[: len(content) // 2])

    def half_a_line(record, _step):
        with record._path.open("ab") as file:
            file.write(b'{"time": "20')

    class Connection(sqlite3.Connection):
        committed = 0

        def __exit__(self, *error):
            if error[0] is None and self.total_changes > self.committed:
                before_write(self.rollback)
            self.committed = self.total_changes
            return super().__exit__(*error)

    with ExitStack() as stack:
        for owner, name, leave_half in [
            (os, "replace", None),
            (os, "unlink", None),
            (os, "rmdir", None),
            (Path, "write_bytes", half_a_file),
            (Path, "write_text", half_a_file),
            (Record, "append", half_a_line),
        ]:
            stack.enter_context(
                patch.object(owner, name, guarded(getattr(owner, name), leave_half))
            )
        connect = partial(sqlite3.connect, factory=Connection)
        stack.enter_context(patch.object(sqlite3, "connect", connect))
        with suppress(Killed):
            yield kill
