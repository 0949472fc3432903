"""Which genes an arm may choose from, and how they are normalised, from its training samples."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints, Mask
from genevote.cohort.samples import Samples
from genevote.cohort.transform import PER_MILLION
from genevote.models.references import Normalise

# A gene can be measured if half the samples of some class have this much of it.
FEWEST_READS, LEAST_PER_MILLION = 10, 1.0
VALUES_TO_JUDGE = 100_000


@dataclass(frozen=True, eq=False)
class Assay:
    genes: Ints  # columns of the samples' matrix
    included: Ints  # places in `genes`
    normalise: Normalise | None

    @classmethod
    def of(cls, samples: Samples) -> Self:
        roles, normalise = samples.roles, None
        genes = np.arange(samples.values.shape[1]) if roles.candidates is None else roles.candidates
        if roles.references is not None:
            normalise = Normalise.of(samples.values, roles.references)
            genes = np.setdiff1d(genes, roles.references)
            measurable = genes[_can_be_measured(samples)[genes]]
            genes = measurable if len(measurable) else genes
        if len(roles.included):
            genes = np.union1d(genes, roles.included)
        return cls(genes, pd.Index(genes).get_indexer(roles.included), normalise)

    def totals(self, values: Floats) -> Floats | None:
        return self.normalise.totals(values) if self.normalise else None

    def normalised(self, columns: Floats, totals: Floats | None) -> Floats:
        if self.normalise is None or totals is None:
            return columns
        return self.normalise.scaled(columns, totals)

    def values(self, values: Floats) -> Floats:
        """From all columns to its genes, as the arms see them."""
        columns = values if len(self.genes) == values.shape[1] else values[:, self.genes]
        return self.normalised(columns, self.totals(values))


def _can_be_measured(samples: Samples) -> Mask:
    counts, codes = samples.values, samples.codes
    some = counts[:, :: 1 + counts.size // VALUES_TO_JUDGE]
    # Shallow data, as of single cells, would otherwise lose nearly every gene.
    reads = (
        np.minimum(FEWEST_READS, np.median(some[some > 0])) if (some > 0).any() else FEWEST_READS
    )
    floors = np.maximum(np.nansum(counts, axis=1) * LEAST_PER_MILLION / PER_MILLION, reads)
    is_bright = counts >= floors[:, None]
    shares = [is_bright[codes == code].mean(axis=0) for code in np.unique(codes)]
    return np.max(shares, axis=0) >= 0.5
