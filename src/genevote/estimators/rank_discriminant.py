"""Chooses genes and fits a linear discriminant, both from ranks within each sample."""

import numpy as np
from scipy.stats import rankdata

from genevote.arrays import Floats, Ints
from genevote.models.linear import Linear
from genevote.models.ranks import RankScorer, panel_ranks, signs
from genevote.models.scaling import filled

RANK_NOISE = 0.15  # added to each gene's spread, so that a large gap beats a quiet gene
GENE_SHIFT = 0.2  # how far another platform moves a gene's rank in the panel
POOLED_SHARE = 0.3  # of the covariance; the rest is its diagonal


def rank_order(X: Floats, codes: Ints) -> Ints:
    """All genes, best first. Each class takes turns to add its best higher and lower gene."""
    present = np.maximum((~np.isnan(X)).sum(axis=1, keepdims=True), 1)
    ranks = (rankdata(X, axis=1, nan_policy="omit") - 0.5) / present
    ranks = filled(ranks).apply(ranks)
    means = _class_means(ranks, codes)
    variance = np.square(ranks - means[codes]).mean(axis=0)
    t = (means - means.mean(axis=0)) / np.sqrt(variance + RANK_NOISE**2)
    queues = np.argsort(-t, axis=1, kind="stable")
    if len(means) > 2:
        queues = np.vstack([queues, queues[:, ::-1]])
    first_turn = np.full(X.shape[1], queues.size)
    np.minimum.at(first_turn, queues.T.ravel(), np.arange(queues.size))
    return np.argsort(first_turn, kind="stable")


def fit_discriminant(X: Floats, codes: Ints) -> RankScorer:
    """With equal priors, on the panel's values alone."""
    pairs = (signs(X, gene) for gene in range(X.shape[1]))
    usual = np.array([_class_means(filled(s).apply(s), codes).mean(axis=0) for s in pairs])
    ranks = panel_ranks(X, usual)
    means = _class_means(ranks, codes)
    residuals, centre = ranks - means[codes], means.mean(axis=0)
    pooled = residuals.T @ residuals / len(X)
    diagonal = (1 - POOLED_SHARE) * np.diag(pooled) + GENE_SHIFT**2
    covariance = POOLED_SHARE * pooled + np.diag(diagonal) + np.outer(centre, centre)
    coefficients = np.linalg.solve(covariance, (means - centre).T).T
    intercepts = -(coefficients * (means + centre)).sum(axis=1) / 2
    return RankScorer(usual, Linear(coefficients, intercepts, slope=1.0))


def _class_means(X: Floats, codes: Ints) -> Floats:
    members = np.eye(codes.max() + 1)[codes]
    return members.T @ X / members.sum(axis=0)[:, None]
