"""Names for the kinds of array that the package passes around, and distances between rows."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]


def take_rows(X: Floats, rows: Ints) -> Floats:
    """`X[rows]`, but a column-major matrix stays so, which is three times as fast."""
    return X.T.take(rows, axis=1).T if X.flags.f_contiguous else X[rows]


def squared_norms(X: Floats) -> Floats:
    return np.einsum("ij,ij->i", X, X)


def squared_distances(X: Floats, samples: Floats, their_norms: Floats) -> Floats:
    distances = X @ samples.T  # changed in place, as copies would cost more than a short product
    distances *= -2
    distances += (their_norms if X is samples else squared_norms(X))[:, None]
    distances += their_norms
    return np.maximum(distances, 0, out=distances)
