"""The table of genes that a counting program writes for one sample.

A folder holds hundreds, so Arrow reads just the columns that are needed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from genevote.arrays import Floats
from genevote.cohort.cohort import Finding
from genevote.errors import InputError
from genevote.io.formats.text import Row, opened, ragged, split_rows
from genevote.io.layers import chosen_layer, layer_finding
from genevote.io.limits import MOST_GENES
from genevote.io.numbers import decimal_mark, parse_numbers
from genevote.io.options import FileOptions

LONGEST_FILE = 2000 * MOST_GENES  # characters; featureCounts lists each gene's exons
CELLS_TO_JUDGE = 2000
UNKNOWN = "the file"  # stands for the program, where nothing at the top names one
# The reads that belong to no gene, as HTSeq, its first versions and STAR name them.
COUNTERS = pa.array(
    [
        prefix + name
        for prefix in ("__", "")
        for name in (
            "no_feature",
            "ambiguous",
            "too_low_aQual",
            "not_aligned",
            "alignment_not_unique",
        )
    ]
    + ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"]
)
TOTALS = pa.array(["Total", "TOTAL", "total", "Grand Total", "Sum", "SUM"])  # a spreadsheet's


@dataclass(frozen=True)
class Columns:
    """What a program's table holds."""

    program: str
    header: Sequence[str]
    id: str
    values: Sequence[str]  # the first is taken, unless `layer=` names another
    counts: Sequence[str] = ()  # those of them that count reads
    symbol: str | None = None
    of_transcripts: bool = False


@dataclass(frozen=True, eq=False)
class Measured:
    """One file's values."""

    genes: pa.Array
    values: Floats  # samples × genes. It is one sample, but for NanoString's PlexSet
    findings: tuple[Finding, ...]
    is_counts: bool
    layer: str | None = None
    symbols: pa.Array | None = None
    notes: Mapping[str, str] = field(default_factory=dict)


def _read_cells(
    path: Path,
    encoding: str | None,
    first_line: str,
    separator: str,
    columns: Columns,
    wanted: Sequence[str],
) -> pa.Table:
    """The wanted columns as text, from the first line of data on, without blanks and comments."""
    with opened(path, "rt", encoding or "utf-8-sig") as file:
        content = file.read(LONGEST_FILE)
        if file.read(1):
            raise InputError(f"It is too large for one sample's table of {MOST_GENES:,} genes.")
    content = content[content.index(first_line) :]
    misfits: list[str] = []

    def set_aside(row: csv.InvalidRow) -> str:
        if row.text.strip(',; \t"') and not row.text.startswith("#"):
            misfits.append(row.text)
        return "skip"

    width = len(next(split_rows([first_line], separator)))
    names = [*columns.header, *map(str, range(width))][: max(width, len(columns.header))]
    table = csv.read_csv(
        pa.BufferReader(content.encode()),
        csv.ReadOptions(column_names=names, use_threads=False),
        csv.ParseOptions(delimiter=separator, invalid_row_handler=set_aside),
        csv.ConvertOptions(column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted),
    )
    if misfits:
        is_last = content.rstrip().endswith(misfits[0].rstrip())
        raise ragged(next(split_rows(misfits, separator)), len(names), is_last=is_last)
    table = pa.table({name: pc.utf8_trim_whitespace(table[name]) for name in wanted})
    ids = table[columns.id]
    return table.filter(pc.invert(pc.or_(pc.equal(ids, ""), pc.starts_with(ids, "#"))))


def read(
    path: Path, options: FileOptions, first_line: str, separator: str, columns: Columns
) -> Measured:
    layer = chosen_layer(columns.values, options.layer, columns.values[0])
    wanted = list(dict.fromkeys(filter(None, [columns.id, layer, columns.symbol])))
    table = _read_cells(path, options.encoding, first_line, separator, columns, wanted)
    is_counter = pc.is_in(table[columns.id], COUNTERS)
    is_total = pc.is_in(table[columns.id], TOTALS)
    table = table.filter(pc.invert(pc.or_(is_counter, is_total))).combine_chunks()
    if not len(table):
        raise InputError("It has a header but no rows of data.")
    genes, symbols = table[columns.id].chunk(0), None
    if columns.symbol:
        symbols = table[columns.symbol].chunk(0)
    values = numbers(table[layer].chunk(0), genes, options.decimal)
    is_counts = layer in columns.counts
    finding = layer_finding(layer, columns.values, f"{columns.program}'s")
    if columns.program == UNKNOWN and pc.any(is_counter).as_py():
        is_counts = not (np.floor(values) < values).any()
        finding = Finding("The values are HTSeq's, without its counters such as __no_feature.")
    return Measured(genes, values[np.newaxis], (finding,), is_counts, layer, symbols)


def numbers(cells: pa.Array, genes: pa.Array, decimal: str | None) -> Floats:
    if pc.all(pc.ascii_is_decimal(cells)).as_py():
        return pc.cast(cells, pa.float64()).to_numpy()
    judged = cells.take(np.arange(0, len(cells), 1 + len(cells) // CELLS_TO_JUDGE))
    values, is_text = parse_numbers(cells, decimal or decimal_mark(judged))
    if is_text.any():
        row = int(is_text.argmax())
        raise InputError(
            f"The value of '{genes[row].as_py()}' is '{cells[row].as_py()[:40]}', not a number. "
            "Correct it, or empty it if it is missing."
        )
    return values


def filled(row: Row) -> Row:
    """Without the padding and the empty last cells that a spreadsheet adds."""
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells
