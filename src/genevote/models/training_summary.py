"""What a model remembers of its training cohort, to judge a whole new file against it."""

import hashlib
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist, pdist

from genevote.arrays import Floats, Ints, Mask
from genevote.models.plain_data import PlainData
from genevote.models.scale_check import ScaleCheck, TrainingScale
from genevote.models.scaling import Scaling, standard

SENTINELS, SKETCH_SIZE = 400, 16
GENES_A_SUM = 4  # at least, so that no sum gives a value away
SAME_SAMPLE = 0.05  # of the usual distance between two training samples
SAMPLES_TO_JUDGE, MOST_TO_COMPARE = 500, 2000


@dataclass(frozen=True, eq=False)
class TrainingSummary(PlainData):
    """Sentinel genes, spread over the matrix, show its scale and recognise its samples."""

    kind = "training_summary"
    sentinels: list[str]  # in the training matrix's order
    scale: ScaleCheck
    scaling: Scaling
    sketches: Floats  # a few sums a sample, from which its values cannot be had back
    same_within: float | None  # None if the sketches are too short to recognise a sample

    @classmethod
    def of(cls, raw: Floats, genes: list[str], transform: str) -> Self:
        columns = sentinel_columns(len(genes))
        values, sentinels = raw[:, columns], [genes[column] for column in columns]
        scaling, size = standard(values), min(SKETCH_SIZE, len(columns) // GENES_A_SUM)
        scale = TrainingScale.of(values, transform)
        return cls.of_sketches(sentinels, scale, scaling, _sketch(values, scaling, size))

    @classmethod
    def of_sketches(
        cls, sentinels: list[str], scale: TrainingScale, scaling: Scaling, sketches: Floats
    ) -> Self:
        same_within = None
        if sketches.shape[1] >= SKETCH_SIZE:
            same_within = SAME_SAMPLE * float(np.median(pdist(sketches[:SAMPLES_TO_JUDGE])))
        return cls(sentinels, ScaleCheck.of(scale, len(sentinels)), scaling, sketches, same_within)

    def recognises(self, sentinel_values: Floats) -> Mask | None:
        """Which rows were trained on, also after rounding. `None` if it cannot tell."""
        if self.same_within is None:
            return None
        # Among studies on several scales, the samples of one can all be near each other.
        between = cdist(self.sketches, self.sketches[:: 1 + len(self.sketches) // MOST_TO_COMPARE])
        nearest = np.where(between > 0, between, np.inf).min(axis=1)
        within = np.minimum(self.same_within, nearest / 2)
        return (cdist(self._sketch(sentinel_values), self.sketches) < within).sum(axis=1) > 0

    def distances(self, sentinel_values: Floats) -> Floats:
        """From each row to each training sample, without the shift between the two cohorts."""
        sketches = self._sketch(sentinel_values)
        return cdist(sketches - sketches.mean(axis=0), self.sketches - self.sketches.mean(axis=0))

    def _sketch(self, sentinel_values: Floats) -> Floats:
        return _sketch(sentinel_values, self.scaling, self.sketches.shape[1])


def sentinel_columns(n_genes: int) -> Ints:
    return np.unique(np.linspace(0, n_genes - 1, SENTINELS).astype(int))


def fingerprints(values: Floats) -> Ints:
    """A hash of each row, for a file that has too few genes for a sketch."""
    rows = np.ascontiguousarray(np.nan_to_num(values) + 0.0, dtype=np.float32)
    return np.array([int.from_bytes(hashlib.sha256(row.data).digest()[:7]) for row in rows])


def _sketch(values: Floats, scaling: Scaling, size: int) -> Floats:
    scaled, sums = np.arcsinh(scaling.apply(values)), np.empty((len(values), size))
    for start in range(size):
        sums[:, start] = scaled[:, start::size].sum(axis=1)
    return sums
