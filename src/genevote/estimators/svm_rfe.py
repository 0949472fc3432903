"""Recursive elimination with a linear SVM."""

import numpy as np

from genevote.arrays import Floats, Ints, Mask
from genevote.estimators.selector import Selector, gene_count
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
        return training.of_labels(_leaving_order, self.step)

    def choose(self, training: TrainingSet) -> Mask:
        dropped = training.n_genes - gene_count(self.n_genes, training.n_genes)
        return self.scores(training) >= dropped


def _leaving_order(X: Floats, codes: Ints, step: float) -> Floats:
    n_genes = X.shape[1]
    order = np.empty(n_genes)
    remaining, values, kernel = np.arange(n_genes), X.T, X @ X.T
    rows = remaining  # of the remaining genes in `values`
    while len(remaining) > 1:
        dual, _ = fit_pairs(kernel, codes, C=1.0)
        weakest = np.argsort(np.square(values @ dual).sum(axis=1)[rows])
        leaving = weakest[: gene_count(step, len(remaining))]
        order[remaining[leaving]] = n_genes - len(remaining) + np.arange(len(leaving))
        gone = values[rows[leaving]]
        kernel -= gone.T @ gone
        staying = np.sort(weakest[len(leaving) :])
        remaining, rows = remaining[staying], rows[staying]
        if len(rows) < len(values) / 2:  # a copy in each round would cost more than it saves
            values, rows = values[rows], np.arange(len(rows))
    order[remaining] = n_genes - 1
    return order
