"""Samples as the engine passes them: values, outcome and metadata, all as numbers."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from genevote.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Metadata:
    """What is known of each sample besides its values and its class."""

    patients: Ints  # samples with one number are never split
    studies: Ints  # the values of `cv.split=`, numbered as they sort; else 0 throughout

    @classmethod
    def independent(cls, n_samples: int) -> Self:
        return cls(patients=np.arange(n_samples), studies=np.zeros(n_samples, dtype=int))

    def of_rows(self, rows: Ints) -> Self:
        return type(self)(**{part.name: getattr(self, part.name)[rows] for part in fields(self)})


@dataclass(frozen=True, eq=False)
class Samples:
    values: Floats  # samples × genes, transformed
    codes: Ints  # each sample's class, numbered as the classes sort
    metadata: Metadata

    def of_rows(self, rows: Ints) -> Self:
        return type(self)(self.values[rows], self.codes[rows], self.metadata.of_rows(rows))

    def with_codes(self, codes: Ints) -> Self:
        return replace(self, codes=codes)
