"""Checks that need all of a new file, and the genes outside the model's panel."""

from collections import Counter

import numpy as np
import pandas as pd

from genevote.arrays import Floats
from genevote.cohort.cohort import Cohort
from genevote.cohort.gene_names import find_genes
from genevote.errors import InputError, first_few
from genevote.models.model import Model
from genevote.models.scale_check import OTHER_SCALE
from genevote.models.training_summary import TrainingSummary
from genevote.models.values import gene_values, known_values

REMEDY = (
    "Prepare it as the training data were prepared, or adapt the model to it with "
    "model.adapt(samples), or use a model of the arm portable."
)


class OtherPlatform(InputError):
    """A file that the model cannot call as it is, but could once it is adapted."""

    def __init__(self, cause: str, remedy: str = REMEDY) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause = cause


def call_file(model: Model, cohort: Cohort, *, explain: bool = False) -> pd.DataFrame:
    """The model's calls, unless the file as a whole is on another scale or platform."""
    check_repeated_genes(model, cohort)
    calls = model.predict(with_notes(model, cohort), explain=explain)
    if model.depends_on_scale:
        _check_scale(model, cohort, calls)
        _check_levels(model, cohort.X[calls["predicted"].notna().to_numpy()], cohort.name)
    return calls


def with_notes(model: Model, cohort: Cohort) -> pd.DataFrame:
    """The genes, and for a model of covariates also all else that is known of the samples."""
    if not model.covariates:
        return cohort.X
    table = pd.concat([cohort.covariates, cohort.notes, cohort.X], axis=1)
    return table.loc[:, ~table.columns.duplicated()]


def sentinel_values(summary: TrainingSummary, cohort: Cohort) -> Floats | None:
    try:
        return gene_values(cohort.X, summary.sentinels)
    except InputError:  # a file may hold the panel alone
        return None


def _usual_file(model: Model) -> TrainingSummary:
    return model.adaptation.samples if model.adaptation else model.training


def _check_scale(model: Model, cohort: Cohort, calls: pd.DataFrame) -> None:
    usual = _usual_file(model)
    verdicts = [calls["warning"].str.removeprefix("no call: ").tolist()]
    if (sentinels := sentinel_values(usual, cohort)) is not None:
        verdicts.append(usual.scale.objections(sentinels))
    for objections in verdicts:
        causes = Counter(cause for cause in objections if cause.startswith(OTHER_SCALE))
        if causes.total() > len(calls) / 2:
            raise OtherPlatform(
                f"{cohort.name} is {causes.most_common(1)[0][0]} ({causes.total():,} of "
                f"{len(calls):,} samples)."
            )


def _check_levels(model: Model, samples: pd.DataFrame, name: str) -> None:
    if samples.empty:
        return
    samples = model.with_own_names(samples)
    raw = model.values(samples)
    totals = np.nansum(raw, axis=1) if model.checks.needs_total else None
    if model.normalise:
        totals = model.normalise.totals(raw)
    for levels in model.usual_levels:
        found, allowed = levels.shift(known_values(samples, levels.genes), totals)
        if found > allowed:
            raise OtherPlatform(
                f"{name} seems to come from another platform or laboratory: its genes lie "
                f"{found:.2f} standard deviations from where any mixture of the model's classes "
                f"would, and {allowed:.2f} is the most for a file of this size."
            )


def check_repeated_genes(model: Model, cohort: Cohort) -> None:
    """Genes with one id are told apart by their order, so that must be the training file's."""
    used = sorted({gene.split("__")[0] for gene in model.genes} & set(cohort.repeated_genes))
    if not used:
        return
    present = set(cohort.X.columns)
    sentinels = [gene for gene in _usual_file(model).sentinels if gene in present]
    if len(sentinels) < 2 or (np.diff(find_genes(sentinels, list(cohort.X.columns))) < 0).any():
        raise InputError(
            f"The ids {first_few(used)} stand more than once, and the genes are not in the "
            "training file's order. Restore that order, or number the repeats as in genes.csv."
        )
