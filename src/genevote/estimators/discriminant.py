"""Linear discriminant analysis for few samples, and the forward selection that goes with it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.models.linear import Linear

TINY = 1e-12
# A typical training sample's log-odds for its class against the next. Selection inflates the
# textbook ones, and by how much varies from fit to fit. Calibration sets the final scale.
USUAL_LEAD = 4.0


@dataclass(frozen=True)
class Discriminant:
    """Class means and a shrunken covariance, in which every class weighs the same."""

    means: Floats  # classes × genes
    residuals: Floats  # weighted, so that their cross product is the covariance within classes
    variances: Floats  # with the floor added
    trust: float  # the share of the covariances between genes that is kept

    @classmethod
    def of(cls, X: Floats, codes: Ints, trust: float, floor: float) -> Self:
        sizes = np.bincount(codes)
        means = np.eye(len(sizes))[codes].T @ X / sizes[:, None]
        residuals = (X - means[codes]) / np.sqrt(len(sizes) * sizes[codes])[:, None]
        return cls(means, residuals, np.square(residuals).sum(axis=0) + floor + TINY, trust)

    def forward_order(self, count: int, n_forced: int) -> Ints:
        """The first `n_forced` genes, and then in turn the gene that adds most to those before it.

        A gene adds its part of the squared Mahalanobis distance between each two classes, and
        the nearest pairs count most. So a gene that repeats a chosen one loses to a fresh one.
        """
        means, variances = self.means - self.means.mean(axis=0), self.variances.copy()
        distances, chosen = np.zeros((len(means), len(means))), list[int]()
        factor = np.zeros((count, len(variances)))  # of Cholesky's, a row a chosen gene
        for step in range(count):
            # The weighted sum of all pairs' squared gaps, without listing the pairs.
            weights = 1 / np.square(1 + distances)
            laplacian = np.diag(weights.sum(axis=1)) - weights
            gains = np.einsum("kg,kg->g", means, laplacian @ means) / variances
            gains[chosen] = -1
            gene = step if step < n_forced else int(gains.argmax())
            chosen.append(gene)
            spread = np.sqrt(variances[gene])
            own = means[:, gene] / spread
            distances += np.square(np.subtract.outer(own, own))
            covariances = self.trust * self.residuals[:, gene] @ self.residuals
            factor[step] = (covariances - factor[:step, gene] @ factor[:step]) / spread
            means -= np.outer(own, factor[step])
            variances = np.maximum(variances - np.square(factor[step]), TINY)
        return np.array(chosen, dtype=int)

    def scorer(self, genes: Ints, rungs: list[int]) -> Linear:
        """The sum of the discriminants on the first so many of these genes, with equal priors."""
        means, residuals = self.means[:, genes], self.residuals[:, genes]
        covariance = self.trust * residuals.T @ residuals
        np.fill_diagonal(covariance, self.variances[genes])
        centre = means.mean(axis=0)
        coefficients = np.zeros_like(means)
        for size in rungs:
            gaps = (means - centre)[:, :size]
            coefficients[:, :size] += np.linalg.solve(covariance[:size, :size], gaps.T).T
        intercepts = -(coefficients * (means + centre)).sum(axis=1) / 2
        scores = means @ coefficients.T + intercepts
        rivals = np.where(np.eye(len(means)), -np.inf, scores).max(axis=1)
        lead = np.abs(scores.diagonal() - rivals).mean()
        return Linear(coefficients, intercepts, slope=USUAL_LEAD / (lead + TINY))
