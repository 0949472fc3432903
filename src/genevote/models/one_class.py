"""Whether a laboratory's samples are all of one class, which matching would split in half."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from genevote.arrays import Floats
from genevote.models.class_summary import TINY, ClassSummary

# From a logistic regression on real cohorts, whole and a class at a time (docs/adapt.md).
INTERCEPT, AGREEMENT_WEIGHT, GROUPING_WEIGHT, COHERENCE_WEIGHT = 0.9, 3.1, -27.0, -1.4
PLATFORM_ERRORS = 4  # a platform moves related genes together, so by several standard errors
# What the best cut of one normal group explains, and about how much more in a small sample.
CUT_BY_CHANCE, SMALL_SAMPLE_BIAS = 2 / np.pi, 0.8
SAMPLES_TO_SEE_GROUPS = 20  # with so many, the grouping counts half
FACTOR_SHARE = 0.5  # of the correlation within classes that is taken to hold in a new cohort
# Mixed cohorts had more coherence than this. A few genes cannot reach it, and need this share of
# what they had in training.
LEAST_COHERENCE, SHARE_OF_COHERENCE = np.log(1.35), 0.2
ROUNDING = 1e-6  # a lone gene's coherence is 0 but for this
MOST_WITHIN = np.log(1.5)  # genes that move together more than this are related in any case


@dataclass(frozen=True)
class ClassSigns:
    """What the marker genes show, without labels, of how many classes there are."""

    agreement: float  # how far the rank model puts the samples on one class's side
    grouping: float  # how much better than by chance they fall into two groups
    coherence: float  # the log of how much more the markers move together than within a class
    least_coherence: float  # that samples of several classes have

    @classmethod
    def of(cls, standard: Floats, rank_scores: Floats, error: float, markers: ClassSummary) -> Self:
        """`error` is the standard error that the platform gives all of the `rank_scores`."""
        variance = rank_scores.var(axis=0).mean() + (PLATFORM_ERRORS * error) ** 2
        lead = rank_scores.mean(axis=0).max() / np.sqrt(variance + TINY)
        found, mixed, within = _coherences(standard, markers)
        least = min(LEAST_COHERENCE, SHARE_OF_COHERENCE * (mixed - within))
        least -= max(within - MOST_WITHIN, 0)
        return cls(float(np.arcsinh(lead)), _grouping(standard, markers), found - within, least)

    @property
    def chance_of_one_class(self) -> float:
        return float(
            expit(
                INTERCEPT
                + AGREEMENT_WEIGHT * self.agreement
                + GROUPING_WEIGHT * self.grouping
                + COHERENCE_WEIGHT * self.coherence
            )
        )

    @property
    def markers_are_unrelated(self) -> bool:
        """This holds for one class on any platform, also on one that misleads the rank model."""
        return self.coherence < self.least_coherence - ROUNDING


def _grouping(standard: Floats, markers: ClassSummary) -> float:
    scores = standard @ _basis(_effects(markers))
    ordered = np.sort(np.linalg.svd(scores, full_matrices=False)[0][:, 0])
    n, below = len(ordered), np.arange(1, len(ordered))
    between = np.square(np.cumsum(ordered - ordered.mean())[:-1]) / (below * (n - below))
    gain = between.max() / (ordered.var() + TINY) - CUT_BY_CHANCE - SMALL_SAMPLE_BIAS / n
    return float(gain * n / (n + SAMPLES_TO_SEE_GROUPS))


def _coherences(standard: Floats, markers: ClassSummary) -> tuple[float, float, float]:
    """The log of the class scores' variance, which is 0 for unrelated genes.

    In these samples, in equal shares of the training classes, and within one of them.
    """
    effects, within = _effects(markers), markers.factors.T @ markers.factors
    np.fill_diagonal(within, 1)
    softened = FACTOR_SHARE * within + (1 - FACTOR_SHARE) * np.eye(len(within))
    basis = _basis(np.linalg.solve(softened, effects.T).T)
    between = effects.T @ effects / len(effects)
    own = np.sqrt(np.maximum(1 - np.diag(between), 0))
    found, mixed, alone = (
        float(np.log(np.trace(basis.T @ correlation @ basis) / basis.shape[1] + TINY))
        for correlation in (
            standard.T @ standard / len(standard),
            between + within * np.outer(own, own),
            within,
        )
    )
    return found, mixed, alone


def _effects(markers: ClassSummary) -> Floats:
    _, spread = markers.mixed(np.full(len(markers.means), 1 / len(markers.means)))
    return (markers.means - markers.midpoints) / spread


def _basis(directions: Floats) -> Floats:
    """Genes × one fewer than the classes: the space in which the classes differ."""
    return np.linalg.svd(directions, full_matrices=False)[2][: len(directions) - 1].T
