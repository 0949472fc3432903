"""95% intervals for scores that come from overlapping folds."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from genevote.arrays import Floats, Ints

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Difference(Estimate):
    p_value: float


def corrected_variance(fold_scores: Floats, test_to_train: float) -> float:
    """Nadeau and Bengio's variance of the mean over folds whose training samples overlap."""
    defined = fold_scores[~np.isnan(fold_scores)]
    if len(defined) < 2:
        return 0.0
    return float((1 / len(defined) + test_to_train) * defined.var(ddof=1))


def independent_size(metric: str, counts: Ints, total: int, positive: int | None) -> float:
    """The most samples that a metric can rest on, from each class's independent samples."""
    if metric in ("accuracy", "brier"):
        return total
    if positive is not None and metric in ("recall", "sensitivity", "precision"):
        return counts[positive]
    if positive is not None and metric == "specificity":
        return counts[1 - positive]
    present = counts[counts > 0]
    return min(total, len(present) ** 2 / (1 / present).sum())  # as for a mean of class rates


def metric_range(metric: str, n_classes: int) -> tuple[float, float]:
    if metric == "mcc":
        return -1, 1
    return (0, 2) if metric == "brier" and n_classes > 2 else (0, 1)


def wilson(
    value: float, variance: float, most_samples: float, bounds: tuple[float, float] = (0, 1)
) -> Estimate:
    """Wilson's interval at the sample size that `variance` implies, but at most `most_samples`."""
    floor, width = bounds[0], bounds[1] - bounds[0]
    p = float(np.clip((value - floor) / width, 0, 1))
    implied = p * (1 - p) * width**2 / variance if variance > 0 and 0 < p < 1 else np.inf
    shrink = stats.norm.isf(ALPHA / 2) ** 2 / min(implied, most_samples)
    centre = (p + shrink / 2) / (1 + shrink)
    half = np.sqrt(shrink * p * (1 - p) + shrink**2 / 4) / (1 + shrink)
    low, high = np.clip([centre - half, centre + half], [0, p], [p, 1])
    return Estimate(value, float(floor + width * low), float(floor + width * high))


def paired_difference(
    value: float, variance: float, degrees: int, most_samples: float, comparisons: int = 1
) -> Difference:
    """A t interval and test, with Bonferroni's correction for several comparisons.

    The standard error is at least one sample's worth: arms that never disagreed may still differ.
    """
    error = max(np.sqrt(variance), 1 / most_samples)
    half = float(stats.t.isf(ALPHA / 2 / comparisons, degrees) * error)
    p_value = min(1.0, 2 * comparisons * float(stats.t.sf(abs(value) / error, degrees)))
    return Difference(value, max(value - half, -1.0), min(value + half, 1.0), p_value)
