"""Checks that need all of a new file, and the genes outside the model's panel."""

from collections import Counter

import numpy as np
import pandas as pd

from genevote.arrays import Floats
from genevote.cohort.cohort import Cohort
from genevote.cohort.gene_names import find_genes
from genevote.errors import InputError, first_few
from genevote.models.model import Model, gene_values
from genevote.models.scale_check import OTHER_SCALE


def call_file(model: Model, cohort: Cohort) -> pd.DataFrame:
    """The model's calls, unless the file as a whole is on another scale."""
    _check_repeated_genes(model, cohort)
    calls = model.predict(cohort.X)
    if not model.depends_on_scale:
        return calls
    verdicts = [calls["warning"].str.removeprefix("no call: ").tolist()]
    if (sentinels := sentinel_values(model, cohort)) is not None:
        verdicts.append(model.training.scale.objections(sentinels))
    for objections in verdicts:
        causes = Counter(cause for cause in objections if cause.startswith(OTHER_SCALE))
        if causes.total() > len(calls) / 2:
            raise InputError(
                f"{cohort.name} is {causes.most_common(1)[0][0]} ({causes.total():,} of "
                f"{len(calls):,} samples). Prepare it as the training data were prepared."
            )
    return calls


def sentinel_values(model: Model, cohort: Cohort) -> Floats | None:
    try:
        return gene_values(cohort.X, model.training.sentinels)
    except InputError:  # a file may hold the panel alone
        return None


def _check_repeated_genes(model: Model, cohort: Cohort) -> None:
    """Genes with one id are told apart by their order, so that must be the training file's."""
    used = sorted({gene.split("__")[0] for gene in model.genes} & set(cohort.repeated_genes))
    if not used:
        return
    present = set(cohort.X.columns)
    sentinels = [gene for gene in model.training.sentinels if gene in present]
    if len(sentinels) < 2 or (np.diff(find_genes(sentinels, list(cohort.X.columns))) < 0).any():
        raise InputError(
            f"The ids {first_few(used)} stand more than once, and the genes are not in the "
            "training file's order. Restore that order, or number the repeats as in genes.csv."
        )
