"""nbgrader's exchange, for a course in which some work came by another way."""

from __future__ import annotations

from glob import glob
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback

RECEIPTS = ("timestamp.txt", "submission_secret.txt")


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Passes over students who did not use the exchange, where the stock one stops at them."""

    def copy_files(self) -> None:
        folders = map(Path, glob(self.src_path))
        others = [f.parent.name for f in folders if not all((f / r).is_file() for r in RECEIPTS)]
        if others:
            self.log.warning("Not from the exchange, so send these yourself: %s", ", ".join(others))
        before = self.coursedir.student_id_exclude
        self.coursedir.student_id_exclude = ",".join(filter(None, [before, *others]))
        try:
            super().copy_files()
        finally:
            self.coursedir.student_id_exclude = before
