"""Ranking by a variance-moderated t statistic, with equal quotas for classes and directions."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genevote.arrays import Floats, Ints, Mask
from genevote.estimators.training import TrainingSet

MODERATION = 0.25
ROUNDING = 1e-5  # of a mean square, in single precision
VALUES_AT_ONCE = 50_000  # that stay in cache


@dataclass(frozen=True)
class Markers:
    """How well each gene alone tells each class, after an arcsinh. Gaps are left out."""

    t: Floats  # classes × genes
    varies: Mask
    usual_variance: float  # within classes, of the median gene

    @classmethod
    def of(cls, training: TrainingSet, cofactor: float, moderation: float) -> Self:
        """`moderation` is the weight of the median gene's variance in each gene's own.

        It stops a gene that hardly varies from ranking high by chance.
        """
        (values, squares, present), rows = training.of_samples(_compressed, cofactor)
        members = np.zeros((training.n_classes, len(values)), dtype=np.float32)
        members[training.codes, rows] = 1
        sizes = members.sum(axis=1, keepdims=True) if present is None else members @ present
        sums, total = (members @ values).astype(float), np.maximum(sizes.sum(axis=0), 1)
        mean, mean_square = sums.sum(axis=0) / total, members.sum(axis=0) @ squares / total
        means = np.where(sizes > 0, sums / np.maximum(sizes, 1), mean)
        variances = np.maximum(mean_square - (sums * means).sum(axis=0) / total, 0)
        varies = mean_square - np.square(mean) > ROUNDING * mean_square
        usual = float(np.median(variances[varies])) if varies.any() else 0.0
        spreads = np.sqrt((1 - moderation) * variances + moderation * usual) + 1e-12
        # A gap counts as the training mean does in the model: for no class.
        t = (means - means.mean(axis=0)) / spreads * total / len(rows)
        return cls(t * varies, varies, usual)

    def order(self, count: int | None = None) -> Ints:
        """The best genes, or all. Each class takes turns to add its best higher and lower gene.

        Genes that move in opposite directions cancel a sample's overall brightness, and the turns
        keep an easy class from filling the list.
        """
        genes = np.arange(len(self.varies))
        if count is not None and 2 * count < len(genes):  # no queue gets further than `count`
            parted = np.argpartition(self.t, [count, -count], axis=1)
            genes = np.unique(np.hstack([parted[:, :count], parted[:, -count:]]))
        order = genes[in_turns(self.t[:, genes])]
        return np.concatenate([order[self.varies[order]], order[~self.varies[order]]])[:count]


def marker_order(training: TrainingSet) -> Ints:
    """Of values that lie between 0 and 1, which the arcsinh hardly bends."""
    return Markers.of(training, 1.0, MODERATION).order()


def in_turns(scores: Floats) -> Ints:
    """All genes, as classes and directions take turns to name their best. One row a class."""
    queues = np.argsort(-scores, axis=1, kind="stable")
    if len(scores) > 2:  # with two classes, one's lower genes are the other's higher ones
        queues = np.vstack([queues, queues[:, ::-1]])
    first_turn = np.full(scores.shape[1], queues.size)
    np.minimum.at(first_turn, queues.T.ravel(), np.arange(queues.size))
    return np.argsort(first_turn)


def _compressed(X: Floats, cofactor: float) -> tuple[Floats, Floats, Floats | None]:
    """Values, their squares, and 1 for each that is present, or None if all are.

    Single precision is enough for a ranking, and its logarithm is ten times as fast as `arcsinh`.
    """
    values, step = np.empty(X.shape, dtype=np.float32), 1 + VALUES_AT_ONCE // X.shape[1]
    for start in range(0, len(X), step):
        ratios = np.clip(X[start : start + step] / cofactor, -1e18, 1e18).astype(np.float32)
        logs = np.log(np.abs(ratios) + np.sqrt(np.square(ratios) + 1))
        np.copysign(logs, ratios, out=values[start : start + step])
    gaps = np.isnan(values)
    values -= np.nan_to_num(values[0])  # so that squares keep their digits
    if not gaps.any():
        return values, np.square(values), None
    values[gaps] = 0
    return values, np.square(values), (~gaps).astype(np.float32)
