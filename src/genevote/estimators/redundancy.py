"""Selection by gene-against-gene correlation."""

import numpy as np

from genevote.arrays import Floats, Ints, Mask, squared_norms
from genevote.estimators.geometry import centred_genes, principal_axes, unit_columns
from genevote.estimators.selector import Selector, check_correlation
from genevote.estimators.training import TrainingSet

BLOCK, TILE = 256, 512  # a block against a tile gives 0.5 MB of correlations, which stays in cache
SINGLE_PRECISION_ERROR = 1e-5
# In RNA-seq of tumours, ceilings from a quarter of the principal axes clear nine genes in ten at a
# threshold of 0.9, and half at 0.8. Lower down, or with few samples, they are not worth their cost.
SHARE_OF_AXES, LOWEST_THRESHOLD_TO_SCREEN, FEWEST_SAMPLES_TO_SCREEN = 0.25, 0.8, 100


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
        return _correlations(training).of(np.arange(training.n_genes))

    def choose(self, training: TrainingSet) -> Mask:
        return self.choose_among(training, np.arange(training.n_genes))

    def choose_among(self, training: TrainingSet, genes: Ints) -> Mask:
        check_correlation(self.threshold)
        low, high = self.threshold - SINGLE_PRECISION_ERROR, self.threshold + SINGLE_PRECISION_ERROR
        correlations, scores = _correlations(training), np.zeros(len(genes))
        is_clear = np.zeros(len(genes), dtype=bool)
        if self._screens(training) and (is_open := correlations.is_open(genes, high)).any():
            is_clear[is_open] = _ceilings(training).of(genes[is_open], low) <= low
        scores[~is_clear] = correlations.of(genes[~is_clear], high)
        for place in np.flatnonzero((low < scores) & (scores < high)):
            scores[place] = _exact_score(training, genes[place], self.threshold)
        return scores <= self.threshold

    def _screens(self, training: TrainingSet) -> bool:
        is_wide = FEWEST_SAMPLES_TO_SCREEN <= len(training.codes) <= training.n_genes
        return is_wide and self.threshold >= LOWEST_THRESHOLD_TO_SCREEN


class _LargestProducts:
    """Each row's largest |product| with an earlier one, as far as a question has needed.

    With `rests`, the product of the two rows' rests is added to it.
    """

    def __init__(self, rows: Floats, rests: Floats | None = None) -> None:
        self._rows, self._rests = rows, rests
        self._largest = np.zeros(len(rows))
        self._compared = np.zeros(len(rows), dtype=int)  # with this many of the earlier genes

    def is_open(self, genes: Ints, enough: float) -> Mask:
        return (self._compared[genes] < genes) & (self._largest[genes] <= enough)

    def of(self, genes: Ints, enough: float = np.inf) -> Floats:
        """One that is above `enough` may be only a lower bound."""
        unsettled = genes
        for first in range(0, len(self._largest), TILE):
            unsettled = unsettled[self.is_open(unsettled, enough)]
            if not len(unsettled):
                break
            due = unsettled[self._compared[unsettled] == first]
            for start in range(0, len(due), BLOCK):
                self._compare(due[start : start + BLOCK], first)
        return np.minimum(self._largest[genes], 1.0)

    def _compare(self, block: Ints, first: int) -> None:
        last = min(first + TILE, block[-1])
        products = self._rows[first:last] @ self._rows[block].T
        np.abs(products, out=products)
        if self._rests is not None:
            products += self._rests[first:last, None] * self._rests[block]
        if last > block[0]:
            products *= np.arange(first, last)[:, None] < block
        self._largest[block] = np.maximum(self._largest[block], products.max(axis=0, initial=0))
        self._compared[block] = first + TILE


def _correlations(training: TrainingSet) -> _LargestProducts:
    """The scores, in single precision."""
    directions = centred_genes(training).directions
    return training.remembered(_correlations, lambda: _LargestProducts(directions))


def _ceilings(training: TrainingSet) -> _LargestProducts:
    """What no score can exceed: off the leading axes, two genes are at worst parallel."""

    def compute() -> _LargestProducts:
        directions, (_, axes) = centred_genes(training).directions, principal_axes(training)
        leading = directions @ axes[:, : int(SHARE_OF_AXES * len(axes))].astype(np.float32)
        rests = squared_norms(directions) - squared_norms(leading)
        return _LargestProducts(leading, np.sqrt(np.abs(rests) + SINGLE_PRECISION_ERROR))

    return training.remembered(_ceilings, compute)


def _exact_score(training: TrainingSet, gene: int, threshold: float) -> float:
    """In double precision, against the few earlier genes that could reach the threshold."""
    rough = centred_genes(training).directions
    near = np.abs(rough[:gene] @ rough[gene]) > threshold - 2 * SINGLE_PRECISION_ERROR
    unit = unit_columns(training.columns(np.append(np.flatnonzero(near), gene)))
    return min(np.abs(unit[:, -1] @ unit[:, :-1]).max(initial=0), 1.0)
