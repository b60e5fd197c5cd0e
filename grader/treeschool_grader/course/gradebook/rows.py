"""The two things that every write to nbgrader's tables needs."""

from __future__ import annotations

import sqlite3
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4


def put(db: sqlite3.Connection, table: str, key: dict[str, Any], **fields: Any) -> str:
    """Make or update the row with this unique `key`, and return its id. Only values are users'."""
    row = {"id": uuid4().hex} | key | fields
    changes = ", ".join(f"{name} = excluded.{name}" for name in fields or key)
    statement = (
        f"insert into {table} ({', '.join(row)}) values ({', '.join('?' * len(row))}) "
        f"on conflict ({', '.join(key)}) do update set {changes}"
    )
    db.execute(statement, list(row.values()))
    # A second statement, since `returning` needs SQLite 3.35.
    match = " and ".join(f"{name} = ?" for name in key)
    (found,) = db.execute(f"select id from {table} where {match}", list(key.values())).fetchone()
    return str(found)


def stored_time(moment: datetime | None) -> str | None:
    """Return a time as nbgrader keeps it: in UTC, with no zone."""
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}" if moment else None
