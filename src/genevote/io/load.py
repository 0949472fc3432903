"""The one gate that all input passes: a sequence of stages, each from a cohort to a cohort."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from genevote.cohort import checks, confounders, labels
from genevote.cohort.clinical import without_clinical_columns
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.covariates import with_covariates
from genevote.cohort.gene_identity import collapsed
from genevote.cohort.gene_roles import with_gene_roles
from genevote.cohort.patients import with_patients
from genevote.cohort.replicates import group_replicates
from genevote.errors import first_few
from genevote.io.candidates import with_candidates
from genevote.io.memory import Source
from genevote.io.options import CohortOptions
from genevote.io.sources import given_cohort, read_table


def read_cohort(data: Source, options: CohortOptions, split: str | None = None) -> Cohort:
    """A cohort to train on."""
    cohort = _labelled(data, options, split)
    cohort = with_covariates(cohort, options.covariates)
    cohort = confounders.without_label_copies(cohort)
    cohort = without_clinical_columns(cohort, options.genes)
    cohort = _with_values(cohort)
    cohort = checks.with_transform(checks.noting_genes(cohort), options.transform)
    cohort = with_patients(cohort, options.group)
    cohort = _with_folds(cohort, split)
    cohort = group_replicates(cohort, near_copies=options.find_replicates)
    cohort = confounders.with_confounders(cohort, options.batch, options.accept_confounders)
    if options.collapse:
        cohort = collapsed(cohort)
    cohort = with_gene_roles(cohort, options.include, options.reference)
    if options.candidates:
        cohort = with_candidates(cohort, options.candidates, options.encoding)
    return cohort


def read_labelled(data: Source, options: CohortOptions, known_genes: Collection[str]) -> Cohort:
    """A cohort to validate on, for a model that has these genes and ignores other columns."""
    cohort = replace(_labelled(data, options, None, known_genes), transform="none")
    cohort = with_patients(checks.noting_genes(_with_values(cohort)), options.group)
    return group_replicates(cohort, near_copies=options.find_replicates)


def _labelled(
    data: Source, options: CohortOptions, split: str | None, known_genes: Collection[str] = ()
) -> Cohort:
    named = [name for name in (options.label, options.group, options.batch, split) if name]
    named += options.covariates or []
    if isinstance(data, Cohort):
        cohort = given_cohort(data, options, named)
    else:
        cohort = read_table(data, options, named, known_genes)
    if cohort.y is None and not options.label:
        offer = first_few(filter(None, cohort.note_columns()), 12)
        hint = f"No label is named. label= could be one of: {offer}."
        return cohort.noting(Finding(hint)) if offer else cohort
    return labels.with_labels(cohort, options.label, options.classes, options.positive)


def _with_values(cohort: Cohort) -> Cohort:
    """A download may list every sample of a study, also those that were never measured."""
    empty = np.all(np.isnan(cohort.raw), axis=1)
    if empty.all() or not empty.any():
        return cohort
    text = f"Left out, having no values ({empty.sum():,}): {first_few(cohort.X.index[empty])}."
    return cohort.of_samples(~empty).noting(Finding(text, warning=True))


def _with_folds(cohort: Cohort, split: str | None) -> Cohort:
    if not split:
        return cohort
    folds, _ = labels.merged_spellings(labels.note(cohort.note_columns(), "cv.split", split))
    return replace(cohort, folds=pd.Series(folds, cohort.X.index, name=split))
