"""Releasing a lab through nbgrader's exchange, without the answers of labs that are still open."""

from __future__ import annotations

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.exchange.default import ExchangeReleaseAssignment

from treeschool.notebook.lab import CHECKS
from treeschool_grader.authoring.lab_history import note_handed_out
from treeschool_grader.course import Course
from treeschool_grader.course.settings import load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole
from treeschool_grader.release.cautions import disclosure
from treeschool_grader.release.released_lab import as_file, public_checks
from treeschool_grader.release.withholding import copied_answers, withhold


class ReleaseAssignment(ExchangeReleaseAssignment):
    """Stock `release_assignment`, which withholds the same answers as `treeschool release`."""

    src_path: str

    def copy_files(self) -> None:
        course, lab = Course(Path(self.coursedir.root).resolve()), self.coursedir.assignment_id
        with TemporaryDirectory() as scratch:
            if lab in course.labs():
                self.src_path = str(shutil.copytree(self.src_path, Path(scratch, lab)))
                try:
                    self._withhold(course, lab, Path(self.src_path))
                except UsageError as error:
                    self.fail(str(error))
            super().copy_files()

    def _withhold(self, course: Course, lab: str, folder: Path) -> None:
        settings = load_settings(course)
        plan = disclosure(course, copied_answers(course, [lab]))
        for line in [*plan.lines, *plan.warnings]:
            self.log.warning("%s", line)
        note_handed_out(course, [lab], plan.shown)
        if plan.withheld[lab]:
            path = folder / f"{lab}.ipynb"
            notebook, checks = withhold(
                json.loads(path.read_bytes()),
                public_checks(course, settings, lab),
                plan.withheld[lab],
            )
            write_whole(path, as_file(notebook))
            for name, content in checks.items():
                write_whole(folder / CHECKS / name, content)
