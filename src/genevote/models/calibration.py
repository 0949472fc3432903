"""The steps between a scorer's probabilities and the call: covariates, and calibration."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from genevote.arrays import Floats
from genevote.models.scaling import Scaling
from genevote.models.steps import Step


@dataclass(frozen=True, eq=False)
class Calibrate(Step):
    """softmax(slope × log probability + offset), where a probability is at least `floor`."""

    kind = "calibrate"
    slope: float
    offsets: Floats  # of the classes
    floor: float

    def scores(self, probabilities: Floats) -> Floats:
        return self.slope * np.log(np.maximum(probabilities, self.floor)) + self.offsets

    def apply(self, X: Floats) -> Floats:
        return softmax(self.scores(X), axis=1)


@dataclass(frozen=True, eq=False)
class AddCovariates(Calibrate):
    """The same, plus a weighted sum of the covariates, which follow the probabilities."""

    kind = "add_covariates"
    takes_covariates = True
    n_levels: list[int]  # 0 for a number
    scaling: Scaling  # of the terms
    weights: Floats  # classes × terms

    def terms(self, covariates: Floats) -> Floats:
        return self.scaling.apply(expanded(covariates, self.n_levels))

    def apply(self, X: Floats) -> Floats:
        probabilities, covariates = np.hsplit(X, [len(self.offsets)])
        return softmax(self.scores(probabilities) + self.terms(covariates) @ self.weights.T, axis=1)


def expanded(covariates: Floats, n_levels: list[int]) -> Floats:
    """One column for a number, and a 0/1 column for each level. A gap stays one in all."""
    terms = []
    for values, count in zip(covariates.T[:, :, None], n_levels, strict=True):
        indicators = np.where(np.isnan(values), np.nan, values == np.arange(count))
        terms.append(indicators if count else values)
    return np.hstack(terms)


def at_shares(probabilities: Floats, assumed: Floats, shares: Floats) -> Floats:
    """By Bayes' rule, for a population whose classes come in other shares."""
    odds = probabilities * shares / assumed
    return odds / np.maximum(odds.sum(axis=1, keepdims=True), np.finfo(float).tiny)
