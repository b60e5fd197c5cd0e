"""The students' toolkit: data, plots, the tree type and the checks. It holds no answer."""

from treeschool.tree import Ensemble, Node

__all__ = ["Ensemble", "Node"]
