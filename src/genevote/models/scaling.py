"""Per-gene preprocessing that is learned from training samples: fill gaps, shift and scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.models.steps import Step

VALUES_TO_JUDGE = 100_000


@dataclass(frozen=True, eq=False)
class Scaling(Step):
    """`(value - offset) / spread` for each gene, with `fill` in place of a missing value.

    With a cofactor, `asinh(value / cofactor)` stands for the value.
    """

    kind = "scaling"
    fill: Floats
    offset: Floats
    spread: Floats
    cofactor: float | None = None

    def apply(self, X: Floats) -> Floats:
        # Column-major, because every trial gathers whole genes.
        scaled = np.array(X, dtype=np.float64, order="F")
        np.copyto(scaled, self.fill, where=np.isnan(scaled))
        if self.cofactor:
            np.arcsinh(np.divide(scaled, self.cofactor, out=scaled), out=scaled)
        scaled -= self.offset
        scaled /= self.spread
        return scaled

    def of_genes(self, genes: Ints) -> Self:
        return type(self)(self.fill[genes], self.offset[genes], self.spread[genes], self.cofactor)


def min_max(X: Floats) -> Scaling:
    """Map each gene's training range onto [0, 1]."""
    fill, values = _filled(X)
    low = values.min(axis=0)
    return Scaling(fill, low, _nonzero(values.max(axis=0) - low, fill))


def standard(X: Floats) -> Scaling:
    """Give each gene a training mean of 0 and a standard deviation of 1."""
    fill, values = _filled(X)
    return Scaling(fill, fill, _nonzero(values.std(axis=0), fill))


def filled(X: Floats) -> Scaling:
    """Only fill the gaps."""
    fill, _ = _filled(X)
    return Scaling(fill, np.zeros_like(fill), np.ones_like(fill))


def unchanged(X: Floats) -> Scaling:
    """Leave the values and their gaps as they are."""
    n_genes = X.shape[1]
    return Scaling(np.full(n_genes, np.nan), np.zeros(n_genes), np.ones(n_genes))


def compressed(X: Floats, cofactor: float | None = None) -> Scaling:
    """Centre each gene after an arcsinh, which is a log for large values and a line near 0.

    It evens out the variance of raw intensities, allows negative ones, and bends logs very little.
    """
    fill, values = _filled(X)
    cofactor = cofactor or usual_cofactor(values[:, :: 1 + X.size // VALUES_TO_JUDGE])
    return Scaling(fill, np.arcsinh(values / cofactor).mean(axis=0), np.ones_like(fill), cofactor)


def usual_cofactor(values: Floats) -> float:
    """Half the median size of the values that are not 0."""
    sizes = np.abs(values)
    return float(np.median(sizes[sizes > 0])) / 2 if (sizes > 0).any() else 1.0


def _filled(X: Floats) -> tuple[Floats, Floats]:
    """Each gene's mean (0 if it was never measured), and the values with it in their gaps."""
    missing = np.isnan(X)
    if not missing.any():
        return X.mean(axis=0), X
    means = np.nansum(X, axis=0) / np.maximum((~missing).sum(axis=0), 1)
    return means, np.where(missing, means, X)


def _nonzero(spread: Floats, level: Floats) -> Floats:
    """A constant gene is left unscaled, also where rounding gives it a trace of spread."""
    return np.where(spread > 1e-12 * np.abs(level), spread, 1.0)
