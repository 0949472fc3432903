"""What a model remembers of its training cohort, to judge a whole new file against it."""

import hashlib
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist, pdist

from genevote.arrays import Floats, Ints, Mask
from genevote.models.scale_check import ScaleCheck
from genevote.models.scaling import Scaling, standard

SENTINELS, SKETCH_SIZE = 400, 16
SAME_SAMPLE = 0.05  # of the usual distance between two training samples


@dataclass(frozen=True)
class Provenance:
    """Sentinel genes, spread over the matrix, show its scale and recognise its samples."""

    sentinels: np.ndarray  # their names, in the training matrix's order
    scale: ScaleCheck
    scaling: Scaling
    sketches: Floats  # a few sums a sample, from which its values cannot be had back

    @classmethod
    def of(cls, raw: Floats, genes: list[str], transform: str) -> Self:
        columns = np.unique(np.linspace(0, len(genes) - 1, SENTINELS).astype(int))
        values = raw[:, columns]
        scaling = standard(values)
        names = np.array(genes)[columns]
        return cls(names, ScaleCheck.of(values, transform), scaling, _sketch(values, scaling))

    @property
    def has_sketches(self) -> bool:
        return self.sketches.shape[1] == SKETCH_SIZE

    def recognises(self, sentinel_values: Floats) -> Mask:
        """Which rows were trained on, also after rounding."""
        nearest = cdist(_sketch(sentinel_values, self.scaling), self.sketches).min(axis=1)
        return nearest < SAME_SAMPLE * np.median(pdist(self.sketches[:500]))

    def distances(self, sentinel_values: Floats) -> Floats:
        """From each row to each training sample, without the shift between the two cohorts."""
        sketches = _sketch(sentinel_values, self.scaling)
        return cdist(sketches - sketches.mean(axis=0), self.sketches - self.sketches.mean(axis=0))


def fingerprints(values: Floats) -> Ints:
    """A hash of each row, for a file that has too few genes for a sketch."""
    rows = np.ascontiguousarray(np.nan_to_num(values) + 0.0, dtype=np.float32)
    return np.array([int.from_bytes(hashlib.sha256(row.data).digest()[:7]) for row in rows])


def _sketch(values: Floats, scaling: Scaling) -> Floats:
    scaled, size = np.arcsinh(scaling.apply(values)), min(SKETCH_SIZE, values.shape[1] // 4)
    return np.array([scaled[:, start::size].sum(axis=1) for start in range(size)]).T.reshape(
        len(values), size
    )
