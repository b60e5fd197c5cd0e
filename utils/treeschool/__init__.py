"""The students' toolkit: data, plots, the tree type and the checks. It holds no answer."""

from treeschool.checking.live import CheckFailed, case_argument, check, needs
from treeschool.checking.saved import check_saved
from treeschool.tree import Ensemble, Node
from treeschool.worked_solutions import reveal

__all__ = [
    "CheckFailed",
    "Ensemble",
    "Node",
    "case_argument",
    "check",
    "check_saved",
    "needs",
    "reveal",
]
