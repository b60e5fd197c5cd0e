"""The reference solutions: plain NumPy, one module a topic."""
