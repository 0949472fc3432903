"""A bare matrix with the vectors and tables that R and MATLAB store beside it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from genevote.arrays import Floats
from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Finding, Notes
from genevote.cohort.names import numbered, overlap
from genevote.errors import InputError
from genevote.io.formats.parquet import from_frame
from genevote.io.join import join_by_id
from genevote.io.layers import chosen_layer
from genevote.io.matrix import Matrix, Request

LABELS = re.compile(
    r"y|lab(els?)?|class(es)?|gnd|targets?|.+[._](y|cl|class(es)?|labels?)", re.IGNORECASE
)
VALUES = re.compile(r"x|(raw.?)?counts|exprs", re.IGNORECASE)
MUCH_SMALLER = 0.25  # a table with less than this share of the largest's cells describes it
MOSTLY_DISTINCT = 0.8
ROW, COLUMN = "r", "V"  # stand in for names while the table is read

Names = tuple[list[str] | None, list[str] | None]  # of the rows and the columns, if it has any


@dataclass(frozen=True)
class Companions:
    vectors: Notes = field(default_factory=dict)
    tables: Mapping[str, Notes] = field(default_factory=dict)  # row names are the column ""


def usual_matrix(sizes: Mapping[str, int], asked: str | None) -> str:
    """Of a file's matrices: the one that is asked for, named as usual, or much the largest."""
    large = [name for name, size in sizes.items() if size >= MUCH_SMALLER * max(sizes.values())]
    named = [name for name in large if VALUES.fullmatch(name.rpartition("$")[2])]
    default = next((names[0] for names in (large, named) if len(names) == 1), None)
    return chosen_layer(list(sizes), asked, default)


def read_bare(
    values: Floats,
    names: Names,
    beside: Companions,
    request: Request,
) -> Matrix:
    labels = [name for name in beside.vectors if overlap([name], request.note_names)]
    labels += [name for name in beside.vectors if LABELS.fullmatch(name) and name not in labels]
    # A workspace may hold any `y`. Where the matrix has names, they are the better evidence.
    lengths = [min(values.shape)] if all(names) else values.shape
    fitting = [name for name in labels if len(beside.vectors[name]) in lengths]
    if labels and not fitting and not any(names):
        raise InputError(
            f"Its '{labels[0]}' has {len(beside.vectors[labels[0]]):,} labels, but the matrix is "
            f"{values.shape[0]:,} × {values.shape[1]:,}. Save one label for each sample."
        )
    is_told = bool(fitting) and not request.options.layout
    if is_told:
        by_samples = len(beside.vectors[fitting[0]]) == len(values)
        request = request.with_layout("samples_in_rows" if by_samples else "genes_in_rows")
    if not request.sheet:  # the ids in a table of the samples show which side they are on
        ids = (table.get("", []) for table in beside.tables.values())
        fewer = next((cells for cells in ids if len(cells) == min(values.shape)), None)
        request = replace(request, sheet={"": fewer} if fewer else {})
    matrix = _as_table(values, names, beside.vectors, request)
    if is_told:
        side = "Samples" if by_samples else "Genes"
        reason = Finding(f"{side} are in rows, going by the length of '{fitting[0]}'.")
        matrix = replace(matrix, findings=(reason, *matrix.findings[1:]))
    matrix = with_companions(matrix, beside)
    labels = [name for name in fitting if name in matrix.sample_notes and LABELS.fullmatch(name)]
    return replace(matrix, label=labels[0] if len(labels) == 1 else None)


def _as_table(values: Floats, names: Names, vectors: Notes, request: Request) -> Matrix:
    rows = names[0] or [f"{ROW}{number + 1}" for number in range(values.shape[0])]
    columns = names[1] or [f"{COLUMN}{number + 1}" for number in range(values.shape[1])]
    matrix = from_frame(pd.DataFrame(values, rows, columns, copy=False), request)
    stand_ins = {*([] if names[0] else rows), *([] if names[1] else columns)}
    notes = {name: cells for name, cells in matrix.sample_notes.items() if name}
    matrix = replace(matrix, sample_notes=notes)
    n_samples, n_genes = matrix.values.shape
    if stand_ins.issuperset(matrix.samples or []):
        matrix = replace(matrix, samples=_ids_among(vectors, n_samples))
    if stand_ins.issuperset(matrix.genes):
        genes = _ids_among(vectors, n_genes) if n_genes != n_samples else None
        matrix = replace(matrix, genes=genes or numbered("gene", n_genes), declares_genes=True)
    # The rest of the first finding says which column has the ids, and a matrix has none.
    layout = Finding(matrix.findings[0].text.partition(";")[0] + ".")
    return replace(matrix, findings=(layout, *matrix.findings[1:]))


def _ids_among(vectors: Notes, length: int) -> list[str] | None:
    """Names that are neither numbers nor descriptions, and that hardly repeat."""
    for cells in vectors.values():
        if len(cells) == length:
            names = {cell for cell in cells if re.fullmatch(r"\S*[^\W\de]\S*", cell)}
            if len(names) > MOSTLY_DISTINCT * length:
                return cells
    return None


def with_companions(matrix: Matrix, beside: Companions) -> Matrix:
    """A vector belongs to the samples or the genes by its length, and a table by its ids."""
    n_samples, n_genes = matrix.values.shape
    notes = {name: cells for name, cells in beside.vectors.items() if len(cells) == n_samples}
    gene_notes = {name: cells for name, cells in beside.vectors.items() if len(cells) == n_genes}
    findings = []
    for name, table in beside.tables.items():
        length = len(next(iter(table.values()), []))
        if matrix.samples and _has_most(table, matrix.samples):
            notes = join_by_id(table, matrix.samples).notes | notes
            findings.append(Finding(f"Its table '{name}' is joined to the samples by their ids."))
        elif length == n_samples and not (matrix.samples and _has_ids(table)):
            notes = table | notes
            findings.append(Finding(f"Its table '{name}' is joined to the samples by position."))
        elif matrix.genes in table.values():
            gene_notes |= table
    notes.pop("", None)
    return replace(
        matrix,
        sample_notes=notes | matrix.sample_notes,
        gene_notes=gene_notes | matrix.gene_notes,
        findings=(*matrix.findings, *findings),
    )


def _has_most(table: Notes, samples: list[str]) -> bool:
    return any(overlap(cells, samples) > len(samples) / 2 for cells in table.values())


def _has_ids(table: Notes) -> bool:
    """Ids that are not the matrix's show that the table is about other samples."""
    return any(words.means(words.SAMPLE_ID, name) for name in table)
