"""Recursive elimination with a linear SVM."""

import numpy as np

from genevote.arrays import Floats, Mask
from genevote.estimators.gene_counts import gene_count
from genevote.estimators.geometry import linear_kernel
from genevote.estimators.selector import Selector
from genevote.estimators.svm import fit_pairs
from genevote.estimators.training import TrainingSet


class SVMRFESelector(Selector):
    """Drop the genes with the smallest squared weights in a linear SVM (C = 1), round by round.

    One of the voting paper's five selectors. `scores_` is the order of leaving, from 0.

    Parameters
    ----------
    n_genes : int or float, default=0.5
        How many genes to keep, or which share of them.
    step : int or float, default=0.1
        How many genes leave in a round, or which share of those that remain.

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
    >>> X, y = [[0, 1], [0, 0], [1, 1], [1, 0]], [0, 0, 1, 1]
    >>> SVMRFESelector(n_genes=1).fit(X, y).get_support().tolist()
    [True, False]
    """

    def __init__(self, *, n_genes: float = 0.5, step: float = 0.1) -> None:
        self.n_genes = n_genes
        self.step = step

    def scores(self, training: TrainingSet) -> Floats:
        return self._elimination(training).order(training, 1)

    def choose(self, training: TrainingSet) -> Mask:
        n_kept = gene_count(self.n_genes, training.n_genes)
        return self._elimination(training).order(training, n_kept) >= training.n_genes - n_kept

    def _elimination(self, training: TrainingSet) -> "_Elimination":
        key = (_Elimination, training.codes.tobytes(), repr(self.step))  # 1 is not 1.0
        return training.remembered(key, lambda: _Elimination(training, self.step))


class _Elimination:
    """The order in which genes leave, worked out only as far as a question has needed."""

    def __init__(self, training: TrainingSet, step: float) -> None:
        self._kernel = linear_kernel(training)
        self._codes, self._step = training.codes, step
        self._remaining = np.arange(training.n_genes)
        self._order = np.full(training.n_genes, training.n_genes - 1.0)

    def order(self, training: TrainingSet, n_kept: int) -> Floats:
        """Each gene's turn. The last `n_kept` genes, or fewer, may share the last one."""
        while len(self._remaining) > n_kept:
            is_whole = len(self._remaining) == training.n_genes
            self._halve((training.X if is_whole else training.columns(self._remaining)).T)
        return self._order

    def _halve(self, values: Floats) -> None:
        """On one copy of the remaining genes, as a copy in each round would cost more."""
        rows = np.arange(len(values))
        while len(rows) > len(values) / 2:
            dual, _ = fit_pairs(self._kernel, self._codes, C=1.0)
            weakest = np.argsort(np.square(values @ dual).sum(axis=1)[rows])
            leaving = rows[weakest[: gene_count(self._step, len(rows))]]
            first_turn = len(self._order) - len(rows)
            self._order[self._remaining[leaving]] = first_turn + np.arange(len(leaving))
            gone = values[leaving]
            self._kernel -= gone.T @ gone
            rows = np.sort(rows[weakest[len(leaving) :]])
        self._remaining = self._remaining[rows]
