"""A scorer that sees only the order of a sample's own values, and so no scale."""

from dataclasses import dataclass

import numpy as np

from genevote.arrays import Floats, Mask
from genevote.models.linear import Linear
from genevote.models.steps import Scorer

NO_LEVELS = 1e-6  # keeps their strength finite where the genes' levels are all alike


@dataclass(frozen=True, eq=False)
class RankScorer(Scorer):
    """A linear score on the ranks of the panel's genes among themselves."""

    kind = "rank_scorer"
    uses_order_alone = True
    usual_signs: Floats  # genes × genes: the `signs` that favour no class, to stand in for a gap
    levels: Floats  # what each gene's usual level adds to its rank, on a platform that shows it
    linear: Linear

    def inputs(self, X: Floats) -> Floats:
        ranks = panel_ranks(X, self.usual_signs)
        return ranks + self._levels_in_gaps(ranks, ~np.isnan(X))

    def as_linear(self) -> Linear:
        return self.linear

    def apply(self, X: Floats) -> Floats:
        return self.linear.apply(self.inputs(X))

    @property
    def usual_ranks(self) -> Floats:
        return self.usual_signs.mean(axis=1) / 2

    def _levels_in_gaps(self, ranks: Floats, present: Mask) -> Floats:
        """The missing comparisons show the genes' levels as strongly as the sample's others do.

        The weights cancel those levels over the whole panel, and would not over a part of it.
        """
        known = _leads(self.levels, present)
        shown = (self.levels * (ranks - self.usual_ranks)).sum(axis=1, keepdims=True)
        strength = shown / ((self.levels * known).sum(axis=1, keepdims=True) + NO_LEVELS)
        strength *= np.square(present.mean(axis=1, keepdims=True))  # few comparisons may mislead
        return strength * (_leads(self.levels, np.ones_like(present)) - known)


def _leads(levels: Floats, present: Mask) -> Floats:
    """For each gene that a row has, the sum of its level's leads over the others that it has."""
    count, total = (part.sum(axis=1, keepdims=True) for part in (present, present * levels))
    return present * (count * levels - total)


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
