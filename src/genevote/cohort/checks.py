"""What a cohort's names and values show by themselves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.names import find_name, repeated
from genevote.cohort.transform import TRANSFORMS
from genevote.errors import InputError, first_few

BY_REFERENCES = "log_cpm, log2(1 + counts per million), with reference genes for the total"


def repeat_findings(samples: list[str], genes: list[str]) -> Iterator[Finding]:
    if twice := repeated(samples):
        yield Finding(f"Sample ids repeat, and each stays in one fold: {first_few(twice)}.", True)
    if twice := repeated(genes):
        extra = len(genes) - len(set(genes))
        yield Finding(
            f"{extra:,} gene ids repeat an earlier one, and get __2, __3, …: {first_few(twice)}."
        )


def noting_genes(cohort: Cohort) -> Cohort:
    genes = cohort.X.columns.tolist()
    ends = genes if len(genes) < 7 else [*genes[:3], "…", *genes[-3:]]
    findings = [Finding(f"Genes: {first_few(ends, 7)}.", topic="genes")]
    if dates := [gene for gene in genes if words.SPREADSHEET_DATE.fullmatch(gene)]:
        text = (
            f"A spreadsheet seems to have turned {len(dates):,} gene names into dates, as it does "
            f"with SEPT2 and MARCH1: {first_few(dates)}. Export them again as text."
        )
        findings.append(Finding(text, warning=True))
    return cohort.noting(*findings, *_label_copy_findings(cohort))


def _label_copy_findings(cohort: Cohort) -> Iterator[Finding]:
    """Name the numeric notes that repeat the label, as a user may take them for genes."""
    if cohort.y is None or cohort.notes is None:
        return
    copies = [
        name
        for name, cells in cohort.notes.items()
        if find_name(str(cohort.y.name), [str(name)]) is None
        and cells.nunique() == len(cohort.classes)
        and len(set(zip(cells, cohort.labels, strict=True))) == len(cohort.classes)
        and pd.to_numeric(cells, errors="coerce").notna().all()
    ]
    if copies:
        yield Finding(f"These are copies of the label, and not used as genes: {first_few(copies)}.")


def with_transform(cohort: Cohort, asked: str) -> Cohort:
    """`transform=`, or else the cohort's own, or else the one that its values call for."""
    chosen = cohort.transform if asked == "auto" else asked
    cohort = replace(cohort, transform=chosen)
    if asked != "auto":  # log_cpm, when it is asked for, is of the total itself
        cohort = replace(cohort, references=None)
    raw, transform = cohort.raw, cohort.transform_used
    empty = np.isnan(raw).all(axis=1)
    if empty.any():
        raise InputError(
            f"These samples have no values: {first_few(cohort.X.index[empty])}. Remove them."
        )
    low, high = np.nanmin(raw), np.nanmax(raw)
    middle = np.nanmedian(raw[:, :: 1 + raw.size // 10**6])
    if transform != "none" and low < 0:
        raise InputError(
            f"transform={transform} takes a log, but values go down to {low:g}. Use transform=none."
        )
    if transform == "log_cpm" and (empty := np.nansum(raw, axis=1) == 0).any():
        raise InputError(
            f"These samples have no counts at all: {first_few(cohort.X.index[empty])}. Remove them."
        )
    cause = " They look like raw counts." if chosen == "auto" and transform != "none" else ""
    described = BY_REFERENCES if cohort.uses_references else TRANSFORMS[transform]
    texts = [
        f"Values run from {low:,.6g} to {high:,.6g}, with a median near "
        f"{float(f'{middle:.3g}'):,g}.{cause} Transform: {described}."
    ]
    if gaps := int(np.isnan(raw).sum()):
        texts.append(f"{gaps:,} values are missing. Each fold fills them with its training means.")
    findings = (Finding(text, topic="values") for text in texts)
    references = (cohort.references or ()) if cohort.uses_references else None
    return replace(cohort, transform=transform, references=references).noting(*findings)
