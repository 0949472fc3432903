"""Class-balanced logistic regression on another model's log probabilities, and on covariates."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from genevote.arrays import Floats, Ints

# In samples a class that are taken to be wrong, so that perfect calls still leave a doubt.
DOUBT = 0.5
LOWEST_SLOPE = 0.001  # above 0, so that the order of the scores is kept
RIDGE = 1.0  # on the weights of standardised terms


def fit_logistic(
    logs: Floats, terms: Floats, codes: Ints, *, with_offsets: bool
) -> tuple[float, Floats, Floats]:
    """The slope, offsets and weights of softmax(slope × logs + offsets + terms · weights)."""
    n_samples, n_classes = logs.shape
    sizes = np.bincount(codes, minlength=n_classes)[codes, None]
    doubt = DOUBT / (n_samples / n_classes + 2)
    targets = np.where(np.eye(n_classes)[codes], 1 - doubt, doubt / (n_classes - 1))
    importance = 1 / (n_classes * sizes)
    logs = logs - logs.mean(axis=1, keepdims=True)
    design = np.column_stack([np.full(n_samples, float(with_offsets)), terms])
    penalties = np.r_[0, np.full(terms.shape[1], RIDGE / n_samples)]

    def loss(point: Floats) -> tuple[float, Floats]:
        weights = point[1:].reshape(n_classes, -1)
        fitted = log_softmax(point[0] * logs + design @ weights.T, axis=1)
        errors = importance * (np.exp(fitted) - targets)
        value = -(importance * targets * fitted).sum() + (penalties * weights**2).sum() / 2
        slopes = errors.T @ design + penalties * weights
        return value, np.r_[(errors * logs).sum(), slopes.ravel()]

    start = np.r_[1 / (1 + logs.std()), np.zeros(n_classes * design.shape[1])]
    bounds = [(LOWEST_SLOPE, None), *[(None, None)] * (len(start) - 1)]
    point = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    weights = point[1:].reshape(n_classes, -1)
    return float(point[0]), weights[:, 0], weights[:, 1:]
