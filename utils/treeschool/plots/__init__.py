"""The lessons' figures: one module a lab, and the pieces that they share."""

from treeschool.plots.trees import draw_tree
from treeschool.plots.widgets import slider

__all__ = ["draw_tree", "slider"]
