"""The lessons' figures: one module for each lab, and the code that they share."""

from treeschool.plots.trees import draw_tree
from treeschool.plots.widgets import slider

__all__ = ["draw_tree", "slider"]
