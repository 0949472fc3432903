"""Whether a validation is evidence against a model. One that is merely small is not."""

import numpy as np
from scipy.special import betainccinv, betaincinv

from genevote.arrays import Floats, Ints
from genevote.evaluation.intervals import ALPHA, Estimate
from genevote.evaluation.scoring import Scored
from genevote.evaluation.splits import independent_counts

# Most models lose a little on another cohort. One that loses half of its lead over chance is no
# longer the model that the cross-validation described.
LEAD_TO_KEEP = 0.5
# However well a model did in cross-validation, two wrong calls in six must not count against it.
MOST_TO_EXPECT = 0.85
# With this many samples in each class, a score near chance is more than a few unlucky calls.
ENOUGH_IN_A_CLASS, NEAR_CHANCE = 10, 0.1
LOWEST_RECALL = 0.5  # below it, the model is wrong about most of a class


def why_failed(scored: Scored, cross_validated: float) -> str | None:
    """What a validation shows against a model, given its cross-validated balanced accuracy."""
    present = np.unique(scored.codes)
    sizes = independent_counts(scored.codes, scored.units)[present]
    recalls = np.array([np.mean(scored.calls[scored.codes == code] == code) for code in present])
    chance = 1 / len(scored.classes)
    needed = chance + LEAD_TO_KEEP * max(cross_validated - chance, 0)

    score = mean_recall(recalls, sizes)
    metric = "a balanced accuracy" if len(present) == len(scored.classes) else "a recall"
    result = f"{metric} of {score.value:.1%} on {len(scored.codes):,} samples"
    is_near_chance = score.low <= chance and score.value < min(needed, chance + NEAR_CHANCE)
    if is_near_chance and sizes.min() >= ENOUGH_IN_A_CLASS:
        return f"{result} is not above chance ({chance:.1%}) by more than luck"
    if score.low <= chance and score.high < min(cross_validated, MOST_TO_EXPECT):
        return (
            f"{result} is not shown to be above chance ({chance:.1%}), and is clearly below the "
            f"{cross_validated:.1%} of cross-validation"
        )
    if score.high < needed:
        return f"{result} is clearly below the {needed:.1%} that is needed"
    _, highs = _exact_bounds(recalls, sizes)
    for code, recall, high in zip(present, recalls, highs, strict=True):
        if high < min(needed, LOWEST_RECALL):
            return f"only {recall:.1%} of the class {scored.classes[code][:60]} were called right"
    return None


def mean_recall(recalls: Floats, sizes: Ints) -> Estimate:
    """The mean over classes, with their exact intervals combined as in Zou and Donner's MOVER.

    The reported intervals are narrower, and would hold one wrong call in a class of one against
    a model.
    """
    lows, highs = _exact_bounds(recalls, sizes)
    value = float(recalls.mean())
    below = float(np.linalg.norm(recalls - lows)) / len(recalls)
    above = float(np.linalg.norm(highs - recalls)) / len(recalls)
    return Estimate(value, value - below, value + above)


def _exact_bounds(recalls: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """Clopper and Pearson's interval for each class."""
    right, wrong = recalls * sizes, (1 - recalls) * sizes
    lows = np.where(right > 0, betaincinv(right, wrong + 1, ALPHA / 2), 0)
    highs = np.where(wrong > 0, betainccinv(right + 1, wrong, ALPHA / 2), 1)
    return lows, highs
