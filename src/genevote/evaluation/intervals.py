"""95% intervals from a score, its variance and the samples that it rests on."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from genevote.arrays import Floats
from genevote.evaluation.metrics import mcc_slopes

ALPHA = 0.05
Z = -float(special.ndtri(ALPHA / 2))
HALF_A_SAMPLE = 0.5  # as in the continuity correction, and in Jeffreys' prior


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


def wilson(value: float, variance: float, most_samples: float) -> Estimate:
    """Wilson's interval at the sample size that `variance` implies, but at most `most_samples`."""
    implied = value * (1 - value) / variance if variance > 0 and 0 < value < 1 else np.inf
    shrink = Z**2 / min(implied, most_samples)
    centre = (value + shrink / 2) / (1 + shrink)
    half = np.sqrt(shrink * value * (1 - value) + shrink**2 / 4) / (1 + shrink)
    return around(value, max(centre - half, 0), min(centre + half, 1))


def around(value: float, low: float, high: float) -> Estimate:
    """An estimate whose interval holds its value."""
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))


def rate_limits(rates: Floats, sizes: Floats, variance: float) -> tuple[Floats, Floats]:
    """The rates at either end of the score interval of their mean. For one rate it is Wilson's.

    The sizes shrink if the mean's `variance` is more than binomial. A rate of no samples may be
    anything from 0 to 1.
    """
    low, high, known = np.zeros(len(rates)), np.ones(len(rates)), sizes > 0
    if known.any():
        binomial = (rates * (1 - rates) / np.where(known, sizes, np.inf)).mean() / len(rates)
        if variance > binomial > 0:
            sizes = sizes * binomial / variance
        low[known] = _lowest_rates(rates[known], sizes[known])
        high[known] = 1 - _lowest_rates(1 - rates[known], sizes[known])
    return low, high


def _lowest_rates(rates: Floats, sizes: Floats) -> Floats:
    """The likeliest rates that have the lowest mean which the score test accepts."""
    # Next to 0 the score interval covers as little as 84%, so a continuity correction is made.
    rare = (rates > 0) & (rates < 0.5)
    if rare.any():
        coarsest = rare & (sizes == sizes[rare].min())
        rates = np.maximum(rates - coarsest * HALF_A_SAMPLE / coarsest.sum() / sizes, 0)
    if not rates.any():
        return rates

    def lowered(pull: float) -> Floats:
        """The likeliest rates under a Lagrange multiplier on their sum."""
        root = np.sqrt((sizes - pull) ** 2 + 4 * pull * sizes * (1 - rates))
        return 2 * sizes * rates / (sizes + pull + root)

    def excess(pull: float) -> float:
        """Pearson's chi-square of those rates, less its critical value."""
        return pull * (rates - lowered(pull)).sum() - Z**2

    return lowered(optimize.brentq(excess, 0, 2 * (Z**2 + sizes.sum()) / rates.sum()))


def padded_beta(value: float, variance: float, size: float, most: float = 1) -> Estimate:
    """An interval for a mean from 0 to `most` of known variance, which rests on `size` samples.

    The samples may have missed a rare bad or good case, and then the variance is too small, or
    even 0. So each end adds half a sample at its own bound, and is a quantile of the beta
    distribution with the new mean and variance. With many samples this is the normal interval.
    """
    kept = size / (size + HALF_A_SAMPLE)

    def lowest(share: float) -> float:
        added = kept * (1 - kept) * share**2 / (size + HALF_A_SAMPLE)
        return _beta_low(kept * share, kept**2 * variance / most**2 + added)

    return around(value, most * lowest(value / most), most * (1 - lowest(1 - value / most)))


def mcc_limits(matrix: Floats) -> tuple[float, float]:
    """The delta method, on a confusion matrix of independent samples.

    As in Clopper and Pearson's interval, the low end adds one wrong call and the high end one
    right call, shared among the classes. An empty cell then leaves its doubt.
    """
    present, right = matrix.sum(axis=1, keepdims=True) > 0, np.eye(len(matrix))

    def end(added: Floats, sign: int) -> float:
        padded = matrix + added / added.sum()
        mcc, slopes = mcc_slopes(padded)
        variance = (padded * slopes**2).sum()
        return sign * (2 * _beta_low((1 + sign * mcc) / 2, variance / 4) - 1)

    return end(present * (1 - right), 1), end(present * right, -1)


def _beta_low(mean: float, variance: float) -> float:
    """The lower 95% limit of the beta distribution with this mean and variance."""
    if not 0 < variance < mean * (1 - mean):  # the mean is at 0, or no beta is that wide
        return 0.0
    total = mean * (1 - mean) / variance - 1
    return float(special.betaincinv(mean * total, (1 - mean) * total, ALPHA / 2))


def paired_difference(
    value: float, variance: float, degrees: int, most_samples: float, comparisons: int = 1
) -> Difference:
    """A t interval and test, with Bonferroni's correction for several comparisons.

    The standard error is at least one sample's worth: arms that never disagreed may still differ.
    """
    error = max(np.sqrt(variance), 1 / most_samples)
    half = -float(special.stdtrit(degrees, ALPHA / 2 / comparisons) * error)
    p_value = min(1.0, 2 * comparisons * float(special.stdtr(degrees, -abs(value) / error)))
    return Difference(value, max(value - half, -1.0), min(value + half, 1.0), p_value)
