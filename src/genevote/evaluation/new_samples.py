"""Scores a stored model on an independent cohort."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Mask
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.names import folded
from genevote.errors import InputError, first_few
from genevote.evaluation.known_patients import of_training_patients, patient_table
from genevote.evaluation.scoring import Scored
from genevote.models.model import Model, gene_values
from genevote.models.training_summary import fingerprints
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
) -> Validation:
    """Score the model on the labelled samples of patients that it was not trained on.

    `training` is the `patient_table` of the training samples.
    """
    labels = _in_the_models_spelling(model, cohort)
    calls, samples = call_file(model, cohort), cohort.X.index
    trained = _trained_on(model, cohort)
    as_counts = replace(cohort, transform="auto")
    if as_counts.transform_used != "none":  # among several studies, it was normalised first
        normalised = pd.DataFrame(as_counts.values, cohort.X.index, cohort.X.columns)
        trained |= _trained_on(model, replace(cohort, X=normalised))
    known, decisions = np.zeros_like(trained), list[Finding]()
    if not trained.all():
        others = cohort.of_samples(~trained)
        distances = _distances(model, others, training)
        known[~trained], decisions = of_training_patients(
            patient_table(others), training, distances, same_patients
        )
    related = np.isin(cohort.units, cohort.units[trained | known]) & ~trained
    uncalled = calls["predicted"].isna().to_numpy() & ~trained & ~related
    kept = ~(trained | related | uncalled)
    left_out = [
        Finding(f"Left out, as {reason} ({left.sum():,}): {first_few(samples[left], 20)}.", True)
        for left, reason in (
            (trained, "they were in the training data"),
            (related, "they share a patient or group with a training sample"),
            (uncalled, "the model makes no call on them"),
        )
        if left.any()
    ]
    if not kept.any():
        remedy = ", or same_patients=false if they are other people" if known.any() else ""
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
    gaps = np.isnan(gene_values(cohort.X[kept], model.panel))
    if gaps.any():
        yield Finding(
            f"{gaps.mean():.1%} of the panel's values are missing, in {gaps.any(axis=1).sum():,} "
            f"of {len(gaps):,} samples, and were filled with training means. The scores are those "
            f"of the model without them. Genes: {first_few(panel[gaps.any(axis=0)])}.",
            warning=True,
        )
    if (unusual := calls["warning"].str.startswith("unusual") & kept).any():
        listed = first_few(calls.index[unusual])
        yield Finding(f"Far from every training sample ({unusual.sum():,}): {listed}.", True)


def _distances(model: Model, cohort: Cohort, training: pd.DataFrame) -> Floats | None:
    """From each sample to each row of `training`, if the file and the model can tell."""
    sentinels = sentinel_values(model, cohort)
    if sentinels is None or not model.training.sketches.size or "row" not in training:
        return None
    return model.training.distances(sentinels)[:, training["row"].astype(int)]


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
    sentinels = sentinel_values(model, cohort)
    if sentinels is not None and (found := model.training.recognises(sentinels)) is not None:
        return found
    return np.isin(fingerprints(gene_values(cohort.X, model.genes)), model.fingerprints)
