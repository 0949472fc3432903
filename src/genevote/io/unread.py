"""Names the kinds of file that genevote does not read, and says how to get a table from each."""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np

from genevote.cohort import vocabulary as words
from genevote.errors import InputError
from genevote.io.grid import Grid

WIDE_TABLE = "one row a sample and one column a gene"
UNPACK = "Unpack it, and give the file or the folder that it holds."
PIVOT = (
    f"Average its replicate wells and pivot it to {WIDE_TABLE}, as a spreadsheet's pivot table "
    "does. Undetermined may stay."
)
SCAN = (
    "Normalise the scans together, as R's oligo or limma do, and save the result with saveRDS. For "
    "a GEO series, its series matrix has that done."
)
BY_FIRST_BYTES = {
    rb"PK\x03\x04": f"a zip archive. {UNPACK} If it is a workbook, end its name in .xlsx.",
    rb".{257}ustar": f"a tar archive. {UNPACK}",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": f"an archive. {UNPACK}",
    rb"\x1f\x8b": "compressed with gzip. Unpack it, or end its name in .gz.",
    rb"\x89HDF": "an HDF5 file, of which only AnnData's .h5ad is read. Save it as that, or as CSV.",
    rb"RD[XAB][23]\n|X\n\0\0\0": "an R file. End its name in .rds or .RData.",
    rb"MATLAB \d\.\d MAT-file": "a MATLAB file. End its name in .mat.",
    rb"PAR1\x15": "a Parquet file. End its name in .parquet.",
    rb"\x40\0\0\0\x04\0\0\0|\x3b\x01\0\0|\[CEL\]": f"an Affymetrix scan (CEL). {SCAN}",
    rb"IDAT[\x01\x03]\0": f"an Illumina scan (IDAT). {SCAN}",
    rb"TYPE\ttext\t.*FEPARAMS": f"one array from Agilent's Feature Extraction. {SCAN}",
    rb"ATF\s+1": f"one array from GenePix. {SCAN}",
    rb"BAM\x01|CRAM[\x02-\x04]|@HD\tVN|@[^\n]+\n[ACGTN]{20,}\r?\n\+": (
        "a file of reads. Count them by gene, with Salmon, STAR or HTSeq, and give those files."
    ),
    rb"%%MatrixMarket": "a Matrix Market file, which has no names. Save it as .h5ad or .rds.",
    rb"%PDF-": "a PDF document. Get the table as CSV, or as a workbook.",
    rb"(?i:\s*<(!doctype html|html))": "a web page. Download the file that it links to.",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`.",
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code. Save the table as Parquet.",
}
FIRST_BYTES, FIRST_ROWS = 4096, 80  # an instrument lists some fifty settings above its table

WELL = re.compile(r"well( position)?|pos(ition)?|chamber id", re.IGNORECASE)
CYCLE = re.compile(r"(?i:c[tтq]|crt|c\(t\))( \(.*\)| (?i:mean))?|Cp")  # CP is a gene
INSTRUMENT = re.compile(r"\[(results|sample setup)\]|\* block type.*|chip run info", re.IGNORECASE)
LANE_ATTRIBUTES = {"fov count", "fov counted", "binding density"}
WIDEST_LONG_TABLE = 60  # columns. With more, they are genes
ASSAY = re.compile(r"(target|detector|assay)( name| id)?", re.IGNORECASE)
VALUE = re.compile(r"value|expr(ession)?|signal|intensity", re.IGNORECASE)


def refuse_by_first_bytes(start: bytes) -> None:
    for pattern, text in BY_FIRST_BYTES.items():
        if re.match(pattern, start, re.DOTALL):
            raise InputError(f"It is {text}")


def refuse_by_first_rows(rows: Iterable[list[str]]) -> None:
    """For the rows at the top of a text file or a worksheet."""
    first_cells = set()
    for row in rows:
        cells = list(islice(filter(None, map(str.strip, row)), WIDEST_LONG_TABLE + 1))
        if cells and (INSTRUMENT.fullmatch(cells[0]) or _names_wells(cells)):
            raise InputError(f"It is a qPCR instrument's export, with one row a well. {PIVOT}")
        first_cells |= {words.spaced(cell).lower() for cell in cells[:1]}
    if len(first_cells & LANE_ATTRIBUTES) > 1:
        raise InputError(
            "It is a NanoString collector workbook or nSolver export, with lane attributes above "
            "the counts. Give the folder of its RCC files, or save the genes' names and counts "
            "under one row of sample ids, without the control probes."
        )


def _names_wells(cells: list[str]) -> bool:
    is_narrow = len(cells) <= WIDEST_LONG_TABLE
    return is_narrow and any(map(WELL.fullmatch, cells)) and any(map(CYCLE.fullmatch, cells))


def refuse_long_table(grid: Grid) -> None:
    """One row for each pair of a sample and a gene."""
    header = grid.header
    if len(header) > WIDEST_LONG_TABLE:
        return
    is_measure = (CYCLE, VALUE, words.EXPRESSION_MEASURE)
    has_value = any(pattern.fullmatch(name) for name in header for pattern in is_measure)
    genes = [
        place
        for place, name in enumerate(header)
        if words.means(words.GENE, name) or (has_value and words.means(ASSAY, name))
    ]
    samples = [
        place
        for place, name in enumerate(header)
        if words.means(words.SAMPLE, name) or words.means(words.PATIENT, name)
    ]
    if genes and samples and all(_repeats(grid, side[0]) for side in (genes, samples)):
        raise InputError(
            f"It is a long table, with one row for each '{header[samples[0]]}' and "
            f"'{header[genes[0]]}'. Pivot it to {WIDE_TABLE}, as a spreadsheet's pivot table does."
        )


def _repeats(grid: Grid, column: int) -> bool:
    return len(np.unique(grid.column(column))) <= len(grid.numbers) / 2
