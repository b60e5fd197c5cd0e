"""Made-up data from known functions, with few enough features to plot and a little noise."""

from __future__ import annotations

import numpy as np


def true_wave(x: np.ndarray) -> np.ndarray:
    """Return the rising wave to which `noisy_wave` adds noise."""
    return 0.6 * x + 2 * np.sin(x)


def noisy_wave(n_rows: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return X of shape (n_rows, 1), from 0 to 10, and targets: the wave plus noise (sd 0.7)."""
    rng = np.random.default_rng(seed)
    x = 10 * rng.random(n_rows)
    return x.reshape(-1, 1), true_wave(x) + 0.7 * rng.standard_normal(n_rows)


def disc(n_rows: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return X of shape (n_rows, 2), from -1 to 1, and labels: +1 inside a circle, else -1."""
    X = 2 * np.random.default_rng(seed).random((n_rows, 2)) - 1
    return X, np.where(np.hypot(*X.T) < 0.75, 1, -1)
