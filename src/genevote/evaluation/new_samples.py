"""Scores a stored model on an independent cohort."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints, Mask
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.names import folded
from genevote.errors import InputError, first_few
from genevote.evaluation.known_patients import of_training_patients, patient_table
from genevote.evaluation.scoring import Scored
from genevote.models.model import Model
from genevote.models.training_summary import TrainingSummary, fingerprints
from genevote.models.values import known_values
from genevote.models.whole_file import call_file, sentinel_values


@dataclass(frozen=True)
class Validation:
    scored: Scored
    findings: list[Finding]


def validate(
    model: Model,
    cohort: Cohort,
    positive: str | None,
    training: pd.DataFrame,
    same_patients: bool | None = None,
    adapted_on: pd.DataFrame | None = None,
) -> Validation:
    """Score the model on the labelled samples of patients that it was not trained on.

    `training` is the `patient_table` of the training samples, and `adapted_on` that of the samples
    whose labels were used to adapt the model.
    """
    labels = _in_the_models_spelling(model, cohort)
    calls, samples = call_file(model, cohort), cohort.X.index
    trained = _trained_on(model, cohort)
    as_counts = replace(cohort, transform="auto")
    if as_counts.transform_used != "none":  # among several studies, it was normalised first
        normalised = pd.DataFrame(as_counts.values, cohort.X.index, cohort.X.columns)
        trained |= _trained_on(model, replace(cohort, X=normalised))
    related, decisions = _related(model.training, cohort, trained, training, same_patients)
    fitted, of_fitted = np.zeros_like(trained), np.zeros_like(trained)
    if (adaptation := model.adaptation) and adaptation.labelled.any():
        fitted = _adapted_on(model, cohort, adaptation.labelled) & ~trained & ~related
        of_fitted, more = _related(adaptation.samples, cohort, fitted, adapted_on, same_patients)
        of_fitted &= ~trained & ~related
        decisions += more
    used = trained | related | fitted | of_fitted
    uncalled = calls["predicted"].isna().to_numpy() & ~used
    kept = ~used & ~uncalled
    left_out = [
        Finding(f"Left out, as {reason} ({left.sum():,}): {first_few(samples[left], 20)}.", True)
        for left, reason in (
            (trained, "they were in the training data"),
            (related, "they share a patient or group with a training sample"),
            (fitted, "their labels were used to adapt the model"),
            (of_fitted, "they share a patient or group with a sample whose label was used"),
            (uncalled, "the model makes no call on them"),
        )
        if left.any()
    ]
    if not kept.any():
        by_id = not np.isin(cohort.units, cohort.units[trained | fitted])[used].all()
        remedy = ", or same_patients=false if they are other people" if by_id else ""
        raise InputError(
            f"No sample is left to score. {left_out[-1].text} Use an independent cohort{remedy}."
        )
    findings = [*cohort.findings, *decisions, *_warnings(model, cohort, calls, kept), *left_out]
    if absent := set(model.classes) - set(labels[kept]):
        findings.append(Finding(f"No sample is of the class {first_few(sorted(absent))}.", True))
    front = pd.DataFrame({"sample": samples, "repeat": 0, "fold": 0, "label": labels}, samples)
    predictions = front.join(calls)[kept].reset_index(drop=True)
    return Validation(Scored(predictions, model.classes, positive, cohort.units[kept]), findings)


def _warnings(model: Model, cohort: Cohort, calls: pd.DataFrame, kept: Mask) -> Iterator[Finding]:
    """What `predict` would say of the scored samples."""
    panel = np.array(model.panel)
    gaps = np.isnan(known_values(cohort.X[kept], model.panel))
    if gaps.any():
        yield Finding(
            f"{gaps.mean():.1%} of the panel's values are missing, in {gaps.any(axis=1).sum():,} "
            f"of {len(gaps):,} samples, and were {model.checks.gap_treatment}. The scores are "
            f"those of the model without them. Genes: {first_few(panel[gaps.any(axis=0)])}.",
            warning=True,
        )
    if (
        model.adaptation
        and (seen := _adapted_on(model, cohort, ~model.adaptation.labelled)[kept]).any()
    ):
        yield Finding(
            f"The values of {seen.sum():,} of the {len(seen):,} samples, but not their labels, "
            "were used to adapt the model. Later samples of this laboratory are a stricter test.",
            is_caveat=True,
        )
    if (unusual := calls["warning"].str.startswith("unusual") & kept).any():
        listed = first_few(calls.index[unusual])
        yield Finding(f"Far from every training sample ({unusual.sum():,}): {listed}.", True)


def _related(
    summary: TrainingSummary,
    cohort: Cohort,
    used: Mask,
    patients: pd.DataFrame | None,
    same_patients: bool | None,
) -> tuple[Mask, list[Finding]]:
    """The other samples of the patients whose samples were `used`, or who are in `patients`."""
    known, decisions = np.zeros_like(used), list[Finding]()
    if patients is not None and not used.all():
        others = cohort.of_samples(~used)
        known[~used], decisions = of_training_patients(
            patient_table(others), patients, _distances(summary, others, patients), same_patients
        )
    return np.isin(cohort.units, cohort.units[used | known]) & ~used, decisions


def _distances(summary: TrainingSummary, cohort: Cohort, patients: pd.DataFrame) -> Floats | None:
    """From each sample to each row of `patients`, if the file and the model can tell."""
    sentinels = sentinel_values(summary, cohort)
    if sentinels is None or not summary.sketches.size or "row" not in patients:
        return None
    return summary.distances(sentinels)[:, patients["row"].astype(int)]


def _in_the_models_spelling(model: Model, cohort: Cohort) -> np.ndarray:
    if cohort.y is None:
        raise InputError("Validation needs labels. Name them with label=, or give a sheet=.")
    known = {folded(name): name for name in model.classes}
    if others := [name for name in cohort.classes if folded(name) not in known]:
        raise InputError(
            f"The model knows {first_few(model.classes, 12)}, but the labels include "
            f"{first_few(others)}. Rename them, or keep the model's classes with classes=[...]."
        )
    return np.array([known[folded(label)] for label in cohort.labels], dtype=object)


def _trained_on(model: Model, cohort: Cohort) -> Mask:
    return _recognised(cohort, model.training, model.trained_genes, model.fingerprints)


def _adapted_on(model: Model, cohort: Cohort, rows: Mask) -> Mask:
    """Which samples are among these rows of those that the model was adapted on."""
    if model.adaptation is None or not rows.any():
        return np.zeros(len(cohort.X), dtype=bool)
    summary = replace(model.adaptation.samples, sketches=model.adaptation.samples.sketches[rows])
    return _recognised(cohort, summary, model.genes, model.adaptation.fingerprints[rows])


def _recognised(cohort: Cohort, summary: TrainingSummary, genes: list[str], hashes: Ints) -> Mask:
    sentinels = sentinel_values(summary, cohort)
    if sentinels is not None and (found := summary.recognises(sentinels)) is not None:
        return found
    return np.isin(fingerprints(known_values(cohort.X, genes)), hashes)
