"""Logistic regressions on nested panels, averaged into one linear model."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from genevote.arrays import Floats, Ints
from genevote.models.base import Classifier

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

    def learn(self, X: Floats, codes: Ints) -> Self:
        return self.average([fit_rung(X[:, :size], codes, self.C) for size in self.sizes])

    def average(self, rungs: Sequence[Rung]) -> Self:
        self.coef_ = np.zeros_like(rungs[-1][0])
        for coefficients, _ in rungs:
            self.coef_[:, : coefficients.shape[1]] += coefficients / len(rungs)
        self.intercept_ = np.mean([intercepts for _, intercepts in rungs], axis=0)
        return self

    def probabilities(self, X: Floats) -> Floats:
        return softmax(X[:, : self.coef_.shape[1]] @ self.coef_.T + self.intercept_, axis=1)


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
        return np.vstack([-coefficients, coefficients]) / 2, np.array(
            [-0.5, 0.5]
        ) * model.intercept_
    return coefficients, model.intercept_
