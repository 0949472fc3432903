"""Names for the kinds of array that the package passes around, and distances between rows."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]


def squared_norms(X: Floats) -> Floats:
    return np.einsum("ij,ij->i", X, X)


def squared_distances(X: Floats, samples: Floats, their_norms: Floats) -> Floats:
    return np.maximum(squared_norms(X)[:, None] + their_norms - 2 * (X @ samples.T), 0)
