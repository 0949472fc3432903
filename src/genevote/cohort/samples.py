"""Samples as the engine passes them: values, outcome and metadata, all as numbers."""

from dataclasses import dataclass, field, fields, replace
from typing import Self

import numpy as np

from genevote.arrays import Floats, Ints, take_rows


@dataclass(frozen=True, eq=False)
class Metadata:
    """What is known of each sample besides its values and its class."""

    patients: Ints  # samples with one number are never split
    studies: Ints  # the values of `cv.split=`, numbered as they sort; else 0 throughout
    covariates: Floats  # samples × covariates: a number, or a level's number

    @classmethod
    def independent(cls, n_samples: int) -> Self:
        return cls(np.arange(n_samples), np.zeros(n_samples, dtype=int), np.empty((n_samples, 0)))

    def of_rows(self, rows: Ints) -> Self:
        return type(self)(**{part.name: getattr(self, part.name)[rows] for part in fields(self)})


@dataclass(frozen=True, eq=False)
class GeneRoles:
    """What the user has said of the genes, as columns."""

    candidates: Ints | None = None  # those that a panel may have; else all
    included: Ints = field(default_factory=lambda: np.arange(0))
    references: Ints | None = None  # if the values are counts; empty where each fold chooses


@dataclass(frozen=True, eq=False)
class Samples:
    values: Floats  # samples × genes: transformed, or counts that reference genes will normalise
    codes: Ints  # each sample's class, numbered as the classes sort
    metadata: Metadata
    roles: GeneRoles = field(default_factory=GeneRoles)
    positive: int | None = None  # the code of the positive one of two classes
    n_levels: tuple[int, ...] = ()  # of each covariate; 0 for a number

    def of_rows(self, rows: Ints) -> Self:
        values, metadata = take_rows(self.values, rows), self.metadata.of_rows(rows)
        return replace(self, values=values, codes=self.codes[rows], metadata=metadata)

    def with_codes(self, codes: Ints) -> Self:
        return replace(self, codes=codes)
