"""Logistic regressions on nested panels, averaged into one linear model."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from genevote.arrays import Floats, Ints
from genevote.estimators.classifier import Classifier
from genevote.models.linear import Linear

Rung = tuple[Floats, Floats]  # coefficients (classes × genes) and intercepts


class LadderClassifier(Classifier):
    """The mean of logistic regressions on the first `sizes` columns, which come best first.

    The best genes stand on every rung and so weigh most, and no single size has to be right.

    Parameters
    ----------
    sizes : list of int
        The number of columns on each rung.
    C : float
        The inverse ridge penalty, on standardised genes.
    """

    def __init__(self, *, sizes: Sequence[int] = (2, 4, 8, 16), C: float = 1.0) -> None:
        self.sizes = sizes
        self.C = C

    def learn(self, X: Floats, codes: Ints) -> Linear:
        rungs = [fit_rung(X[:, :size], codes, self.C) for size in self.sizes]
        return averaged(rungs, X.shape[1])


def averaged(rungs: Sequence[Rung], n_genes: int) -> Linear:
    mean = np.zeros((len(rungs[0][0]), n_genes))
    for coefficients, _ in rungs:
        mean[:, : coefficients.shape[1]] += coefficients / len(rungs)
    return Linear(mean, np.mean([intercepts for _, intercepts in rungs], axis=0), slope=1.0)


def fit_rung(X: Floats, codes: Ints, C: float) -> Rung:
    """One regression in which every class weighs the same, in the units of `X`."""
    spread = X.std(axis=0)
    spread[spread < 1e-9] = np.inf
    standardised, basis = X / spread, None
    if X.shape[1] > len(X):  # the solution lies in the samples' span, which is smaller
        energies, axes = np.linalg.eigh(standardised @ standardised.T)
        lengths = np.sqrt(np.maximum(energies, 1e-9))
        standardised, basis = axes * lengths, (axes / lengths).T @ standardised
    counts = np.bincount(codes)
    model = LogisticRegression(C=C, max_iter=1000)
    model.fit(standardised, codes, sample_weight=(len(codes) / len(counts) / counts)[codes])
    coefficients = (model.coef_ if basis is None else model.coef_ @ basis) / spread
    if len(counts) == 2:
        halves = np.array([-0.5, 0.5])
        return halves[:, None] * coefficients, halves * model.intercept_
    return coefficients, model.intercept_
