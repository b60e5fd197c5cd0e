"""The IPython that runs a replay's magics. It is loaded only for a notebook that has some."""

from __future__ import annotations

import os
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from treeschool.run.steps import HARMLESS_MAGICS


class ReplayShell(InteractiveShell):
    """An IPython shell with no profile folder, history, windows or other programs."""

    db: Any = {}

    def init_ipython_dir(self, _: object) -> None:
        self.ipython_dir = os.getcwd()

    def _skip(self, *_: object, **__: object) -> Any:
        """Do nothing. In a kernel too, a `!` command that fails lets the cell go on."""

    init_profile_dir = init_virtualenv = enable_gui = system = _skip

    def init_history(self) -> None:
        self.config.HistoryManager.update(enabled=False, hist_file=":memory:")
        super().init_history()

    def init_user_ns(self) -> None:
        self.user_ns["get_ipython"] = self.get_ipython

    def init_magics(self) -> None:
        super().init_magics()
        for magics in self.magics_manager.magics.values():
            magics.update(dict.fromkeys(HARMLESS_MAGICS, self._skip))
