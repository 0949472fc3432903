"""What an arm learns from its inner out-of-fold predictions: covariates, calibration, cut-off."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from genevote.arms.folds import ArmData
from genevote.arms.recipe import Params, Recipe
from genevote.arrays import Floats, Ints
from genevote.cohort.samples import Samples
from genevote.estimators.logistic import fit_logistic
from genevote.evaluation.settings import ArmConfig, Targets
from genevote.models.calibration import AddCovariates, Calibrate, expanded
from genevote.models.scaling import standard
from genevote.models.steps import Scorer, Step, Threshold, deciding_steps

# The lowest probability that counts. A tree's or a vote's 0 only means that few samples were seen.
FLOOR_OF_A_LINEAR_SCORE, FLOOR_OF_OTHERS = 1e-300, 1e-3
INDICATOR_SPREAD = 0.5  # as of an even split; its own would free a rare level from the penalty
ROUNDING = 1e-9  # a cut-off keeps this far from a value that many samples have


@dataclass(frozen=True)
class OutOfFold:
    """The training samples, each as the inner model saw it that was fitted without it."""

    probabilities: Floats
    codes: Ints
    covariates: Floats
    folds: Ints

    @classmethod
    def of(cls, recipe: Recipe, params: Params, data: ArmData) -> Self:
        """With the classes as they sort."""
        folds = data.inner_folds
        outputs = np.vstack([recipe.inner_prediction(params, fold)[1] for fold in folds])
        return cls(
            outputs[:, np.argsort(data.class_order)],
            data.class_order[np.concatenate([fold.test.codes for fold in folds])],
            np.vstack([fold.test.metadata.covariates for fold in folds]),
            np.repeat(np.arange(len(folds)), [len(fold.test.codes) for fold in folds]),
        )


def final_steps(
    arm: ArmConfig, recipe: Recipe, params: Params, scorer: Scorer, data: ArmData, targets: Targets
) -> list[Step]:
    """From the scorer's output to the call."""
    sort, decide = deciding_steps(data.class_order)
    if not (arm.calibration or arm.with_covariates or targets.any):
        return [sort, decide]
    seen, steps = OutOfFold.of(recipe, params, data), [sort]
    is_linear = not scorer.is_users_own and scorer.as_linear() is not None
    floor = FLOOR_OF_A_LINEAR_SCORE if is_linear else FLOOR_OF_OTHERS
    if arm.with_covariates:
        step, seen = _with_covariates(seen, list(data.samples.n_levels), floor)
        steps.append(step)
    positive, shares = data.samples.positive, assumed_shares(arm, targets, data.samples)
    if shares is not None:
        steps.append(_calibration(seen, floor, shares, with_offsets=arm.calibration != "slope"))
        seen = replace(seen, probabilities=steps[-1].apply(seen.probabilities))
    if positive is None or not targets.any:
        return [*steps, decide]
    if targets.sensitivity:
        lowest = _cut_off(seen, positive, targets.sensitivity)
    elif targets.specificity:
        lowest = 1 - _cut_off(seen, 1 - positive, targets.specificity)
    else:  # a prevalence changes the probabilities, and leaves the calls as they were
        even_odds = np.array([[0.5, 0.5]])
        moved = shares if arm.calibration else steps[-1].apply(even_odds)[0]
        lowest = np.asarray(moved)[positive]
        lowest += -ROUNDING if decide.apply(even_odds)[0] == positive else ROUNDING
    return [*steps, Threshold(data.class_order, positive, float(lowest))]


def assumed_shares(arm: ArmConfig, targets: Targets, samples: Samples) -> Floats | None:
    """The classes' shares in the population that an arm's probabilities are calibrated for."""
    n_classes = samples.codes.max() + 1
    if targets.prevalence:
        is_positive = np.arange(n_classes) == samples.positive
        return np.where(is_positive, targets.prevalence, 1 - targets.prevalence)
    return np.full(n_classes, 1 / n_classes) if arm.calibration else None


def samples_needed(target: float) -> int:
    """Of the class. The next one falls below the lowest of n samples once in n + 1 times."""
    return int(np.ceil(1 / (1 - target) - 1 - ROUNDING))


def _calibration(seen: OutOfFold, floor: float, shares: Floats, *, with_offsets: bool) -> Calibrate:
    """Fitted for equal classes, and then moved to these shares."""
    logs = np.log(np.maximum(seen.probabilities, floor))
    slope, offsets, _ = fit_logistic(logs, logs[:, :0], seen.codes, with_offsets=with_offsets)
    return Calibrate(slope, offsets + np.log(shares * len(shares)), floor)


def _with_covariates(
    seen: OutOfFold, n_levels: list[int], floor: float
) -> tuple[AddCovariates, OutOfFold]:
    """The step from all samples, and its own out-of-fold predictions.

    The genes enter by their out-of-fold score, so genes that only fit noise get no weight.
    """

    def fitted(rows: Ints) -> AddCovariates:
        terms = expanded(seen.covariates[rows], n_levels)
        scaling = standard(terms)
        is_level = np.repeat(np.array(n_levels) > 0, np.maximum(n_levels, 1))
        scaling = replace(scaling, spread=np.where(is_level, INDICATOR_SPREAD, scaling.spread))
        logs = np.log(np.maximum(seen.probabilities[rows], floor))
        slope, offsets, weights = fit_logistic(
            logs, scaling.apply(terms), seen.codes[rows], with_offsets=True
        )
        return AddCovariates(slope, offsets, floor, n_levels, scaling, weights)

    whole = fitted(np.arange(len(seen.codes)))
    inputs = np.hstack([seen.probabilities, seen.covariates])
    probabilities = whole.apply(inputs)
    for fold in np.unique(seen.folds):
        held_out = seen.folds == fold
        if len(np.unique(seen.codes[~held_out])) == len(whole.offsets):
            probabilities[held_out] = fitted(np.flatnonzero(~held_out)).apply(inputs[held_out])
    return whole, replace(seen, probabilities=probabilities)


def _cut_off(seen: OutOfFold, code: int, target: float) -> float:
    """The probability of this class that the target's share of its new samples should reach."""
    scores = seen.probabilities[:, code]
    own = np.sort(scores[seen.codes == code])
    if not len(own):
        return 0.5
    rank = max(int((len(own) + 1) * (1 - target) + ROUNDING), 1)
    kept = own[min(rank, len(own)) - 1]
    return float((kept + scores[scores < kept].max(initial=-ROUNDING)) / 2)
