"""What adapting needs to know of the training classes: means and spreads, and no one's values."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from genevote.arrays import Floats, Ints
from genevote.models.plain_data import PlainData
from genevote.models.scaling import compressed, filled

MARKERS_KEPT = 100  # a class; another platform may lack half of them
FACTORS = 3  # patterns of variation within a class, such as a tumour's purity
SAMPLES_A_FACTOR = 5  # at least, so that no factor is one patient's values
MOST_SAMPLES = 500  # are enough to find the factors, and more would be slow
TINY = 1e-12


@dataclass(frozen=True, eq=False)
class ClassMoments:
    """Of all genes. The summary of any panel is taken from them."""

    codes: Ints
    cofactor: float | None
    means: Floats
    variances: Floats
    residuals: Floats

    @classmethod
    def of(cls, values: Floats, codes: Ints, *, ranks: bool) -> Self:
        """From the whole transformed matrix. A model of `ranks` has no use for its scale."""
        if ranks:
            cofactor, values = None, ndtri(sample_ranks(values))  # spaced as logs are
        else:
            cofactor = compressed(values).cofactor or 1.0
            values = np.arcsinh(values / cofactor)
        values = filled(values).apply(values)
        means = pd.DataFrame(values).groupby(codes).mean().to_numpy()
        values -= means[codes]
        variances = pd.DataFrame(np.square(values)).groupby(codes).mean().to_numpy()
        return cls(codes, cofactor, means, variances, values)


@dataclass(frozen=True, eq=False)
class ClassSummary(PlainData):
    """The panel and each class's marker genes, on a scale like that of logs."""

    kind = "class_summary"
    genes: list[str]  # the panel first
    panel_size: int
    cofactor: float | None  # of the arcsinh that gave this scale; None for ranks in the sample
    means: Floats  # classes × genes
    variances: Floats  # classes × genes
    factors: Floats  # classes × factors × genes: loadings of the correlation within a class
    usual_variance: float  # within a class, of any gene

    @classmethod
    def of(cls, moments: ClassMoments, names: list[str], panel: Ints) -> Self:
        means, variances, codes = moments.means, moments.variances, moments.codes
        usual = float(np.median(variances.mean(axis=0))) + TINY
        kept = pd.unique(np.concatenate([panel, _markers(means, variances, usual, MARKERS_KEPT)]))
        residuals = moments.residuals[:, kept]
        return cls(
            genes=[names[column] for column in kept],
            panel_size=len(panel),
            cofactor=moments.cofactor,
            means=means[:, kept],
            variances=variances[:, kept],
            factors=np.array([_factors(residuals[codes == code]) for code in np.unique(codes)]),
            usual_variance=usual,
        )

    @property
    def panel(self) -> list[str]:
        return self.genes[: self.panel_size]

    @property
    def midpoints(self) -> Floats:
        """Values that favour no class."""
        return self.means.mean(axis=0)

    def of_genes(self, columns: Ints) -> Self:
        return replace(
            self,
            genes=[self.genes[column] for column in columns],
            panel_size=int(np.count_nonzero(columns < self.panel_size)),
            means=self.means[:, columns],
            variances=self.variances[:, columns],
            factors=self.factors[:, :, columns],
        )

    def markers(self, per_class: int) -> Ints:
        return np.sort(_markers(self.means, self.variances, self.usual_variance, per_class))

    def mixed(self, shares: Floats) -> tuple[Floats, Floats]:
        """Each gene's mean and standard deviation, if the classes came in these shares."""
        mean = shares @ self.means
        return mean, np.sqrt(shares @ (self.variances + np.square(self.means - mean)) + TINY)

    def correlation_within(self, code: int) -> Floats:
        """Genes × genes, in this class."""
        correlation = self.factors[code].T @ self.factors[code]
        np.fill_diagonal(correlation, 1)
        return correlation

    def expected_ranks(self) -> Floats:
        """Classes × genes: each gene's mean rank among these genes, from -1/2 to 1/2."""
        ranks = []
        for means, variances in zip(self.means, self.variances, strict=True):
            spreads = np.sqrt(np.add.outer(variances, variances) + TINY)
            ranks.append(ndtr(np.subtract.outer(means, means) / spreads).mean(axis=1) - 0.5)
        return np.array(ranks)


def sample_ranks(values: Floats) -> Floats:
    """Each value's rank in its row, between 0 and 1. Gaps stay."""
    ranks = np.full(values.shape, np.nan)
    # Row by row is three times as fast as SciPy or pandas.
    for row, own in zip(ranks, map(np.ascontiguousarray, values), strict=True):
        order = np.argsort(own)[: np.count_nonzero(~np.isnan(own))]
        ordered = own[order]
        ends = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True])  # of runs of ties
        row[order] = np.repeat((ends[:-1] + ends[1:]) / 2, np.diff(ends))[: len(order)] / max(
            len(order), 1
        )
    return ranks


def _markers(means: Floats, variances: Floats, usual_variance: float, per_class: int) -> Ints:
    """Each class takes turns to add the gene that is highest in it."""
    effects = (means - means.mean(axis=0)) / np.sqrt(variances.mean(axis=0) + usual_variance)
    turns = np.argsort(-effects, axis=1, kind="stable").T.ravel()
    return pd.unique(turns)[: per_class * len(means)]


def _factors(residuals: Floats) -> Floats:
    """Those for which a class has too few samples are 0."""
    residuals = residuals[:: 1 + len(residuals) // MOST_SAMPLES]
    scaled = residuals / np.sqrt(np.square(residuals).sum(axis=0) + TINY)
    count = min(FACTORS, len(residuals) // SAMPLES_A_FACTOR)
    _, vectors = np.linalg.eigh(scaled @ scaled.T)  # of samples, as the genes may be many
    return np.pad(vectors[:, ::-1][:, :count].T @ scaled, [(0, FACTORS - count), (0, 0)])
