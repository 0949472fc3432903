"""Whether samples that are paired by their names are alike, as one patient's samples are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from genevote.arrays import Floats, Ints, squared_distances, squared_norms
from genevote.cohort.transform import FEWEST_GENES_FOR_A_LIBRARY

GENES_TO_COMPARE = 4000
BEYOND_CHANCE = 3.5  # standard errors
CLOSE = 0.25  # the mean rank of partners whose likeness would raise a score


@dataclass(frozen=True)
class Resemblance:
    """Where a sample's partner ranks among its class, from 0 if nearest to 1. Chance is 0.5."""

    rank: float
    error: float

    @property
    def is_shown(self) -> bool:
        return self.rank < 0.5 - BEYOND_CHANCE * self.error

    @property
    def is_ruled_out(self) -> bool:
        return self.rank - 2 * self.error > CLOSE and self.rank + 2 * self.error > 0.5


def resemblance(distances: Floats, partners: Ints, codes: Ints) -> Resemblance:
    """`distances` has a row for each pair, to all candidates; NaN marks the sample itself.

    A partner is ranked within its own class, as samples of one class are alike anyway.
    """
    ranks = []
    for row, partner in zip(distances, partners, strict=True):
        rivals = row[(codes == codes[partner]) & ~np.isnan(row)]
        ranks.append(scipy.stats.percentileofscore(rivals, row[partner], kind="mean") / 100)
    return Resemblance(float(np.mean(ranks)), float(np.sqrt(1 / 12 / len(ranks))))


def profiles(values: Floats) -> Floats:
    """Samples as points whose distances say how alike they are."""
    genes = pd.DataFrame(values[:, :: 1 + values.shape[1] // GENES_TO_COMPARE])
    spreads = genes.std(ddof=0).where(genes.max() > genes.min())
    # arcsinh, so that a few extreme values do not decide a distance.
    points = np.arcsinh(((genes - genes.mean()) / spreads).fillna(0).to_numpy())
    if points.shape[1] >= FEWEST_GENES_FOR_A_LIBRARY:  # replicates may differ in brightness
        points = points - points.mean(axis=1, keepdims=True)
        lengths = np.linalg.norm(points, axis=1, keepdims=True)
        points /= np.where(lengths > 0, lengths, 1)
    return points


def distances_between(points: Floats, others: Floats) -> Floats:
    return np.sqrt(squared_distances(points, others, squared_norms(others)))
