"""Which of a table's rows and columns describe the others, and which hold the ids."""

import re

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Mask
from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Notes
from genevote.cohort.gene_ids import is_known_gene
from genevote.cohort.gene_names import ensembl_stem
from genevote.cohort.names import find_name, folded, overlap
from genevote.errors import unknown
from genevote.io.grid import Grid
from genevote.io.matrix import Request

MOST_NOTES_BY_NAME = 60  # more names of one kind are a way of naming genes, not annotation
FEW_BY_CHANCE = 3  # counts that equal one of a model's numeric gene ids
GENES_TO_JUDGE = 500
TEXT_TO_NUMBERS = 4  # with fewer words than this for each number, they are errors in a gene
IN_THE_SHEET = 0.9  # the share of a column's numbers that must be a sheet's ids, to be ids
FEWEST_TO_COUNT_UP = 4  # three values can rise by one by chance
# How far a total may be from the true sum: as a spreadsheet rounds it, or to whole numbers.
TWO_DECIMALS, WHOLE_NUMBERS = 0.005, 0.5


def gene_notes(grid: Grid, request: Request) -> Mask:
    """With genes in rows: the columns that are no samples."""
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
    is_note[candidates] = summaries(
        [header[j] for j in candidates], grid.numbers[:GENES_TO_JUDGE, candidates].T
    )
    return is_note


def sample_notes(names: list[str], numbers: Floats, is_text: Mask, request: Request) -> Mask:
    """Which of these columns (samples down, names across) describe the samples."""
    by_name = np.array([bool(name) and words.means(words.SAMPLE_NOTE, name) for name in names])
    if by_name.sum() > MOST_NOTES_BY_NAME:
        by_name &= [" " not in words.spaced(name) for name in names]
    is_words = _mostly_text(numbers, is_text)
    is_note = by_name | is_words
    is_note |= [words.means(words.COUNTER_SUMMARY, name) for name in names]
    is_note |= np.array([not name for name in names]) & np.isnan(numbers).all(axis=0)
    # A sheet's column of TP53 status does not make the gene TP53 a note.
    is_note |= _named(names, list(filter(words.PLAIN_WORDS.fullmatch, request.sheet)))
    # A stray word in a gene's column is an error, but clinical data are full of them.
    for column in np.flatnonzero(is_text.any(axis=0)):
        is_note[column] |= words.is_phrase(names[column]) and not is_known_gene(names[column])
    # A model's gene stays one, but a label may bear a gene's name, as HER2 does.
    is_note &= ~np.isin(names, list(request.known_genes)) | is_words
    options = request.options
    asked = [*request.note_names, *(options.ignore or []), *filter(None, [options.id])]
    return is_note | _named(names, asked)


def summaries(names: list[str], values: Floats) -> Mask:
    """Which of these samples are named as the others' total or mean, and really are that."""
    is_summary = np.array([words.means(words.SUMMARY, name) for name in names], dtype=bool)
    if not is_summary.any() or is_summary.all():
        return np.zeros_like(is_summary)
    others = pd.DataFrame(values[~is_summary])
    expected = others.agg(["sum", "mean", "median"]).to_numpy()
    for row in np.flatnonzero(is_summary):
        rounding = TWO_DECIMALS if (values[row] % 1 > 0).any() else WHOLE_NUMBERS
        matches = np.isclose(values[row], expected, rtol=TWO_DECIMALS, atol=rounding)
        is_summary[row] = matches.mean(axis=1).max() > 0.5
    return is_summary


def _mostly_text(numbers: Floats, is_text: Mask) -> Mask:
    """Columns with hardly a number. One with a few text cells stays data, and the cell is named."""
    return is_text.sum(axis=0) > TEXT_TO_NUMBERS * (~np.isnan(numbers)).sum(axis=0)


def _named(names: list[str], wanted: list[str]) -> Mask:
    targets = {folded(name.replace("_", " ")) for name in wanted}
    return np.array([bool(targets) and folded(n.replace("_", " ")) in targets for n in names], bool)


def _counts_up(values: Floats) -> bool:
    return len(values) >= FEWEST_TO_COUNT_UP and bool((np.diff(values) == 1).all())


def holds_ids(grid: Grid, request: Request) -> bool:
    """Whether the first column holds ids, although they may look like numbers."""
    cells = grid.column(0)
    in_sheet = max((overlap(cells, ids) for ids in request.sheet.values()), default=0)
    return (
        not grid.header[0]
        or _counts_up(grid.numbers[:, 0])
        or any(re.fullmatch(r"0\d+", cell) for cell in cells)
        or in_sheet > IN_THE_SHEET * len(cells)
    )


def sample_id_column(notes: Notes, request: Request) -> str | None:
    names, wanted = list(notes), request.options.id
    if wanted and (place := find_name(wanted, names)) is not None:
        return names[place]
    if wanted and find_name(wanted, list(request.sheet)) is None:
        raise unknown("id column", wanted, [*names, *request.sheet])

    has_samples = any(words.means(words.SAMPLE_ID, name) for name in names)

    def merit(name: str) -> tuple[bool, ...]:
        cells = notes[name]
        in_sheet = any(overlap(cells, ids) > len(cells) / 2 for ids in request.sheet.values())
        is_unique, is_row_number = len(set(cells)) == len(cells), not name and cells[0].isdigit()
        # A sheet of patients finds their samples through this column, which names no sample.
        is_patient = not is_unique and has_samples and words.means(words.PATIENT_OR_KIN, name)
        return (
            in_sheet and not is_row_number and not is_patient,
            words.means(words.SAMPLE, name),
            bool(name) and words.means(words.SAMPLE_ID, name),
            is_unique and not is_row_number and (name == names[0] or not cells[0][:1].isdigit()),
            is_unique and words.means(words.PATIENT, name),
            not name,
        )

    best = max(names, key=merit, default=None)
    return best if best is not None and any(merit(best)) else None


def gene_id_column(notes: Notes, request: Request) -> str | None:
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
