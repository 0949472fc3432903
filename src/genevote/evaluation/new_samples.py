"""A stored model on a whole new file."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Mask
from genevote.data.cohort import Cohort, Finding
from genevote.data.names import folded
from genevote.data.replicates import group_replicates
from genevote.errors import InputError, first_few
from genevote.evaluation.scoring import Scored
from genevote.models.gene_names import find_genes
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
    predictor: Predictor, cohort: Cohort, positive: str | None, *, near_copies: bool
) -> Validation:
    """Score the model on the labelled samples that it was not trained on."""
    labels = _in_the_models_spelling(predictor, cohort)
    calls, samples = call_file(predictor, cohort), cohort.X.index
    trained = _trained_on(predictor, cohort)
    cohort = group_replicates(cohort, near_copies=near_copies)
    related = np.isin(cohort.units, cohort.units[trained]) & ~trained
    uncalled = calls["predicted"].isna().to_numpy() & ~trained & ~related
    findings = [*cohort.findings] + [
        Finding(f"Left out, as {reason} ({left.sum():,}): {first_few(samples[left], 20)}.", True)
        for left, reason in (
            (trained, "they were in the training data"),
            (related, "they share a group with a training sample"),
            (uncalled, "the model makes no call on them"),
        )
        if left.any()
    ]
    kept = ~(trained | related | uncalled)
    if not kept.any():
        raise InputError(
            f"No sample is left to score. {findings[-1].text} Use an independent cohort."
        )
    if absent := set(predictor.classes) - set(labels[kept]):
        findings.append(Finding(f"No sample is of the class {first_few(sorted(absent))}.", True))
    front = pd.DataFrame({"sample": samples, "repeat": 0, "fold": 0, "label": labels}, samples)
    predictions = front.join(calls)[kept].reset_index(drop=True)
    return Validation(
        Scored(predictions, predictor.classes, positive, cohort.units[kept]), findings
    )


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
