"""What a rule returns for a wrong result."""

from __future__ import annotations

import re


class Complaint(str):
    """A sentence for the student, with an `id` that stays the same when it is reworded."""

    id: str

    def __new__(cls, id: str, sentence: str) -> Complaint:
        complaint = super().__new__(cls, sentence)
        complaint.id = id
        return complaint

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.id, str(self)


def complaint_id(complaint: str) -> str:
    """Return the id. A plain string is known by its words, since its numbers vary by case."""
    if isinstance(complaint, Complaint):
        return complaint.id
    return " ".join(re.findall(r"[A-Za-z]{2,}", complaint))
