"""A stored model on a whole new file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Mask
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.gene_names import find_genes
from genevote.cohort.names import folded
from genevote.errors import InputError, first_few
from genevote.evaluation.known_patients import of_training_patients, patient_table
from genevote.evaluation.scoring import Scored
from genevote.models.predictor import Predictor, gene_values
from genevote.models.provenance import fingerprints
from genevote.models.scale_check import OTHER_SCALE


@dataclass(frozen=True)
class Validation:
    scored: Scored
    findings: list[Finding]


def call_file(predictor: Predictor, cohort: Cohort) -> pd.DataFrame:
    """The model's calls, unless the file as a whole is on another scale."""
    _check_repeated_genes(predictor, cohort)
    calls = predictor.predict(cohort.X)
    verdicts = [calls["warning"].str.removeprefix("no call: ").tolist()]
    if (sentinels := _sentinel_values(predictor, cohort)) is not None:
        verdicts.append(predictor.provenance.scale.objections(sentinels))
    for objections in verdicts:
        causes = Counter(cause for cause in objections if cause.startswith(OTHER_SCALE))
        if causes.total() > len(calls) / 2:
            raise InputError(
                f"{cohort.name} is {causes.most_common(1)[0][0]} ({causes.total():,} of "
                f"{len(calls):,} samples). Prepare it as the training data were prepared."
            )
    return calls


def validate(
    predictor: Predictor,
    cohort: Cohort,
    positive: str | None,
    training: pd.DataFrame,
    same_patients: bool | None = None,
) -> Validation:
    """Score the model on the labelled samples of patients that it was not trained on.

    `training` is the `patient_table` of the training samples.
    """
    labels = _in_the_models_spelling(predictor, cohort)
    calls, samples = call_file(predictor, cohort), cohort.X.index
    trained = _trained_on(predictor, cohort)
    known, decisions = np.zeros_like(trained), list[Finding]()
    if not trained.all():
        others = cohort.of_samples(~trained)
        distances = _distances(predictor, others, training)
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
    findings = [*cohort.findings, *decisions, *_warnings(predictor, cohort, calls, kept), *left_out]
    if absent := set(predictor.classes) - set(labels[kept]):
        findings.append(Finding(f"No sample is of the class {first_few(sorted(absent))}.", True))
    front = pd.DataFrame({"sample": samples, "repeat": 0, "fold": 0, "label": labels}, samples)
    predictions = front.join(calls)[kept].reset_index(drop=True)
    return Validation(
        Scored(predictions, predictor.classes, positive, cohort.units[kept]), findings
    )


def _warnings(
    predictor: Predictor, cohort: Cohort, calls: pd.DataFrame, kept: Mask
) -> Iterator[Finding]:
    """What `predict` would say of the scored samples."""
    panel = predictor.genes[predictor.panel_columns]
    gaps = np.isnan(gene_values(cohort.X[kept], panel))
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


def _distances(predictor: Predictor, cohort: Cohort, training: pd.DataFrame) -> Floats | None:
    """From each sample to each row of `training`, if the file and the model can tell."""
    sentinels = _sentinel_values(predictor, cohort)
    if sentinels is None or not predictor.provenance.sketches.size or "row" not in training:
        return None
    return predictor.provenance.distances(sentinels)[:, training["row"].astype(int)]


def _in_the_models_spelling(predictor: Predictor, cohort: Cohort) -> np.ndarray:
    if cohort.y is None:
        raise InputError("Validation needs labels. Name them with label=, or give a sheet=.")
    known = {folded(name): name for name in predictor.classes}
    if others := [name for name in cohort.classes if folded(name) not in known]:
        raise InputError(
            f"The model knows {first_few(predictor.classes, 12)}, but the labels include "
            f"{first_few(others)}. Rename them, or keep the model's classes with classes=[...]."
        )
    return np.array([known[folded(label)] for label in cohort.labels], dtype=object)


def _trained_on(predictor: Predictor, cohort: Cohort) -> Mask:
    sentinels = _sentinel_values(predictor, cohort)
    if sentinels is not None and predictor.provenance.has_sketches:
        return predictor.provenance.recognises(sentinels)
    return np.isin(fingerprints(gene_values(cohort.X, predictor.genes)), predictor.fingerprints)


def _sentinel_values(predictor: Predictor, cohort: Cohort) -> Floats | None:
    try:
        return gene_values(cohort.X, predictor.provenance.sentinels)
    except InputError:  # a file may hold the panel alone
        return None


def _check_repeated_genes(predictor: Predictor, cohort: Cohort) -> None:
    """Genes with one id are told apart by their order, so that must be the training file's."""
    used = sorted(
        {gene.split("__")[0] for gene in predictor.genes.tolist()} & set(cohort.repeated_genes)
    )
    if not used:
        return
    present = set(cohort.X.columns)
    sentinels = [gene for gene in predictor.provenance.sentinels.tolist() if gene in present]
    if len(sentinels) < 2 or (np.diff(find_genes(sentinels, list(cohort.X.columns))) < 0).any():
        raise InputError(
            f"The ids {first_few(used)} stand more than once, and the genes are not in the "
            "training file's order. Restore that order, or number the repeats as in genes.csv."
        )
