"""Whether a version is fit to become champion."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genevote.evaluation import intervals
from genevote.evaluation.identity import TrainingData
from genevote.evaluation.intervals import Difference
from genevote.evaluation.scoring import Scored
from genevote.models.model import Model

METRIC, CROSS_VALIDATION = "balanced_accuracy", "nested cross-validation"
# How far a successor may be below the champion. It holds for the score itself: a rule on the
# interval would favour the version about which the least is known.
MARGIN = 0.02
# A validation settles a failure only if it scored about as many samples. Two versions may differ
# in the few on which they make no call.
SHARE_TO_SETTLE = 0.9


@dataclass(frozen=True)
class ValidationRecord:
    """What is remembered of a validation, also once its run and its version are gone."""

    run_id: str
    model: str
    version: str
    arm_run_id: str
    arm: str
    classes: str  # a hash of their names
    training_digest: str
    training_data: TrainingData | None  # None where the model could no longer be read
    cohort: str
    cohort_digest: str
    cohort_content: str | None  # None for a validation by 0.1.0
    n_independent: int  # 0 where the result is lost
    failure: str | None

    @property
    def title(self) -> str:
        return f"the validation on {self.cohort} ({self.cohort_digest[:6]})"

    @property
    def is_lost(self) -> bool:
        return self.n_independent == 0

    def has_cohort_of(self, other: "ValidationRecord") -> bool:
        if self.cohort_content and self.cohort_content == other.cohort_content:
            return True
        return self.cohort_digest.startswith(other.cohort_digest)  # a lost one has only a prefix

    def settles(self, failed: "ValidationRecord") -> bool:
        passed = not self.failure and not self.is_lost
        is_whole = self.n_independent >= SHARE_TO_SETTLE * failed.n_independent
        return passed and is_whole and self.has_cohort_of(failed)


@dataclass(frozen=True)
class Evidence:
    """All that is known of how one version performs."""

    training_digest: str
    model: Model
    cross_validation: Scored | None  # None for an adapted version
    own: list[ValidationRecord]  # newest first
    others: list[ValidationRecord]  # of other versions with its arm and classes, under any name
    predictions: dict[str, Scored]  # of its own validations that can still be read, by run

    def was_trained_on(self, digest: str, data: TrainingData | None) -> bool:
        if digest == self.training_digest:
            return True
        if data is None or self.cross_validation is None:
            return False
        return data.trained(self.model, self.cross_validation)

    def scored_validations(self) -> list[tuple[ValidationRecord, Scored]]:
        """The newest validation on each cohort."""
        newest: list[ValidationRecord] = []
        for record in self.own:
            if record.run_id in self.predictions and not any(map(record.has_cohort_of, newest)):
                newest.append(record)
        return [(record, self.predictions[record.run_id]) for record in newest]


def paired(candidate: Evidence, champion: Evidence) -> dict[str, Difference]:
    """Candidate minus champion in balanced accuracy, on each cohort that both were scored on."""
    pairs = {}
    if candidate.cross_validation and champion.cross_validation:
        training_data = TrainingData.of(champion.model, champion.cross_validation)
        if candidate.was_trained_on(champion.training_digest, training_data):
            pairs[CROSS_VALIDATION] = (candidate.cross_validation, champion.cross_validation)
    for record, ours in candidate.scored_validations():
        for other, theirs in champion.scored_validations():
            if record.has_cohort_of(other):
                pairs[record.title] = (ours, theirs)
    return {title: _difference(*pair) for title, pair in pairs.items() if _share_samples(*pair)}


def objections(candidate: Evidence, differences: dict[str, Difference] | None) -> Iterator[str]:
    """Why not to promote. `differences` is `None` where there is no champion yet."""
    chance = 1 / len(candidate.model.classes)
    if candidate.cross_validation is None:
        if not any(_beats(chance, *pair) for pair in candidate.scored_validations()):
            yield (
                "it was adapted, and has passed no validation of its own that shows it above "
                "chance; run `genevote validate` on labelled samples of every class"
            )
    elif (low := candidate.cross_validation.estimates[METRIC].low) <= chance:
        yield (
            f"its balanced accuracy in {CROSS_VALIDATION} has a lower bound of {low:.1%}, which "
            f"is not above chance ({chance:.1%})"
        )
    yield from dict.fromkeys(standing_failures(candidate))
    if differences is not None and not differences:
        yield (
            "it shares no data with the champion, so they cannot be compared; run `genevote "
            "validate` for both on one cohort"
        )
    for title, difference in (differences or {}).items():
        if round(-difference.value, 9) > MARGIN:
            yield (
                f"it is worse than the champion in {title} by {-100 * difference.value:.1f} "
                f"points, and at most {100 * MARGIN:.0f} are allowed"
            )


def standing_failures(evidence: Evidence) -> Iterator[str]:
    """Its own failed validations, and the unsettled ones of the same model trained before."""

    def is_settled(failed: ValidationRecord) -> bool:
        return any(record.settles(failed) for record in evidence.own)

    remedy = "validate this version on that whole cohort"
    for record in evidence.own:
        if record.failure:
            yield f"it failed {record.title}: {record.failure}"
        elif record.is_lost and not is_settled(record):
            yield f"the result of {record.title} was erased with its run ({remedy})"
    for record in evidence.others:
        if not (record.failure or record.is_lost) or is_settled(record):
            continue
        if evidence.was_trained_on(record.training_digest, record.training_data):
            twin = f"{record.model} version {record.version}, the same arm on the same data,"
            if record.failure:
                yield f"{twin} failed {record.title}: {record.failure} ({remedy})"
            else:
                yield f"{twin} had {record.title}, whose result was erased ({remedy})"


def _beats(chance: float, record: ValidationRecord, scored: Scored) -> bool:
    has_every_class = len(np.unique(scored.codes)) == len(scored.classes)
    return not record.failure and has_every_class and scored.estimates[METRIC].low > chance


def _share_samples(ours: Scored, theirs: Scored) -> bool:
    """Row numbers may stand for ids, and then name other samples in another order."""
    labels = _by_sample(ours)[["label"]].join(
        _by_sample(theirs)["label"].rename("theirs"), how="inner"
    )
    return len(labels) > 1 and bool((labels["label"] == labels["theirs"]).all())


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
