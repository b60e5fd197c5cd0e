"""Shapley values of many leaves for many rows at once, as matrix products.

A Shapley weight is an integral: 1 / (d · C(d − 1, s)) = ∫ tˢ (1 − t)^(d − 1 − s) dt over [0, 1].
So a leaf gives its feature j

    value · (o_j − z_j) · ∫ Π_{k ≠ j} (z_k · (1 − t) + o_k · t) dt.

The product is a polynomial of degree d − 1, which Gauss-Legendre quadrature integrates exactly
from ⌈d / 2⌉ points. Each o is 0 or 1, so the logarithm of the product is linear in o.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def leaf_shares(values: Floats, z: Floats, o: NDArray[np.bool_]) -> Floats:
    """Return what each leaf gives to each feature on its path, for each row.

    values is (leaves,), z is (leaves, d) and above 0, and o and the result are (leaves, d, rows).
    """
    t, weights = _quadrature((z.shape[1] + 1) // 2)
    if_failed = z[:, None, :] * (1 - t[:, None])  # each factor: (leaves, points, d)
    if_passed = if_failed + t[:, None]
    products = np.log(if_passed / if_failed) @ o.astype(float)
    products += np.log(if_failed).sum(axis=2, keepdims=True)
    np.exp(products, out=products)

    # Divide j's own factor out again. Where o_j is 0, z_j cancels, so all such j get one share.
    scale = values[:, None] * weights
    passed = (scale[:, :, None] * (1 - z[:, None, :]) / if_passed).transpose(0, 2, 1) @ products
    failed = (-scale / (1 - t))[:, None, :] @ products
    return np.where(o, passed, failed)


@cache
def _quadrature(n_points: int) -> tuple[Floats, Floats]:
    """Return Gauss-Legendre points and weights for the interval from 0 to 1."""
    points, weights = np.polynomial.legendre.leggauss(n_points)
    return (points + 1) / 2, weights / 2
