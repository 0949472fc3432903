"""A scorer that sees only the order of a sample's own values, and so no scale."""

from dataclasses import dataclass

import numpy as np

from genevote.arrays import Floats
from genevote.models.linear import Linear
from genevote.models.steps import Scorer


@dataclass(frozen=True, eq=False)
class RankScorer(Scorer):
    """A linear score on the ranks of the panel's genes among themselves."""

    kind = "rank_scorer"
    uses_order_alone = True
    usual_signs: Floats  # genes × genes: the `signs` that favour no class, to stand in for a gap
    linear: Linear

    def inputs(self, X: Floats) -> Floats:
        return panel_ranks(X, self.usual_signs)

    def as_linear(self) -> Linear:
        return self.linear

    def apply(self, X: Floats) -> Floats:
        return self.linear.apply(self.inputs(X))


def signs(X: Floats, gene: int) -> Floats:
    """1 where this gene is above another, -1 below, 0 in a tie, and NaN if either is missing."""
    own = X[:, [gene]]
    return np.where(np.isnan(own) | np.isnan(X), np.nan, (own > X).astype(float) - (own < X))


def panel_ranks(X: Floats, usual_signs: Floats) -> Floats:
    """From -1/2 to 1/2. A comparison with a missing gene counts as usual, and favours no class."""
    ranks = np.empty(X.shape)
    for gene, usual in enumerate(usual_signs):
        found = signs(X, gene)
        ranks[:, gene] = np.where(np.isnan(found), usual, found).sum(axis=1)
    return ranks / (2 * X.shape[1])


def tied_share(X: Floats) -> Floats:
    """For each row, the share of its pairs of values that are equal; 1 if it has no pair."""
    present = (~np.isnan(X)).sum(axis=1)
    ties = sum((X[:, [gene]] == X).sum(axis=1) for gene in range(X.shape[1])) - present
    pairs = present * (present - 1)
    return np.divide(ties, pairs, out=np.ones(len(X)), where=pairs > 0)
