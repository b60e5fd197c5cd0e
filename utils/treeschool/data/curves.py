"""Made-up rows with a known truth, few enough features to draw, and a little noise."""

from __future__ import annotations

import numpy as np


def true_wave(x: np.ndarray) -> np.ndarray:
    """The rising wave that `noisy_wave` scatters around."""
    return 0.6 * x + 2 * np.sin(x)


def noisy_wave(n_rows: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """X of shape (n_rows, 1), between 0 and 10, and targets: the wave plus noise of size 0.7."""
    rng = np.random.default_rng(seed)
    x = 10 * rng.random(n_rows)
    return x.reshape(-1, 1), true_wave(x) + 0.7 * rng.standard_normal(n_rows)


def disc(n_rows: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """X of shape (n_rows, 2), between -1 and 1, and labels: +1 inside a circle, -1 outside."""
    X = 2 * np.random.default_rng(seed).random((n_rows, 2)) - 1
    return X, np.where(np.hypot(*X.T) < 0.75, 1, -1)
