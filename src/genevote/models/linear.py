"""A linear score for each class."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from genevote.arrays import Floats
from genevote.models.steps import Scorer


@dataclass(frozen=True, eq=False)
class Linear(Scorer):
    """softmax(slope × (values · coefficients + intercept))."""

    kind = "linear"
    coefficients: Floats  # classes × genes
    intercepts: Floats
    slope: float

    @classmethod
    def of_margins(cls, coefficients: Floats, intercepts: Floats, slope: float) -> Self:
        """From one margin a class, or with two classes the second's alone."""
        return cls(both_classes(coefficients.T).T, both_classes(intercepts[None])[0], slope)

    def as_linear(self) -> Self:
        return self

    def apply(self, X: Floats) -> Floats:
        return softmax(self.slope * (X @ self.coefficients.T + self.intercepts), axis=1)


def both_classes(margins: Floats) -> Floats:
    """A lone column is the second class's margin over the first, whose own is then 0."""
    if margins.shape[1] > 1:
        return margins
    return np.column_stack([np.zeros(len(margins)), margins])
