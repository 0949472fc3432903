"""From a grid to a matrix: which rows and columns are expression, and which describe it."""

from collections import Counter
from dataclasses import replace

import numpy as np

from genevote.cohort.cohort import Finding
from genevote.cohort.names import distinct, numbered
from genevote.errors import first_few
from genevote.io import measures, qpcr, roles, unread
from genevote.io.grid import Grid
from genevote.io.header import refuse_values_as_header
from genevote.io.layout import samples_are_rows
from genevote.io.matrix import Matrix, Request


def read_grid(grid: Grid, request: Request) -> Matrix:
    refuse_values_as_header(grid)
    unread.refuse_long_table(grid)
    grid, has_undetected = qpcr.with_undetected(grid)
    by_samples, reason = samples_are_rows(grid, request)
    decision = Finding(f"{'Samples' if by_samples else 'Genes'} are in rows, going by {reason}.")
    read = _samples_in_rows if by_samples else _genes_in_rows
    return replace(read(grid, request, decision), has_undetected=has_undetected)


def read_declared(grid: Grid, request: Request, notes: list[str], label: str | None) -> Matrix:
    """For a format that has samples in rows, and says which columns are no genes."""
    told = replace(request, note_names=[*request.note_names, *notes])
    matrix = read_grid(grid, told.with_layout("samples_in_rows"))
    return replace(matrix, label=label, findings=matrix.findings[1:])


def _samples_in_rows(grid: Grid, request: Request, decision: Finding) -> Matrix:
    is_note = roles.sample_notes(grid.header, grid.numbers, grid.is_text, request)
    is_note[0] |= roles.holds_ids(grid, request) and grid.header[0] not in request.known_genes
    columns = np.flatnonzero(is_note)
    names = distinct(grid.header[column] for column in columns)
    notes = {name: grid.column(column) for name, column in zip(names, columns, strict=True)}
    id_name = roles.sample_id_column(notes, request)
    samples = None if id_name is None else notes[id_name]
    row_names = samples or [str(row + 1) for row in range(len(grid.numbers))]
    genes = np.flatnonzero(~is_note)
    rows = np.flatnonzero(
        ~roles.summaries(row_names, grid.numbers[:, genes[: roles.GENES_TO_JUDGE]])
    )
    notes = {name: [cells[row] for row in rows] for name, cells in notes.items()}
    return Matrix(
        grid.expression(rows, genes, [row_names[row] for row in rows]),
        None if id_name is None else notes[id_name],
        [grid.header[column] for column in genes],
        sample_notes=notes,
        declares_genes=False,
        findings=(
            Finding(f"{decision.text[:-1]}; {_where_ids(id_name)}."),
            *_set_aside("genes", [name for name in names if name != id_name]),
            *_set_aside("samples", np.delete(row_names, rows).tolist()),
        ),
    )


def _genes_in_rows(grid: Grid, request: Request, decision: Finding) -> Matrix:
    header, is_note = grid.header, roles.gene_notes(grid, request)
    is_other, layer, choice = measures.other_measures(grid, ~is_note, request.options.layer)
    samples, repeats = np.flatnonzero(~is_note & ~is_other), Counter(header)
    notes = {
        header[j]: grid.column(j)
        for j in np.flatnonzero(is_note)
        if j == 0 or repeats[header[j]] == 1
    }
    id_name = roles.gene_id_column(notes, request)
    names = numbered("gene", len(grid.numbers)) if id_name is None else notes[id_name]
    # A label row may bear its name in another column than the genes' ids.
    row_names = [
        next(filter(None, cells), "") for cells in zip(names, *notes.values(), strict=True)
    ]

    is_note_row = roles.sample_notes(
        row_names, grid.numbers[:, samples].T, grid.is_text[:, samples].T, request
    )
    note_rows, genes = np.flatnonzero(is_note_row), np.flatnonzero(~is_note_row)
    note_names = distinct(row_names[row] for row in note_rows)
    gene_names = [row_names[row] for row in genes]
    return Matrix(
        grid.expression(genes, samples, gene_names).T,
        [header[column] for column in samples],
        gene_names,
        sample_notes={
            n: grid.row(row, samples) for n, row in zip(note_names, note_rows, strict=True)
        },
        gene_notes={n: [cells[g] for g in genes] for n, cells in notes.items() if n != id_name},
        declares_genes=False,
        layer=layer,
        findings=(
            Finding(f"{decision.text[:-1]}; {_where_ids(id_name)}."),
            *choice,
            *_set_aside(
                "samples", [header[j] for j in np.flatnonzero(is_note) if header[j] != id_name]
            ),
            *_set_aside("genes", note_names),
        ),
    )


def _set_aside(kind: str, names: list[str]) -> list[Finding]:
    shown = [f"'{name}'" for name in dict.fromkeys(names) if name]
    return [Finding(f"Not {kind}: {first_few(shown, 12)}.")] if shown else []


def _where_ids(column: str | None) -> str:
    if column is None:
        return "they have no ids"
    return f"their ids are in '{column}'" if column else "their ids are in the unnamed column"
