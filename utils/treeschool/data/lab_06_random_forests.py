"""Made-up tables for lab 06. Each seed gives a fresh sample from the same source."""

import numpy as np

_WORKING = np.arange(9) < 7
_GAUGE_ERRORS = np.array([0.45] + [0.7] * 8)


def moons(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return two noisy, interlocking arcs in the plane, labelled 0 and 1."""
    rng = np.random.default_rng(seed)
    y = np.arange(n) % 2
    angle = rng.uniform(0, np.pi, n)
    arc = np.column_stack([np.cos(angle), np.sin(angle)])
    return np.where(y[:, None] == 1, [1, 0.5] - arc, arc) + rng.normal(0, 0.3, (n, 2)), y


def gauges(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return nine noisy measurements of one quantity, and a noisy target.

    Gauge 0 is the most accurate. Gauges 7 and 8 are pure noise.
    """
    rng = np.random.default_rng(seed)
    quantity = rng.normal(size=n)
    X = quantity[:, None] * _WORKING + rng.normal(size=(n, 9)) * _GAUGE_ERRORS
    return X, 2 * quantity + rng.normal(size=n)


def true_gauge_target(X: np.ndarray) -> np.ndarray:
    """Return the mean target of rows with these readings: the best prediction there can be."""
    # Each gauge counts by its precision. The quantity's own distribution has precision 1.
    precisions = _WORKING / _GAUGE_ERRORS**2
    return 2 * X @ precisions / (1 + precisions.sum())
