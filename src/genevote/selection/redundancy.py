"""Selection by gene-against-gene correlation."""

import numpy as np

from genevote.arrays import Floats, Ints, Mask
from genevote.selection.base import Selector, check_correlation
from genevote.selection.training import Training, unit_columns

BLOCK, TILE = 256, 1024  # a block against a tile gives 1 MB of correlations, which stays in cache
SINGLE_PRECISION_ERROR = 1e-5


class RedundancyFilter(Selector):
    """Drop each gene that correlates with an earlier one. The voting paper's "Pearson" selector.

    `scores_` is each gene's largest absolute correlation with an earlier gene, kept or not.

    Parameters
    ----------
    threshold : float
        The largest absolute correlation that is allowed.

    Examples
    --------
    >>> RedundancyFilter().fit([[1, 2, 0], [2, 4, 1], [3, 6, 0]]).get_support().tolist()
    [True, False, True]
    """

    needs_labels = False
    costly_per_gene = True

    def __init__(self, *, threshold: float = 0.9) -> None:
        self.threshold = threshold

    def scores(self, training: Training) -> Floats:
        return training.of_values(_Redundancy).of(np.arange(training.n_genes))

    def choose(self, training: Training) -> Mask:
        return self.choose_among(training, np.arange(training.n_genes))

    def choose_among(self, training: Training, genes: Ints) -> Mask:
        check_correlation(self.threshold)
        scores = training.of_values(_Redundancy).of(genes)
        close = np.abs(scores - self.threshold) < SINGLE_PRECISION_ERROR
        if close.any():
            scores[close] = _largest_with_earlier(unit_columns(training.X).T, genes[close])
        return scores <= self.threshold


class _Redundancy:
    """Single-precision scores, each computed when it is first asked for."""

    def __init__(self, X: Floats) -> None:
        self._unit_genes = np.ascontiguousarray(unit_columns(X).T, dtype=np.float32)
        self._scores = np.full(X.shape[1], np.nan)

    def of(self, genes: Ints) -> Floats:
        new = genes[np.isnan(self._scores[genes])]
        self._scores[new] = _largest_with_earlier(self._unit_genes, new)
        return self._scores[genes]


def _largest_with_earlier(unit_genes: Floats, genes: Ints) -> Floats:
    largest = np.zeros(len(genes))
    for start in range(0, len(genes), BLOCK):
        block = genes[start : start + BLOCK]
        rows, best = unit_genes[block], largest[start : start + BLOCK]
        for first in range(0, block[-1], TILE):
            last = min(first + TILE, block[-1])
            r = rows @ unit_genes[first:last].T
            if last > block[0]:
                r *= np.arange(first, last) < block[:, None]
            np.maximum(best, np.abs(r, out=r).max(axis=1), out=best)
    return np.minimum(largest, 1.0)
