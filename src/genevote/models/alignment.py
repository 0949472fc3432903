"""The step that brings a laboratory's values to the training data's scale."""

from dataclasses import dataclass

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.models.scaling import Scaling
from genevote.models.steps import Step


@dataclass(frozen=True, eq=False)
class Align(Step):
    """From the panel genes that a laboratory has to the whole panel, as the scorer knows it.

    A gene becomes `midpoint + slope × (scaled value − centre)`. One that has no value, or that
    the laboratory lacks, becomes its midpoint, which favours no class.
    """

    kind = "align"
    scaling: Scaling  # the laboratory's
    removes_level: bool  # whether a sample's mean over the panel, as from depth, is taken off
    centres: Floats
    slopes: Floats
    places: Ints  # of the laboratory's genes in the whole panel
    midpoints: Floats  # of the whole panel
    farthest: Floats  # from its midpoint that a gene can be put
    cofactor: float | None  # of the training data's arcsinh, which is undone

    def apply(self, X: Floats) -> Floats:
        scaled = scaled_with_gaps(self.scaling, X)
        if self.removes_level:
            scaled = scaled - levels(scaled)
        shifts = np.zeros((len(X), len(self.midpoints)))
        shifts[:, self.places] = np.nan_to_num(self.slopes * (scaled - self.centres))
        aligned = self.midpoints + np.clip(shifts, -self.farthest, self.farthest)
        return aligned if self.cofactor is None else self.cofactor * np.sinh(aligned)


def scaled_with_gaps(scaling: Scaling, X: Floats) -> Floats:
    return np.where(np.isnan(X), np.nan, scaling.apply(X))


def levels(scaled: Floats) -> Floats:
    """Each row's mean over the genes that it has, as a column."""
    counts = np.maximum((~np.isnan(scaled)).sum(axis=1, keepdims=True), 1)
    return np.nansum(scaled, axis=1, keepdims=True) / counts
