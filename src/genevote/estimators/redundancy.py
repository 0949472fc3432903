"""Selection by gene-against-gene correlation."""

import numpy as np

from genevote.arrays import Floats, Ints, Mask
from genevote.estimators.selector import Selector, check_correlation
from genevote.estimators.training import TrainingSet, unit_columns

BLOCK, TILE = 256, 512  # a block against a tile gives 0.5 MB of correlations, which stays in cache
SINGLE_PRECISION_ERROR = 1e-5


class RedundancyFilter(Selector):
    """Drop each gene that correlates with an earlier one. The voting paper's "Pearson" selector.

    `scores_` is each gene's largest absolute correlation with an earlier gene, kept or not.

    Parameters
    ----------
    threshold : float, default=0.9
        The largest absolute correlation that is allowed.

    Attributes
    ----------
    support_ : array of bool
        The genes that are kept.
    scores_ : array of float
        One score a gene, as above.
    n_features_in_, feature_names_in_
        As for any scikit-learn estimator.

    Examples
    --------
    >>> RedundancyFilter().fit([[1, 2, 0], [2, 4, 1], [3, 6, 0]]).get_support().tolist()
    [True, False, True]
    """

    needs_labels = False
    costly_per_gene = True

    def __init__(self, *, threshold: float = 0.9) -> None:
        self.threshold = threshold

    def scores(self, training: TrainingSet) -> Floats:
        return training.of_values(_Redundancy).of(np.arange(training.n_genes))

    def choose(self, training: TrainingSet) -> Mask:
        return self.choose_among(training, np.arange(training.n_genes))

    def choose_among(self, training: TrainingSet, genes: Ints) -> Mask:
        check_correlation(self.threshold)
        scores = training.of_values(_Redundancy).of(genes, self.threshold + SINGLE_PRECISION_ERROR)
        for place in np.flatnonzero(np.abs(scores - self.threshold) < SINGLE_PRECISION_ERROR):
            scores[place] = _exact_score(training, genes[place], self.threshold)
        return scores <= self.threshold


class _Redundancy:
    """Single-precision scores, each worked out only as far as a question has needed."""

    def __init__(self, X: Floats) -> None:
        self.unit_genes = np.ascontiguousarray(unit_columns(X).T, dtype=np.float32)
        self._largest = np.zeros(X.shape[1])
        self._compared = np.zeros(X.shape[1], dtype=int)  # with this many of the earlier genes

    def of(self, genes: Ints, enough: float = np.inf) -> Floats:
        """These genes' scores. One that is above `enough` may be only a lower bound."""
        unsettled = genes
        for first in range(0, len(self._largest), TILE):
            is_open = (self._compared[unsettled] < unsettled) & (self._largest[unsettled] <= enough)
            unsettled = unsettled[is_open]
            if not len(unsettled):
                break
            due = unsettled[self._compared[unsettled] == first]
            for start in range(0, len(due), BLOCK):
                self._compare(due[start : start + BLOCK], first)
        return np.minimum(self._largest[genes], 1.0)

    def _compare(self, block: Ints, first: int) -> None:
        last = min(first + TILE, block[-1])
        r = self.unit_genes[first:last] @ self.unit_genes[block].T
        if last > block[0]:
            r *= np.arange(first, last)[:, None] < block
        self._largest[block] = np.maximum(self._largest[block], np.abs(r, out=r).max(0, initial=0))
        self._compared[block] = first + TILE


def _exact_score(training: TrainingSet, gene: int, threshold: float) -> float:
    """In double precision, against the few earlier genes that could reach the threshold."""
    rough = training.of_values(_Redundancy).unit_genes
    near = np.abs(rough[:gene] @ rough[gene]) > threshold - 2 * SINGLE_PRECISION_ERROR
    unit = unit_columns(training.columns(np.append(np.flatnonzero(near), gene)))
    return min(np.abs(unit[:, -1] @ unit[:, :-1]).max(initial=0), 1.0)
