"""What would spoil a result, found without fitting anything."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency

from genevote.data import vocabulary as words
from genevote.data.cohort import Cohort, Finding
from genevote.data.names import find_name, repeated
from genevote.errors import InputError, first_few
from genevote.models.transform import TRANSFORMS, looks_like_counts

SURE_COPY_SAMPLES = 12  # with fewer, one of many sparse genes could match the label by chance


def name_findings(samples: list[str], genes: list[str]) -> Iterator[Finding]:
    ends = genes if len(genes) < 7 else [*genes[:3], "…", *genes[-3:]]
    yield Finding(f"Genes: {first_few(ends, 7)}.")
    if twice := repeated(samples):
        yield Finding(f"Sample ids repeat, and each stays in one fold: {first_few(twice)}.", True)
    if twice := repeated(genes):
        extra = len(genes) - len(set(genes))
        yield Finding(
            f"{extra:,} gene ids repeat an earlier one, and get __2, __3, …: {first_few(twice)}."
        )
    if dates := [gene for gene in genes if words.SPREADSHEET_DATE.fullmatch(gene)]:
        yield Finding(
            f"A spreadsheet seems to have turned {len(dates):,} gene names into dates, as it does "
            f"with SEPT2 and MARCH1: {first_few(dates)}. Export them again as text.",
            warning=True,
        )


def with_transform(cohort: Cohort, asked: str) -> Cohort:
    raw = cohort.raw
    empty = np.isnan(raw).all(axis=1)
    if empty.any():
        raise InputError(
            f"These samples have no values: {first_few(cohort.X.index[empty])}. Remove them."
        )
    transform = asked if asked != "auto" else "log_cpm" if looks_like_counts(raw) else "none"
    low, middle, high = (
        np.nanmin(raw),
        np.nanmedian(raw[:, :: 1 + raw.size // 10**6]),
        np.nanmax(raw),
    )
    if transform != "none" and low < 0:
        raise InputError(
            f"transform={transform} takes a log, but values go down to {low:g}. Use transform=none."
        )
    if transform == "log_cpm" and (empty := np.nansum(raw, axis=1) == 0).any():
        raise InputError(
            f"These samples have no counts at all: {first_few(cohort.X.index[empty])}. Remove them."
        )
    cause = " They look like raw counts." if transform != asked and transform != "none" else ""
    findings = [
        Finding(
            f"Values run from {low:,.6g} to {high:,.6g}, with a median near "
            f"{float(f'{middle:.3g}'):,g}.{cause} "
            f"Transform: {TRANSFORMS[transform]}."
        )
    ]
    if gaps := int(np.isnan(raw).sum()):
        findings.append(
            Finding(f"{gaps:,} values are missing. Each fold fills them with its training means.")
        )
    return replace(cohort, transform=transform).noting(*findings)


def without_label_copies(cohort: Cohort) -> Cohort:
    """Drop columns that the label alone decides, and name those that nearly are such."""
    if len(cohort.classes) < 2 or len(cohort.classes) > len(cohort.X) / 2:
        return cohort
    values, codes = cohort.raw, cohort.codes
    contrasts = np.eye(len(cohort.classes))[codes]
    centred = np.nan_to_num(values - pd.DataFrame(values).mean().to_numpy(), copy=False)
    total = np.einsum("ij,ij->j", centred, centred)
    between = (np.square(contrasts.T @ centred) / contrasts.sum(axis=0)[:, None]).sum(axis=0)
    explained = between / np.where(total > 1e-20, total, np.inf)
    suspects = np.flatnonzero(explained > 0.75)
    few_levels = [len(np.unique(values[:, gene])) <= len(cohort.classes) + 1 for gene in suspects]
    enough = len(values) >= SURE_COPY_SAMPLES
    exact = suspects[(explained[suspects] > 1 - 1e-9) & enough]
    near = suspects[
        (np.array(few_levels, dtype=bool) & enough)
        | (explained[suspects] > (0.99 if enough else 1 - 1e-9))
    ]
    genes = cohort.X.columns
    if len(near := np.setdiff1d(near, exact)):
        text = (
            f"These genes may be copies of the label: {first_few(genes[near])}. If they are not "
            "measurements, leave them out with ignore=[...]."
        )
        cohort = cohort.noting(Finding(text, warning=True))
    if len(exact) == len(genes):
        raise InputError("Every gene is a copy of the label. Check dataset= and label=.")
    if len(exact):
        text = (
            "These are copies of the label, not genes, and are left out: "
            f"{first_few(genes[exact])}."
        )
        cohort = replace(cohort, X=cohort.X.drop(columns=genes[exact])).noting(Finding(text, True))
    return cohort


def label_note_findings(labels: pd.Series, notes: pd.DataFrame, label: str) -> Iterator[Finding]:
    """Name the numeric notes that repeat the label, as a user may take them for genes."""
    copies = [
        name
        for name, cells in notes.items()
        if find_name(label, [name]) is None
        and cells.nunique() == labels.nunique() == len(set(zip(cells, labels, strict=True)))
        and pd.to_numeric(cells, errors="coerce").notna().all()
    ]
    if copies:
        yield Finding(f"These are copies of the label, and not used as genes: {first_few(copies)}.")


def batch_findings(labels: pd.Series, batches: pd.Series) -> Iterator[Finding]:
    table = pd.crosstab(batches.to_numpy(), labels.to_numpy()).to_numpy()
    if min(table.shape) < 2:
        yield Finding(
            f"'{batches.name}' or the label has only one value, so they cannot be compared."
        )
        return
    test = chi2_contingency(table, correction=False)
    strength = np.sqrt(test.statistic / table.sum() / (min(table.shape) - 1))
    if strength >= 0.4 and test.pvalue < 0.05:
        yield Finding(
            f"The batch '{batches.name}' is confounded with the label (Cramér's V {strength:.2f}): "
            f"it alone calls {table.max(axis=1).sum() / table.sum():.0%} of the "
            "samples right, so a "
            f"model may learn the batch. cv.split={batches.name} tests on unseen batches.",
            warning=True,
        )
    else:
        yield Finding(
            f"The classes are spread over the {len(table)} batches of '{batches.name}' "
            f"(Cramér's V {strength:.2f})."
        )
