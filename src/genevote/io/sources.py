"""From a file, the catalogue or data in memory to samples with their notes, unchecked."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from genevote.cohort import labels
from genevote.cohort.checks import repeat_findings
from genevote.cohort.clinical import as_notes
from genevote.cohort.cohort import Cohort, Finding, Notes
from genevote.cohort.names import distinct, folded, numbered, repeated
from genevote.cohort.transform import FEWEST_GENES_FOR_A_LIBRARY
from genevote.errors import InputError, unknown
from genevote.io import files, folder, memory, sheet
from genevote.io.catalogue import CATALOGUE, read_catalogue
from genevote.io.formats import cbioportal
from genevote.io.join import join_by_id
from genevote.io.limits import check_size
from genevote.io.matrix import Matrix, Request, refuse_infinite
from genevote.io.memory import Source
from genevote.io.options import VALUE_KEYS, CohortOptions, FileOptions


def read_samples(source: Source, options: FileOptions, known_genes: Collection[str]) -> Cohort:
    """Every sample, whatever its label, for a model that has these genes."""
    if isinstance(source, Cohort):
        reading = options.model_dump(include=set(FileOptions.model_fields))
        return given_cohort(source, CohortOptions(**reading), [])
    matrix = _read_matrix(source, Request(options, known_genes=known_genes))
    return _annotated(
        _unlabelled(matrix, options, source), matrix.genes, matrix.gene_notes, options
    )


def read_table(
    source: Source, options: CohortOptions, named: list[str], known_genes: Collection[str]
) -> Cohort:
    """The values, with the sheet and annotation joined, and the label if it goes without saying."""
    table, by_position = _read_sheet(options, named)
    known_genes = [*known_genes, *(options.genes or [])]
    matrix = _read_matrix(
        source, Request(options, named, {} if by_position else table, known_genes)
    )
    cohort = _unlabelled(matrix, options, source)
    cohort, offered = _with_sheet(cohort, table, by_position, matrix.samples, options, named)
    cohort = _annotated(cohort, matrix.genes, matrix.gene_notes, options)
    entry = CATALOGUE.get(source) if isinstance(source, str) else None
    if entry:
        cohort = replace(cohort, positive=entry.positive)
    notes = cohort.note_columns()
    guess = (
        labels.default_label(table, [name for name in offered if name not in named])
        or matrix.label
        or labels.default_label(notes, [])
    )
    if options.label or guess is None:
        return cohort
    if not entry:
        cohort = cohort.noting(Finding(f"The label is '{guess}'; label= names another."))
    y = pd.Series(labels.note(notes, "label", guess), cohort.X.index, name=guess)
    return replace(cohort, y=y)


def given_cohort(cohort: Cohort, options: CohortOptions, named: list[str]) -> Cohort:
    """A `Cohort` as a file would have given it: with text for names, and numbers for genes."""
    memory.refuse_file_keys(cohort, options)
    check_size(*cohort.X.shape)
    samples, genes = cohort.sample_ids, list(map(str, cohort.X.columns))
    cohort = cohort.with_distinct_names()
    # What depends on the keys is found again.
    findings = [finding for finding in cohort.findings if not finding.topic]
    cohort = replace(cohort, findings=(*findings, *repeat_findings(samples, genes)))
    wanted = {folded(name) for name in (*named, *(options.ignore or []))}
    is_note = [dtype.kind not in "iuf" for dtype in cohort.X.dtypes]
    is_note = np.array(is_note, dtype=bool) | cohort.X.columns.map(folded).isin(wanted)
    cohort = as_notes(cohort, cohort.X.columns[is_note].tolist())
    if 0 in cohort.X.shape:
        raise InputError("The Cohort holds no expression values. X needs columns of numbers.")
    refuse_infinite(Matrix(cohort.raw, cohort.sample_ids, cohort.X.columns.tolist()))
    table, by_position = _read_sheet(options, named)
    cohort, _ = _with_sheet(cohort, table, by_position, cohort.sample_ids, options, named)
    return _annotated(cohort, cohort.X.columns.tolist(), {}, options)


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


def _with_sheet(
    cohort: Cohort,
    table: Notes,
    by_position: bool,
    samples: list[str] | None,
    options: CohortOptions,
    named: list[str],
) -> tuple[Cohort, list[str]]:
    """The cohort with the sheet among its notes, and the sheet's columns besides the ids."""
    if not table:
        return cohort, []
    columns = list(table)
    if by_position:
        id_column, findings = None, [sheet.join_by_position(table, cohort.sample_ids)]
    else:
        own_notes = _cbioportal_patients(samples or [], options) | cohort.note_columns()
        joined = join_by_id(table, samples, options.id, own_notes=own_notes, needed=named)
        table, id_column, findings = joined.notes, joined.id_column, joined.findings
    in_sheet = set(map(folded, table))
    own = {name: c for name, c in cohort.note_columns().items() if folded(name) not in in_sheet}
    cohort = replace(cohort, notes=pd.DataFrame(table | own, cohort.X.index))
    return cohort.noting(*findings), [name for name in columns if name != id_column]


def _cbioportal_patients(samples: list[str], options: CohortOptions) -> Notes:
    path = cbioportal.samples_beside(files.existing(str(options.sheet)))
    if path is None:
        return {}
    return cbioportal.patients(files.read_notes(path, options.encoding), samples)


def _read_matrix(dataset: Source, request: Request) -> Matrix:
    if not isinstance(dataset, str):
        memory.refuse_file_keys(dataset, request.options)
        return memory.read_matrix(dataset, request)
    if dataset in CATALOGUE:
        for key in request.options.model_dump(include=set(VALUE_KEYS), exclude_none=True):
            raise InputError(f"{key}= would have no effect on {dataset}. Leave it out.")
        return read_catalogue(dataset)
    if folder.is_folder_or_glob(dataset):
        named = request.options.model_dump(include={"sheet", "annotation"}, exclude_none=True)
        return folder.read(dataset, request, [Path(path).expanduser() for path in named.values()])
    try:
        path = files.existing(dataset)
    except InputError as error:
        if Path(dataset).suffix or os.sep in dataset:
            raise
        raise InputError(
            f"{unknown('data set', dataset, CATALOGUE)} Or give a file's path."
        ) from error
    return files.read_matrix(path, request)


def _unlabelled(matrix: Matrix, options: FileOptions, source: Source) -> Cohort:
    ids = _or_numbered(matrix.samples or [""] * len(matrix.values), "sample")
    samples = pd.Index(distinct(ids), name="sample")
    genes = distinct(_or_numbered(matrix.genes, "gene"))
    X = pd.DataFrame(matrix.values, samples, genes, copy=False)
    is_library = matrix.is_counts and len(genes) >= FEWEST_GENES_FOR_A_LIBRARY
    return Cohort(
        X.drop(columns=options.ignore, errors="ignore") if options.ignore else X,
        name=_name(source),
        transform="log_cpm" if is_library else "auto",
        references=() if is_library else None,
        notes=pd.DataFrame(matrix.sample_notes, samples),
        repeated_genes=tuple(repeated(matrix.genes)),
        checked_genes=frozenset(genes if matrix.declares_genes else ()),
        findings=(*matrix.findings, *repeat_findings(matrix.samples or [], matrix.genes)),
    )


def _name(source: Source) -> str:
    if not isinstance(source, str):
        return memory.NAMELESS
    is_folder = source not in CATALOGUE and folder.is_folder_or_glob(source)
    return folder.name_of(source) if is_folder else Path(source).name


def _or_numbered(names: list[str], kind: str) -> list[str]:
    return [name or number for name, number in zip(names, numbered(kind, len(names)), strict=True)]


def _annotated(cohort: Cohort, genes: list[str], notes: Notes, options: FileOptions) -> Cohort:
    if options.annotation:
        table = files.read_notes(files.existing(options.annotation), options.encoding)
        joined, finding = sheet.join_annotation(table, genes)
        notes = joined | {name: cells for name, cells in notes.items() if name not in joined}
        cohort = cohort.noting(finding)
    annotation = sheet.gene_annotation(notes, distinct(_or_numbered(genes, "gene")))
    return replace(cohort, annotation=annotation) if annotation.shape[1] else cohort
