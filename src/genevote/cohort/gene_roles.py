"""The genes that a user names: to be in every panel, or to stand for a sample's depth."""

from dataclasses import replace

import numpy as np

from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.gene_identity import genes_of, identify
from genevote.cohort.gene_names import comparable
from genevote.cohort.transform import MOST_REFERENCES, MOST_REFERENCES_LACKING
from genevote.errors import InputError, first_few, unknown


def with_gene_roles(
    cohort: Cohort, include: list[str] | None, reference: list[str] | None
) -> Cohort:
    if include:
        cohort = replace(cohort, included=_columns(cohort, "include", include))
    if reference:
        cohort = replace(cohort, references=_columns(cohort, "reference", reference))
        _check_references(cohort)
    if both := set(cohort.included) & set(cohort.references or ()):
        raise InputError(f"include= and reference= both name {first_few(sorted(both))}. Keep one.")
    if cohort.included:
        text = f"In every panel: {first_few(cohort.included, 12)}."
        cohort = cohort.noting(Finding(text, topic="genes"))
    if cohort.uses_references:
        named = first_few(cohort.references or (), MOST_REFERENCES)
        text = (
            f"Reference genes stand for that total: {named or 'the steadiest of each fold'}. "
            "Genes that are too faint to measure stay out of the panels."
        )
        cohort = cohort.noting(Finding(text, topic="references"))
    return cohort


def _columns(cohort: Cohort, key: str, names: list[str]) -> tuple[str, ...]:
    """By name, or else by the gene that the name stands for."""
    columns = np.array(list(map(str, cohort.X.columns)), dtype=object)
    spelled, genes = np.array(list(map(comparable, columns))), np.array(genes_of(cohort))
    found = []
    for name in names:
        (gene,) = identify([name])
        ways = [columns == name, spelled == comparable(name), (genes == gene) & (genes != "")]
        matches = next((columns[way] for way in ways if way.any()), None)
        if matches is None:
            raise InputError(
                f"{unknown(f'gene in {key}=', name, columns)} If the data have probes, add "
                "annotation=."
            )
        if len(matches) > 1:
            raise InputError(
                f"{key}= names {name}, which has several columns: {first_few(matches)}. Name one "
                "of them, or add collapse=true."
            )
        found.append(matches[0])
    return tuple(dict.fromkeys(found))


def _check_references(cohort: Cohort) -> None:
    names = list(cohort.references or ())
    if not cohort.uses_references and (cohort.raw < 0).any():
        raise InputError(
            "reference= normalises counts, and these are Cts or logs. Subtract the reference "
            "genes' mean from each sample's values first (then ct=true for ΔCt), or use the arm "
            "portable, which needs no references."
        )
    if not cohort.uses_references:
        raise InputError(
            "reference= normalises counts, and these values are not taken for counts. If they are "
            "counts, or anything else that is not logged, add transform=log_cpm."
        )
    if len(names) > MOST_REFERENCES:
        raise InputError(f"reference= takes {MOST_REFERENCES} genes at most, not {len(names)}.")
    lacks = ~(cohort.X[names] > 0)
    if (faint := lacks.mean() > MOST_REFERENCES_LACKING).any():
        raise InputError(
            f"Most samples have no count of {first_few(lacks.columns[faint])}. Name other genes in "
            "reference=, or leave it out to have them chosen."
        )
    if (empty := lacks.mean(axis=1) > MOST_REFERENCES_LACKING).any():
        raise InputError(
            f"These samples have no count of most genes in reference=: "
            f"{first_few(lacks.index[empty])}. Remove them, or name brighter genes."
        )
