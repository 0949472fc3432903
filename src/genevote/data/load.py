"""The one gate that all input passes."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from genevote.data import checks, files, labels, sheet
from genevote.data.catalogue import CATALOGUE, read_catalogue
from genevote.data.cohort import Cohort, Finding
from genevote.data.matrix import Matrix, Notes, Request
from genevote.data.names import distinct, folded, numbered, repeated
from genevote.data.options import CohortOptions, FileOptions
from genevote.data.replicates import group_replicates, linked, repeats
from genevote.errors import InputError, first_few, unknown
from genevote.keys import checked


def load_cohort(
    dataset: str | os.PathLike[str], *, split: str | None = None, **keys: Any
) -> Cohort:
    """Read and check a catalogue data set or a file.

    The keys are those of `genevote check`: `label`, `sheet`, `group`, `batch`, `classes`,
    `positive`, `annotation`, `transform`, `layout` and so on. `split` is its `cv.split`.

    >>> load_cohort("colon").X.shape
    (62, 2000)
    """
    return read_cohort(os.fspath(dataset), checked(CohortOptions, keys), split)


def read_cohort(dataset: str, options: CohortOptions, split: str | None = None) -> Cohort:
    cohort = read_labelled(dataset, options, split)
    if cohort.y is not None:
        cohort = checks.without_label_copies(cohort)
    cohort = checks.with_transform(cohort, options.transform)
    return group_replicates(cohort, near_copies=options.find_replicates)


def read_samples(dataset: str, options: FileOptions, known_genes: Collection[str]) -> Cohort:
    """Every sample, whatever its label, for a model that has these genes."""
    matrix = _read_matrix(dataset, Request(options, known_genes=known_genes))
    return _unlabelled(matrix, options, dataset)


def read_labelled(
    dataset: str,
    options: CohortOptions,
    split: str | None = None,
    known_genes: Collection[str] = (),
) -> Cohort:
    """Values with their labels, groups and annotation, before any check of the values."""
    named = list(filter(None, [options.label, options.group, options.batch, split]))
    table, by_position = _read_sheet(options, named)
    request = Request(options, named, {} if by_position else table, known_genes)
    matrix = _read_matrix(dataset, request)
    cohort = _unlabelled(matrix, options, dataset)

    id_column = None
    if table and by_position:
        cohort = cohort.noting(sheet.join_by_position(table, list(cohort.X.index)))
    elif table:
        table, id_column, joined = sheet.join_by_id(table, matrix.samples, options.id)
        cohort = cohort.noting(*joined)
    in_sheet = set(map(folded, table))
    notes = table | {n: c for n, c in matrix.sample_notes.items() if folded(n) not in in_sheet}
    offered = [name for name in table if name != id_column and name not in named]
    guess = labels.default_label(table, offered) or matrix.label or labels.default_label(notes, [])

    cohort = replace(cohort, notes=pd.DataFrame(notes, cohort.X.index))
    cohort = _grouped(cohort, matrix, notes, options.group)
    cohort = _annotated(cohort, matrix, options)
    if split:
        folds, _ = labels.merged_spellings(labels.note(notes, "cv.split", split))
        cohort = replace(cohort, folds=pd.Series(folds, cohort.X.index, name=split))
    if options.label:
        return _labelled(cohort, notes, options.label, options)
    if guess is not None:
        if dataset not in CATALOGUE:
            cohort = cohort.noting(Finding(f"The label is '{guess}'; label= names another."))
        return _labelled(cohort, notes, guess, options)
    if offer := first_few(filter(None, notes), 12):
        return cohort.noting(Finding(f"No label is named. label= could be one of: {offer}."))
    return cohort


def _read_sheet(options: CohortOptions, named: list[str]) -> tuple[Notes, bool]:
    """The sheet, and whether it is joined by position."""
    path = files.existing(options.sheet) if options.sheet else None
    if path and files.suffix(path) == ".cls":
        return files.read_cls(path, options.encoding, options.cls), True
    if options.cls:
        raise InputError("cls= says how to read a CLS file, and sheet= names none. Leave it out.")
    if path is None:
        return {}, False
    return files.read_notes(path, options.encoding, named), options.join == "position"


def _read_matrix(dataset: str, request: Request) -> Matrix:
    if dataset in CATALOGUE:
        return read_catalogue(dataset)
    try:
        path = files.existing(dataset)
    except InputError as error:
        if Path(dataset).suffix or os.sep in dataset:
            raise
        raise InputError(
            f"{unknown('data set', dataset, CATALOGUE)} Or give a file's path."
        ) from error
    return files.read_matrix(path, request)


def _unlabelled(matrix: Matrix, options: FileOptions, dataset: str) -> Cohort:
    ids = _or_numbered(matrix.samples or [""] * len(matrix.values), "sample")
    samples, genes = (
        pd.Index(distinct(ids), name="sample"),
        distinct(_or_numbered(matrix.genes, "gene")),
    )
    X = pd.DataFrame(matrix.values, samples, genes, copy=False)
    return Cohort(
        X.drop(columns=options.ignore, errors="ignore") if options.ignore else X,
        name=Path(dataset).name,
        repeated_genes=tuple(repeated(matrix.genes)),
        findings=(*matrix.findings, *checks.name_findings(matrix.samples or [], matrix.genes)),
    )


def _or_numbered(names: list[str], kind: str) -> list[str]:
    return [name or number for name, number in zip(names, numbered(kind, len(names)), strict=True)]


def _grouped(cohort: Cohort, matrix: Matrix, notes: Notes, asked: str | None) -> Cohort:
    name = asked or labels.default_group(notes)
    if name:
        groups = labels.read_groups(labels.note(notes, "group", name), cohort.X.index)
        cohort = replace(cohort, groups=groups.rename(name))
        if groups.is_unique:
            text = f"group={name} groups nothing: every sample has a value of its own."
            cohort = cohort.noting(Finding(text, warning=True))
        elif not asked:
            cohort = cohort.noting(
                Finding(f"Samples of one '{name}' stay in one fold; group= names another column.")
            )
    same_id = repeats(_or_numbered(matrix.samples or [], "sample"))
    return linked(cohort, same_id) if same_id else cohort


def _annotated(cohort: Cohort, matrix: Matrix, options: CohortOptions) -> Cohort:
    notes = matrix.gene_notes
    if options.annotation:
        table = files.read_notes(files.existing(options.annotation), options.encoding)
        joined, finding = sheet.join_annotation(table, matrix.genes)
        notes, cohort = (
            joined | {n: c for n, c in notes.items() if n not in joined},
            cohort.noting(finding),
        )
    annotation = sheet.gene_annotation(notes, distinct(_or_numbered(matrix.genes, "gene")))
    return replace(cohort, annotation=annotation) if annotation.shape[1] else cohort


def _labelled(cohort: Cohort, notes: Notes, label: str, options: CohortOptions) -> Cohort:
    samples = cohort.X.index
    y, findings = labels.read_labels(labels.note(notes, "label", label), samples, options.classes)
    if options.batch:
        batches, _ = labels.merged_spellings(labels.note(notes, "batch", options.batch))
        findings += checks.batch_findings(
            y, pd.Series(batches, samples, name=options.batch)[y.index]
        )
    if options.positive and y.nunique() > 2:
        raise InputError(
            f"positive= needs two classes, and there are {y.nunique()}. Keep two with "
            "classes=[...]."
        )
    usual = CATALOGUE[cohort.name].positive if cohort.name in CATALOGUE else None
    positive = labels.class_named(options.positive, y) if options.positive else usual
    kept = cohort.of_samples(samples.isin(y.index))
    findings += checks.label_note_findings(y, kept.notes, label)
    return replace(kept, y=y.rename(label), positive=positive).noting(*findings)
