"""The reference solutions: plain NumPy, one module a topic."""

from treeschool_reference.margins import predict_margin

__all__ = ["predict_margin"]
