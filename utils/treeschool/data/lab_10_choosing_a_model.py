"""The made-up tables of lab 10."""

from __future__ import annotations

import numpy as np

_N_TRAIN = 300
_N_USELESS = 2


def sensor_table(
    rng: np.random.Generator, *, hard: bool = True, n_test: int = 1000
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return (X_train, y_train, X_test, y_test) for a building's use of power.

    There are 300 training rows. Power rises both in the cold and in the heat. Two columns are
    noise, and the others are noisy thermometers: three, or in a hard table eight, which are also
    nonlinear. Each column has its own units, and the columns come in a random order.
    """
    n_rows, n_sensors = _N_TRAIN + n_test, 8 if hard else 3
    n_features = n_sensors + _N_USELESS
    warmth = rng.uniform(-1, 1, n_rows)
    sensors = warmth[:, None] + rng.normal(0, 0.25, (n_rows, n_sensors))
    if hard:
        sensors = np.exp(3.5 * sensors)
    useless = rng.normal(0, 0.6, (n_rows, _N_USELESS))
    X = np.hstack([sensors, useless])[:, rng.permutation(n_features)]
    X = (X * rng.uniform(20, 60, n_features) + rng.uniform(0, 50, n_features)).round(2)
    y = (20 + 8 * warmth + 20 * np.abs(warmth) + rng.normal(0, 1, n_rows)).round(1)
    return X[:_N_TRAIN], y[:_N_TRAIN], X[_N_TRAIN:], y[_N_TRAIN:]
