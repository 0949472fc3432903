"""Whether a version is fit to become champion."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genevote.evaluation import intervals
from genevote.evaluation.intervals import Difference
from genevote.evaluation.scoring import Scored

METRIC = "balanced_accuracy"


@dataclass(frozen=True)
class Evidence:
    """A version's predictions on one cohort: its nested cross-validation, or a validation."""

    title: str
    data_digest: str
    is_validation: bool
    scored: Scored


def paired(candidate: list[Evidence], champion: list[Evidence]) -> dict[str, Difference]:
    """Candidate minus champion in balanced accuracy, on each cohort that both were scored on."""
    return {
        ours.title: _difference(ours.scored, theirs.scored)
        for ours in candidate
        for theirs in champion
        if (ours.data_digest, ours.is_validation) == (theirs.data_digest, theirs.is_validation)
        and ours.scored.predictions["sample"].isin(theirs.scored.predictions["sample"]).sum() > 1
    }


def objections(
    candidate: list[Evidence], differences: dict[str, Difference] | None
) -> Iterator[str]:
    """Why not to promote. `differences` is `None` where there is no champion yet."""
    for evidence in candidate:
        low, chance = evidence.scored.estimates[METRIC].low, 1 / len(evidence.scored.classes)
        if low <= chance:
            yield (
                f"its balanced accuracy in {evidence.title} has a lower bound of {low:.1%}, which "
                f"is not above chance ({chance:.1%})"
            )
    if differences is not None and not differences:
        yield (
            "it shares no data with the champion, so they cannot be compared; run `genevote "
            "validate` for both on one cohort"
        )
    for title, difference in (differences or {}).items():
        if difference.high < 0:
            yield f"it is worse than the champion in {title}"


def _difference(ours: Scored, theirs: Scored) -> Difference:
    folds = ["sample", "repeat", "fold"]
    if len(ours.per_fold) > 1 and ours.predictions[folds].equals(theirs.predictions[folds]):
        return ours.minus(theirs, METRIC)
    # Other folds, or none: pair the samples, each with its share of right calls.
    both = _by_sample(ours).join(_by_sample(theirs)["right"].rename("theirs"), how="inner")
    gain = both["right"] - both["theirs"]
    by_class = gain.groupby(both["label"])
    weights = 1 / (by_class.transform("size") * by_class.ngroups)
    residuals = ((gain - by_class.transform("mean")) * weights).groupby(both["unit"]).sum()
    n_units, n_folds = len(residuals), ours.predictions["fold"].nunique()
    variance = np.square(residuals).sum() * n_units / max(n_units - 1, 1)
    if n_folds > 1:  # Nadeau and Bengio's allowance for overlapping training samples
        variance *= 1 + n_folds / (n_folds - 1)
    return intervals.paired_difference(
        float(gain @ weights), variance, max(n_units - 1, 1), n_units
    )


def _by_sample(scored: Scored) -> pd.DataFrame:
    rows = scored.predictions.assign(right=scored.codes == scored.calls, unit=scored.units)
    return rows.groupby("sample").agg({"right": "mean", "label": "first", "unit": "first"})
