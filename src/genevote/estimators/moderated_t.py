"""Ranking by a variance-moderated t statistic, with equal quotas for classes and directions."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genevote.arrays import Floats, Ints, Mask
from genevote.estimators.training import varying

MODERATION = 0.25


@dataclass(frozen=True)
class Markers:
    """How well each gene alone tells each class."""

    t: Floats  # classes × genes
    varies: Mask
    usual_variance: float  # within classes, of the median gene

    @classmethod
    def of(cls, X: Floats, codes: Ints, moderation: float) -> Self:
        """`moderation` is the weight of the median gene's variance in each gene's own.

        It stops a gene that hardly varies from ranking high by chance.
        """
        members = np.eye(codes.max() + 1)[codes]
        sizes = members.sum(axis=0)
        means = members.T @ X / sizes[:, None]
        variances = np.maximum(np.einsum("ij,ij->j", X, X) - sizes @ means**2, 0) / len(X)
        varies = varying(X)
        usual = float(np.median(variances[varies])) if varies.any() else 0.0
        spreads = np.sqrt((1 - moderation) * variances + moderation * usual) + 1e-12
        return cls((means - means.mean(axis=0)) / spreads, varies, usual)

    def order(self) -> Ints:
        """All genes, best first. Each class takes turns to add its best higher and lower gene.

        Genes that move in opposite directions cancel a sample's overall brightness, and the turns
        keep an easy class from filling the list.
        """
        order = in_turns(self.t)
        return np.concatenate([order[self.varies[order]], order[~self.varies[order]]])


def marker_order(X: Floats, codes: Ints) -> Ints:
    return Markers.of(X, codes, MODERATION).order()


def in_turns(scores: Floats) -> Ints:
    """All genes, as classes and directions take turns to name their best. One row a class."""
    queues = np.argsort(-scores, axis=1, kind="stable")
    if len(scores) > 2:  # with two classes, one's lower genes are the other's higher ones
        queues = np.vstack([queues, queues[:, ::-1]])
    first_turn = np.full(scores.shape[1], queues.size)
    np.minimum.at(first_turn, queues.T.ravel(), np.arange(queues.size))
    return np.argsort(first_turn)
