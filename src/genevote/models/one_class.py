"""Whether a laboratory's samples are all of one class, which matching would split in half."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from genevote.arrays import Floats, Ints
from genevote.errors import InputError
from genevote.models.class_summary import TINY, ClassSummary

# From a logistic regression on real cohorts, whole and a class at a time (docs/adapt.md). The
# intercept is raised, as a split class does more harm than a refusal.
INTERCEPT, AGREEMENT_WEIGHT, GROUPING_WEIGHT, COHERENCE_WEIGHT = 1.1, 2.8, -27.0, -0.9
# Chances of one class from which to warn, and to refuse: if the calls are a split, and in any case.
POSSIBLE, TOO_LIKELY_TO_SPLIT = 0.15, 2 / 3
LIKELY, NEARLY_SURE = 0.5, 0.98
MOST_SAMPLES = 2 / 3  # if no class gets so many of the calls, they are a split
PLATFORM_ERRORS = 4  # a platform moves related genes together, so by several standard errors
# What the best cut of one normal group explains, and about how much more in a small sample.
CUT_BY_CHANCE, SMALL_SAMPLE_BIAS = 2 / np.pi, 0.8
SAMPLES_TO_SEE_GROUPS = 20  # with so many, the grouping counts half
FACTOR_SHARE = 0.5  # of the correlation within a class that is taken to hold in a new cohort
# Mixed cohorts have a coherence of more than its standard error. A few genes may not reach that,
# and need this share of what they had in training.
SHARE_OF_COHERENCE = 0.2
ROUNDING = 1e-6  # a lone gene's coherence is 0 but for this
MOST_WITHIN = np.log(1.5)  # genes that move together more than this are related in any case


@dataclass(frozen=True)
class ClassSigns:
    """What the markers show, without labels, for and against all samples being of one class.

    That class is the one that the rank model favours. Groups and coherence are looked for along
    the classes' difference, less the ways in which that class varied by itself in training.
    Those ways may hold the groups too, so groups are also looked for along the plain difference.
    """

    agreement: float  # how far the rank model puts the samples on that class's side
    grouping: float  # how much better than by chance they fall into two groups
    coherence: float  # the log of how much more the markers move together than within that class
    least_coherence: float  # that samples of several classes have
    is_scattered: bool  # whether the rank model puts half of the samples in two or more others

    @classmethod
    def of(cls, standard: Floats, rank_scores: Floats, error: float, markers: ClassSummary) -> Self:
        """`error` is the standard error that the platform gives all of the `rank_scores`."""
        leads = rank_scores.mean(axis=0)
        variance = rank_scores.var(axis=0).mean() + (PLATFORM_ERRORS * error) ** 2
        effects, within = _effects(markers), markers.correlation_within(int(leads.argmax()))
        basis = _class_directions(effects, within)
        found, alone, mixed = (
            _coherence(correlation, basis)
            for correlation in (
                standard.T @ standard / len(standard),
                within,
                _correlation_if_mixed(effects, within),
            )
        )
        alone = max(alone, 0)  # less only in the samples whose noise the basis was made to avoid
        standard_error = np.sqrt(2 / len(standard))  # of the log of a variance
        least = min(standard_error, SHARE_OF_COHERENCE * (mixed - alone))
        others = rank_scores.argmax(axis=1)[rank_scores.argmax(axis=1) != leads.argmax()]
        return cls(
            agreement=float(np.arcsinh(leads.max() / np.sqrt(variance + TINY))),
            grouping=(_grouping(standard @ basis) + _grouping(standard @ effects.T)) / 2,
            coherence=found - alone,
            least_coherence=least - max(alone - MOST_WITHIN, 0),
            is_scattered=2 * len(others) >= len(standard) and len(set(others)) > 1,
        )

    @property
    def chance_of_one_class(self) -> float:
        # Unrelated markers show one class on any platform, also one that misleads the rank model.
        if self.coherence < self.least_coherence - ROUNDING:
            return 1.0
        chance = expit(
            INTERCEPT
            + AGREEMENT_WEIGHT * self.agreement
            + GROUPING_WEIGHT * self.grouping
            + COHERENCE_WEIGHT * self.coherence
        )
        # A few samples of many classes form no two groups, which is no reason to refuse them.
        return float(min(chance, TOO_LIKELY_TO_SPLIT) if self.is_scattered else chance)


def check_calls(calls: Ints, chance_of_one_class: float) -> None:
    """The adapted model may split its samples only if they show several classes."""
    if chance_of_one_class > (TOO_LIKELY_TO_SPLIT if _is_split(calls) else NEARLY_SURE):
        raise InputError(
            "The samples seem to be all of one class, or the model's genes do not tell their "
            "classes apart, so a shift of platform cannot be told from a class. Add samples of "
            "the other classes, or give labels."
        )


def is_doubtful_split(calls: Ints, chance_of_one_class: float) -> bool:
    """One class that varies along the markers looks just like two that merge into each other."""
    return _is_split(calls) and chance_of_one_class > POSSIBLE


def _is_split(calls: Ints) -> bool:
    return bool(np.bincount(calls).max() < MOST_SAMPLES * len(calls))


def _grouping(scores: Floats) -> float:
    ordered = np.sort(np.linalg.svd(scores, full_matrices=False)[0][:, 0])
    n, below = len(ordered), np.arange(1, len(ordered))
    between = np.square(np.cumsum(ordered - ordered.mean())[:-1]) / (below * (n - below))
    gain = between.max() / (ordered.var() + TINY) - CUT_BY_CHANCE - SMALL_SAMPLE_BIAS / n
    return float(gain * n / (n + SAMPLES_TO_SEE_GROUPS))


def _coherence(correlation: Floats, basis: Floats) -> float:
    """The log of the class scores' variance, which is 0 for unrelated genes."""
    return float(np.log(np.trace(basis.T @ correlation @ basis) / basis.shape[1] + TINY))


def _correlation_if_mixed(effects: Floats, within: Floats) -> Floats:
    between = effects.T @ effects / len(effects)
    own = np.sqrt(np.maximum(1 - np.diag(between), 0))
    return between + within * np.outer(own, own)


def _effects(markers: ClassSummary) -> Floats:
    _, spread = markers.mixed(np.full(len(markers.means), 1 / len(markers.means)))
    return (markers.means - markers.midpoints) / spread


def _class_directions(effects: Floats, within: Floats) -> Floats:
    """Genes × one fewer than the classes: the space of the linear discriminants."""
    softened = FACTOR_SHARE * within + (1 - FACTOR_SHARE) * np.eye(len(within))
    directions = np.linalg.solve(softened, effects.T).T
    return np.linalg.svd(directions, full_matrices=False)[2][: len(directions) - 1].T
