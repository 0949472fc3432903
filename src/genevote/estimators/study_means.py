"""Class means that are taken within studies, each of which may have a level of its own."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genevote.arrays import Floats, Ints

# On the studies' shifts. It decides only where no study links two classes, and then gives their
# difference to the classes.
RIDGE = 1e-6


@dataclass(frozen=True)
class StudyMeans:
    """Each value as its class's mean, plus its study's shift, plus a residual.

    Each class of each study weighs the same, however many samples it has.
    """

    classes: Floats  # classes × columns
    shifts: Floats  # studies × columns; they sum to 0
    residuals: Floats  # samples × columns, from the mean of the sample's class in its study
    weights: Floats  # of the samples; they sum to 1
    centre_weights: Floats  # of the samples, in `centre`

    @classmethod
    def of(cls, X: Floats, codes: Ints, studies: Ints) -> Self:
        """Classes and studies are numbered from 0, with no number left out."""
        n_classes, n_studies = codes.max() + 1, studies.max() + 1
        cells, cell, sizes = np.unique(
            studies * n_classes + codes, return_inverse=True, return_counts=True
        )
        means = np.eye(len(cells))[cell].T @ X / sizes[:, None]
        design = np.hstack(
            [np.eye(n_classes)[cells % n_classes], np.eye(n_studies)[cells // n_classes]]
        )
        penalty = np.diag(np.repeat([0, RIDGE], [n_classes, n_studies]))
        solution = np.linalg.solve(design.T @ design + penalty, design.T)
        fitted = solution @ means
        in_centre = (solution[:n_classes].mean(axis=0) / sizes)[cell]
        weights = 1 / (len(cells) * sizes[cell])
        residuals = means[cell]
        np.subtract(X, residuals, out=residuals)
        return cls(fitted[:n_classes], fitted[n_classes:], residuals, weights, in_centre)

    @property
    def centre(self) -> Floats:
        return self.classes.mean(axis=0)

    @property
    def variance_within(self) -> Floats:
        return np.einsum("i,ij,ij->j", self.weights, self.residuals, self.residuals)

    @property
    def covariance_within(self) -> Floats:
        return self.residuals.T * self.weights @ self.residuals

    @property
    def variance_between(self) -> Floats:
        return np.square(self.shifts).sum(axis=0) / max(len(self.shifts) - 1, 1)

    @property
    def covariance_between(self) -> Floats:
        return self.shifts.T @ self.shifts / max(len(self.shifts) - 1, 1)
