"""Lab 02's made-up rows, on which a deep tree learns the noise."""

from __future__ import annotations

import numpy as np

POND_RADIUS = 0.75


def pond(n_rows: int, seed: int = 3) -> tuple[np.ndarray, np.ndarray]:
    """Return points between -1 and 1, labelled 1 inside a round pond.

    About one label in ten is flipped.
    """
    rng = np.random.default_rng(seed)
    X = 2 * rng.random((n_rows, 2)) - 1
    is_wet = np.hypot(*X.T) < POND_RADIUS
    is_miscopied = rng.random(n_rows) < 0.1
    return X, (is_wet != is_miscopied).astype(int)
