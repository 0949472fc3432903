"""Ranking by a variance-moderated t statistic, with equal quotas for classes and directions."""

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.estimators.training import varying


def marker_order(X: Floats, codes: Ints, moderation: float) -> Ints:
    """All genes, best first. Each class takes turns to add its best higher and lower gene.

    Genes that move in opposite directions cancel a sample's overall brightness, and the turns keep
    an easy class from filling the panel. `moderation` is the weight of the median gene's variance
    in each gene's own, which stops a gene that hardly varies from ranking high by chance.
    """
    members = np.eye(codes.max() + 1)[codes]
    sizes = members.sum(axis=0)
    means = members.T @ X / sizes[:, None]
    scatter = np.maximum(np.einsum("ij,ij->j", X, X) - sizes @ means**2, 0)
    usable = varying(X)
    typical = np.median(scatter[usable]) if usable.any() else 0.0
    spread = np.sqrt((1 - moderation) * scatter + moderation * typical) + 1e-12
    t = (means - means.mean(axis=0)) / spread
    order = in_turns(t)
    return np.concatenate([order[usable[order]], order[~usable[order]]])


def in_turns(scores: Floats) -> Ints:
    """All genes, as classes and directions take turns to name their best. One row a class."""
    queues = np.argsort(-scores, axis=1, kind="stable")
    if len(scores) > 2:  # with two classes, one's lower genes are the other's higher ones
        queues = np.vstack([queues, queues[:, ::-1]])
    first_turn = np.full(scores.shape[1], queues.size)
    np.minimum.at(first_turn, queues.T.ravel(), np.arange(queues.size))
    return np.argsort(first_turn)
