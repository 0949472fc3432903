"""What a reviewer asks of probabilities: calibration, predictive values and net benefit."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from genevote.arrays import Floats, Mask
from genevote.evaluation import intervals
from genevote.evaluation.intervals import Estimate
from genevote.evaluation.scoring import Scored
from genevote.models.calibration import at_shares
from genevote.models.model import Model

SUREST = 1e-6  # a probability nearer to 0 or 1 has no useful log-odds
MOST_BINS, FEWEST_BINS, SAMPLES_A_BIN = 10, 3, 20
THRESHOLDS = np.arange(1, 100) / 100
NEWTON_STEPS, LONGEST_STEP = 200, 1.0


def use_estimates(scored: Scored, model: Model) -> dict[str, Estimate]:
    """Those that the samples can define."""
    return _calibration(scored, model) | _predictive_values(scored, model)


def calibration_curve(scored: Scored, model: Model) -> pd.DataFrame:
    """In bins of equal size: the mean stated probability, and the share that was so."""
    stated, came_true = _claims(scored, model)
    n_bins = np.clip(len(np.unique(scored.units)) // SAMPLES_A_BIN, FEWEST_BINS, MOST_BINS)
    edges = np.quantile(stated, np.arange(1, n_bins) / n_bins)
    rows = []
    for members in pd.Series(stated).groupby(np.searchsorted(edges, stated)).indices.values():
        size = len(np.unique(scored.units[members]))
        share = intervals.wilson(came_true[members].mean(), 0, size)
        rows.append((stated[members].mean(), share.value, share.low, share.high, size))
    columns = ["stated", "observed", "observed_ci_low", "observed_ci_high", "n_samples"]
    return pd.DataFrame(rows, columns=columns)


def decision_curve(scored: Scored, model: Model) -> pd.DataFrame | None:
    """Net benefit of acting above each probability, beside that of acting on everyone."""
    positive = scored.positive_code
    if positive is None or len(np.unique(scored.codes)) < 2:
        return None
    is_positive, shares = scored.codes == positive, _own_shares(scored)
    if model.has_stated_prevalence and model.class_shares is not None:
        shares = model.class_shares
    acts = _for_shares(scored, model, shares)[:, [positive]] >= THRESHOLDS
    harm = shares[1 - positive] * THRESHOLDS / (1 - THRESHOLDS)
    found, alarmed = acts[is_positive].mean(axis=0), acts[~is_positive].mean(axis=0)
    return pd.DataFrame(
        {
            "threshold": THRESHOLDS,
            "net_benefit": shares[positive] * found - harm * alarmed,
            "treat_all": shares[positive] - harm,
            "prevalence": shares[positive],
        }
    )


def _own_shares(scored: Scored) -> Floats:
    return np.bincount(scored.codes, minlength=len(scored.classes)) / len(scored.codes)


def _for_shares(scored: Scored, model: Model, shares: Floats) -> Floats:
    if model.class_shares is None or np.count_nonzero(shares) < 2:
        return scored.probabilities
    return at_shares(scored.probabilities, model.class_shares, shares)


def _claims(scored: Scored, model: Model) -> tuple[Floats, Mask]:
    """The positive class's probability, or with more classes the call's, and whether it was so.

    Probabilities for a stated population are first moved to these samples' own class shares.
    """
    probabilities = _for_shares(scored, model, _own_shares(scored))
    claimed = scored.calls if scored.positive_code is None else scored.positive_code
    return probabilities[np.arange(len(probabilities)), claimed], scored.codes == claimed


def _calibration(scored: Scored, model: Model) -> dict[str, Estimate]:
    """Cox's slope, and the intercept at a slope of 1."""
    stated, came_true = _claims(scored, model)
    log_odds = logit(stated.clip(SUREST, 1 - SUREST))
    if len(np.unique(scored.codes)) < 2 or came_true.all() or np.ptp(log_odds) < SUREST:
        return {}
    _, units, repeats = np.unique(scored.units, return_inverse=True, return_counts=True)
    weights, ones = 1 / repeats[units], np.ones((len(stated), 1))
    with_slope = np.column_stack([ones, log_odds - log_odds.mean()])
    return {
        "calibration_slope": _last_coefficient(with_slope, 0 * log_odds, came_true, weights),
        "calibration_intercept": _last_coefficient(ones, log_odds, came_true, weights),
    }


def _last_coefficient(design: Floats, offset: Floats, outcome: Mask, weights: Floats) -> Estimate:
    """Firth's logistic regression, which stays finite where the classes do not overlap."""
    coefficients, sizes = np.zeros(design.shape[1]), np.sqrt(np.square(design).mean(axis=0))
    for _ in range(NEWTON_STEPS):
        fitted = expit(offset + design @ coefficients)
        information = weights * fitted * (1 - fitted)
        covariance = np.linalg.pinv(design.T * information @ design)
        leverage = information * (design @ covariance * design).sum(axis=1)
        step = covariance @ design.T @ (weights * (outcome - fitted) + leverage * (0.5 - fitted))
        length = np.abs(step * sizes).max()
        coefficients += step / max(1, length / LONGEST_STEP)
        if length < 1e-8:
            break
    value, half = float(coefficients[-1]), intervals.Z * float(np.sqrt(covariance[-1, -1]))
    return Estimate(value, value - half, value + half)


def _predictive_values(scored: Scored, model: Model) -> dict[str, Estimate]:
    """At the stated prevalence, from the sensitivity and the specificity."""
    rates = [scored.estimates.get(name) for name in ("sensitivity", "specificity")]
    sensitivity, specificity = rates
    if (
        not model.has_stated_prevalence
        or model.prevalence is None
        or not sensitivity
        or not specificity
    ):
        return {}
    values = {
        "ppv": _share_right(model.prevalence, sensitivity, specificity),
        "npv": _share_right(1 - model.prevalence, specificity, sensitivity),
    }
    return {name: value for name, value in values.items() if value is not None}


def _share_right(share: float, own: Estimate, other: Estimate) -> Estimate | None:
    """Of the calls of a class that has this share and this recall, the share that is right.

    The two recalls' intervals are joined on the log scale of the likelihood ratio (MOVER).
    """
    if own.value == 0 and other.value == 1:  # it is never called
        return None
    hits = np.log(np.maximum([own.low, own.value, own.high], SUREST))
    alarms = np.log(np.maximum([1 - other.high, 1 - other.value, 1 - other.low], SUREST))
    ratio = hits[1] - alarms[1]
    low = ratio - np.hypot(hits[1] - hits[0], alarms[2] - alarms[1])
    high = ratio + np.hypot(hits[2] - hits[1], alarms[1] - alarms[0])
    right, wrong = share * own.value, (1 - share) * (1 - other.value)
    return intervals.around(right / (right + wrong), *expit(logit(share) + np.array([low, high])))
