"""Whether a table has samples or genes in its rows."""

import re
from collections.abc import Callable, Iterable, Iterator

from genevote.cohort import vocabulary as words
from genevote.cohort.gene_ids import is_known_gene
from genevote.cohort.gene_names import ensembl_stem
from genevote.cohort.names import bare_id, folded, overlap
from genevote.errors import InputError
from genevote.io.grid import Grid
from genevote.io.limits import ANNOTATION_ALLOWANCE, MOST_SAMPLES
from genevote.io.matrix import Request

LEADING_COLUMNS = 4  # where the rows' names are looked for
MANY_GENES = 1000
NAMES_TO_JUDGE = 500

# For each kind of evidence: what speaks for samples in rows, and what for genes in rows.
Evidence = tuple[str, float, float]


def samples_are_rows(grid: Grid, request: Request) -> tuple[bool, str]:
    """The layout and its reason, from the strongest evidence that is clear."""
    if request.options.layout:
        return request.options.layout == "samples_in_rows", "layout="
    for reason, for_samples, for_genes in _evidence(grid, request):
        if max(for_samples, for_genes) > 2 * min(for_samples, for_genes):
            return for_samples > for_genes, reason
    raise InputError(
        f"Nothing shows whether its {len(grid.numbers):,} rows are samples or genes. Name the "
        "label with label=, or add layout=samples_in_rows or layout=genes_in_rows."
    )


def _evidence(grid: Grid, request: Request) -> Iterator[Evidence]:
    header, (n_rows, n_columns) = grid.header, grid.numbers.shape
    # A column of counts would match numeric ids by chance, so only the first may be all numbers.
    named = [
        j
        for j in range(1, n_columns)
        if grid.is_text[:, j].all()
        or (j < LEADING_COLUMNS and words.means(words.SAMPLE_NOTE, header[j]))
    ]
    sides = [grid.column(column) for column in [0, *named[: LEADING_COLUMNS * 2]]]

    def in_rows(names: Iterable[str]) -> int:
        return max(overlap(side, names) for side in sides)

    def in_header(names: Iterable[str]) -> int:
        return overlap(header, names)

    if genes := [ensembl_stem(gene) for gene in request.known_genes]:
        found = [overlap(map(ensembl_stem, names), genes) for names in (header, *sides)]
        yield "the model's genes", found[0], max(found[1:])
    if options_id := request.options.gene_id:
        yield "gene_id=", 0, in_header([options_id])
    own_notes = [name for name in request.note_names if not overlap([name], request.sheet)]
    spellings = [*own_notes, *(name.replace("_", " ") for name in own_notes)]
    yield "where the label stands", in_header(spellings), in_rows(spellings)
    if ids := list(request.sheet.values()):
        yield (
            "the sheet's sample ids",
            max(_shared_ids(side, column) for side in sides for column in ids) / n_rows,
            max(_shared_ids(header, column) for column in ids) / n_columns,
        )
    # Before the corner cell, which may name either side: Xena writes `sample` above the genes.
    yield (
        "the look of the ids",
        _mostly(_is_surely_a_gene, header) + _mostly(words.SAMPLE_VALUE.fullmatch, sides[0]),
        _mostly(_is_surely_a_gene, sides[0]) + _mostly(words.SAMPLE_VALUE.fullmatch, header),
    )
    corner = header[:LEADING_COLUMNS]
    yield (
        "the first columns' names",
        any(words.means(words.SAMPLE, name) or words.means(words.PATIENT, name) for name in corner),
        any(words.means(words.GENE, name) for name in corner),
    )
    yield (
        "a column named as a label",
        any(words.LABEL.fullmatch(folded(name)) for name in header),
        0,
    )

    if max(n_rows, n_columns) >= max(MANY_GENES, 5 * min(n_rows, n_columns)):
        yield "the table's shape", n_columns, n_rows


def _is_surely_a_gene(name: str) -> bool:
    """Letters and a number are how samples are named too: C3, F12, S10023."""
    return is_known_gene(name) and re.fullmatch(r"[A-Za-z]{1,2}\d+", name) is None


def _mostly(test: Callable[[str], object], names: list[str]) -> bool:
    judged = names[:: 1 + len(names) // NAMES_TO_JUDGE]
    return sum(bool(test(name)) for name in judged) > len(judged) / 2


def _shared_ids(names: list[str], ids: list[str]) -> int:
    could_be_samples = len(names) <= MOST_SAMPLES + ANNOTATION_ALLOWANCE
    return len(set(map(bare_id, names)) & set(map(bare_id, ids))) if could_be_samples else 0
