"""From a grid to a matrix: which rows and columns are expression, and which describe it."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Mask
from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Finding, Notes
from genevote.cohort.gene_ids import is_known_gene
from genevote.cohort.gene_names import ensembl_stem
from genevote.cohort.names import distinct, find_name, folded, numbered, overlap
from genevote.errors import first_few, unknown
from genevote.io.grid import Grid
from genevote.io.header import refuse_values_as_header
from genevote.io.layout import samples_are_rows
from genevote.io.matrix import Matrix, Request

MOST_NOTES_BY_NAME = 60  # more names of one kind are a way of naming genes, not annotation
FEW_BY_CHANCE = 3  # counts that equal one of a model's numeric gene ids
GENES_TO_JUDGE = 500


def read_grid(grid: Grid, request: Request) -> Matrix:
    refuse_values_as_header(grid)
    by_samples, reason = samples_are_rows(grid, request)
    decision = Finding(f"{'Samples' if by_samples else 'Genes'} are in rows, going by {reason}.")
    read = _samples_in_rows if by_samples else _genes_in_rows
    return read(grid, request, decision)


def _samples_in_rows(grid: Grid, request: Request, decision: Finding) -> Matrix:
    is_note = _sample_notes(grid.header, grid.numbers, grid.is_text, request)
    is_note[0] |= _holds_ids(grid, request) and grid.header[0] not in request.known_genes
    columns = np.flatnonzero(is_note)
    names = distinct(grid.header[column] for column in columns)
    notes = {name: grid.column(column) for name, column in zip(names, columns, strict=True)}
    id_name = _sample_id_column(notes, request)
    samples = None if id_name is None else notes[id_name]
    row_names = samples or [str(row + 1) for row in range(len(grid.numbers))]
    genes = np.flatnonzero(~is_note)
    rows = np.flatnonzero(~_summaries(row_names, grid.numbers[:, genes[:GENES_TO_JUDGE]]))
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
    options, header = request.options, grid.header
    sheet_ids = {folded(cell) for cells in request.sheet.values() for cell in cells} - {""}
    is_note = _mostly_text(grid.numbers, grid.is_text)
    is_note |= [words.means(words.GENE_NOTE, n) and folded(n) not in sheet_ids for n in header]
    is_note |= _named(header, [*(options.ignore or []), *filter(None, [options.gene_id])])
    is_note[0] |= _counts_up(grid.numbers[:, 0]) or overlap(grid.column(0), request.note_names) > 0
    is_note[0] |= overlap(grid.column(0), request.known_genes) > min(
        len(request.known_genes) / 2, FEW_BY_CHANCE
    )
    candidates = np.flatnonzero(~is_note)
    is_note[candidates] = _summaries(
        [header[j] for j in candidates], grid.numbers[:GENES_TO_JUDGE, candidates].T
    )
    samples, repeats = np.flatnonzero(~is_note), Counter(header)
    notes = {
        header[j]: grid.column(j)
        for j in np.flatnonzero(is_note)
        if j == 0 or repeats[header[j]] == 1
    }
    id_name = _gene_id_column(notes, request)
    names = numbered("gene", len(grid.numbers)) if id_name is None else notes[id_name]
    # A label row may bear its name in another column than the genes' ids.
    row_names = [
        next(filter(None, cells), "") for cells in zip(names, *notes.values(), strict=True)
    ]

    is_note_row = _sample_notes(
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
        findings=(
            Finding(f"{decision.text[:-1]}; {_where_ids(id_name)}."),
            *_set_aside(
                "samples", [header[j] for j in np.flatnonzero(is_note) if header[j] != id_name]
            ),
            *_set_aside("genes", note_names),
        ),
    )


def _sample_notes(names: list[str], numbers: Floats, is_text: Mask, request: Request) -> Mask:
    """Which of these columns (samples down, names across) describe the samples."""
    by_name = np.array([bool(name) and words.means(words.SAMPLE_NOTE, name) for name in names])
    if by_name.sum() > MOST_NOTES_BY_NAME:
        by_name &= [" " not in words.spaced(name) for name in names]
    is_note = by_name | _mostly_text(numbers, is_text)
    is_note |= [words.means(words.COUNTER_SUMMARY, name) for name in names]
    is_note |= np.array([not name for name in names]) & np.isnan(numbers).all(axis=0)
    # A sheet's column of TP53 status does not make the gene TP53 a note.
    is_note |= _named(
        names, [*request.note_names, *filter(words.PLAIN_WORDS.fullmatch, request.sheet)]
    )
    # A stray word in a gene's column is an error, but clinical data are full of them.
    for column in np.flatnonzero(is_text.any(axis=0)):
        is_note[column] |= words.is_phrase(names[column]) and not is_known_gene(names[column])
    is_note &= ~np.isin(names, list(request.known_genes))
    options = request.options
    return is_note | _named(names, [*(options.ignore or []), *filter(None, [options.id])])


def _summaries(names: list[str], values: Floats) -> Mask:
    """Which of these samples are named as the others' total or mean, and really are that."""
    is_summary = np.array([words.means(words.SUMMARY, name) for name in names], dtype=bool)
    if not is_summary.any() or is_summary.all():
        return np.zeros_like(is_summary)
    others = pd.DataFrame(values[~is_summary])
    summaries = others.agg(["sum", "mean", "median"]).to_numpy()
    for row in np.flatnonzero(is_summary):
        # Rounded as a spreadsheet shows it: to whole numbers at worst.
        rounding = 0.005 if (values[row] % 1 > 0).any() else 0.5
        matches = np.isclose(values[row], summaries, rtol=0.005, atol=rounding)
        is_summary[row] = matches.mean(axis=1).max() > 0.5
    return is_summary


def _mostly_text(numbers: Floats, is_text: Mask) -> Mask:
    """Columns with hardly a number. One with a few text cells stays data, and the cell is named."""
    return is_text.sum(axis=0) > 4 * (~np.isnan(numbers)).sum(axis=0)


def _named(names: list[str], wanted: list[str]) -> Mask:
    targets = {folded(name.replace("_", " ")) for name in wanted}
    return np.array([bool(targets) and folded(n.replace("_", " ")) in targets for n in names], bool)


def _counts_up(values: Floats) -> bool:
    return len(values) > 3 and bool((np.diff(values) == 1).all())


def _holds_ids(grid: Grid, request: Request) -> bool:
    """Whether the first column holds ids, although they may look like numbers."""
    cells = grid.column(0)
    in_sheet = max((overlap(cells, ids) for ids in request.sheet.values()), default=0)
    return (
        not grid.header[0]
        or _counts_up(grid.numbers[:, 0])
        or any(re.fullmatch(r"0\d+", cell) for cell in cells)
        or in_sheet > 0.9 * len(cells)
    )


def _sample_id_column(notes: Notes, request: Request) -> str | None:
    names, wanted = list(notes), request.options.id
    if wanted and (place := find_name(wanted, names)) is not None:
        return names[place]
    if wanted and find_name(wanted, list(request.sheet)) is None:
        raise unknown("id column", wanted, [*names, *request.sheet])

    def merit(name: str) -> tuple[bool, ...]:
        cells = notes[name]
        in_sheet = any(overlap(cells, ids) > len(cells) / 2 for ids in request.sheet.values())
        is_unique, is_row_number = len(set(cells)) == len(cells), not name and cells[0].isdigit()
        return (
            in_sheet and not is_row_number,
            words.means(words.SAMPLE, name),
            bool(name) and words.means(words.SAMPLE_ID, name),
            is_unique and not is_row_number and (name == names[0] or not cells[0][:1].isdigit()),
            is_unique and words.means(words.PATIENT, name),
            not name,
        )

    best = max(names, key=merit, default=None)
    return best if best is not None and any(merit(best)) else None


def _gene_id_column(notes: Notes, request: Request) -> str | None:
    names = list(notes)
    if wanted := request.options.gene_id:
        if (place := find_name(wanted, names)) is None:
            raise unknown("gene_id column", wanted, names)
        return names[place]
    known = [ensembl_stem(gene) for gene in request.known_genes]

    def merit(name: str) -> tuple[int, bool, bool, bool]:
        cells = notes[name]
        is_prose = sum(" " in cell for cell in cells) > len(cells) / 2
        is_numeric = sum(cell.isdigit() for cell in cells) > len(cells) / 2
        return (
            overlap(map(ensembl_stem, cells), known) if known else 0,
            len(set(cells)) > len(cells) / 2 or name == names[0],
            not is_numeric or words.means(words.GENE, name) or folded(name) == "id",
            not is_prose,
        )

    return max(names, key=merit, default=None)


def _set_aside(kind: str, names: list[str]) -> list[Finding]:
    shown = [f"'{name}'" for name in dict.fromkeys(names) if name]
    return [Finding(f"Not {kind}: {first_few(shown, 12)}.")] if shown else []


def _where_ids(column: str | None) -> str:
    if column is None:
        return "they have no ids"
    return f"their ids are in '{column}'" if column else "their ids are in the unnamed column"
