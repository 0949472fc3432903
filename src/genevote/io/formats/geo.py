"""GEO's series matrix."""

import re
from collections.abc import Iterable
from itertools import takewhile, zip_longest
from pathlib import Path

import numpy as np

from genevote.cohort.cohort import Notes
from genevote.cohort.names import distinct
from genevote.errors import InputError, first_few
from genevote.io.formats.text import check_length, fitted, lines, split_rows, until
from genevote.io.grid import grid_from_rows
from genevote.io.matrix import Matrix, Request

TABLE = "!series_matrix_table_begin"
NAMING_LINE = re.compile(r"!Sample_(title|description|relation)")


def is_series_matrix(path: Path, encoding: str | None) -> bool:
    return next(lines(path, encoding), "").lstrip('"').startswith(("!Series_", "!Sample_"))


def read(path: Path, request: Request) -> Matrix:
    text = lines(path, request.options.encoding)
    metadata = _metadata(until(text, TABLE))
    rows = split_rows(until(text, "!series_matrix_table_end"), "\t")
    header, first = next(rows, []), next(rows, None)
    if first is None:
        extra = [
            row[1].rsplit("/")[-1] for row in metadata if row[0] == "!Series_supplementary_file"
        ]
        raise InputError(
            "Its table is empty: GEO keeps this series' counts in a supplementary file"
            f"{f' ({first_few(extra)})' if extra else ''}. Download that, and give it as dataset= "
            "with this file as its sheet=."
        )
    check_length(lines(path, request.options.encoding), len(header))
    body = fitted((row for part in ([first], rows) for row in part), len(header))
    grid = grid_from_rows(header, body, request.options.decimal or "point")
    genes, samples = grid.column(0), np.arange(1, len(header))
    values = grid.expression(np.arange(len(genes)), samples, genes).T
    return Matrix(values, grid.header[1:], genes, _sample_notes(metadata, len(samples)))


def read_notes(path: Path, encoding: str | None) -> Notes:
    """As the sheet of its supplementary files, which may name a sample by any of its lines."""
    metadata = _metadata(takewhile(lambda line: TABLE not in line, lines(path, encoding)))
    accessions = (row[1:] for row in metadata if row[0] == "!Sample_geo_accession")
    sizes = [sum(bool(cell.strip()) for cell in cells) for cells in accessions]
    if not sizes:
        raise InputError("It lacks the line !Sample_geo_accession. Download it again.")
    notes = _sample_notes(metadata, sizes[0])
    naming = [row for row in metadata if NAMING_LINE.fullmatch(row[0]) and len(row) > sizes[0]]
    names = distinct(row[0].removeprefix("!Sample_") for row in naming)
    others = {name: row[1 : sizes[0] + 1] for name, row in zip(names, naming, strict=True)}
    return {"geo_accession": notes["geo_accession"]} | others | notes


def _metadata(text: Iterable[str]) -> list[list[str]]:
    """Line by line, as a protocol may hold a lone quotation mark."""
    return [next(split_rows([line], "\t")) for line in text]


def _sample_notes(metadata: list[list[str]], n_samples: int) -> Notes:
    lines = [
        (name.removeprefix("!Sample_"), [cell.strip() for cell in cells[:n_samples]])
        for name, *cells in metadata
        if name.startswith("!Sample_") and len(cells) >= n_samples
    ]
    first, second = (
        _characteristics([cells for name, cells in lines if name == f"characteristics_{channel}"])
        for channel in ("ch1", "ch2")
    )
    notes = _both_channels(first, second)
    for name, cells in lines:
        notes.setdefault(name, cells)
    return notes


def _characteristics(lines: list[list[str]]) -> Notes:
    """They go by each cell's own key, as GEO does not line them up across samples.

    A key that a sample has twice gives `key` with both values, and `key_1` and `key_2`.
    """
    spellings: dict[str, str] = {}
    values: dict[str, list[list[str]]] = {}
    for cells in lines:
        for sample, cell in enumerate(cells):
            key, colon, value = (part.strip() for part in cell.partition(":"))
            if colon:
                key = spellings.setdefault(key.lower(), key)
                values.setdefault(key, [[] for _ in cells])[sample].append(value)
    notes: Notes = {}
    for key, samples in values.items():
        notes[key] = ["; ".join(dict.fromkeys(given)) for given in samples]
        parts = list(zip_longest(*samples, fillvalue=""))
        if len(parts) > 1:
            notes |= {f"{key}_{number}": list(part) for number, part in enumerate(parts, 1)}
    return notes


def _both_channels(first: Notes, second: Notes) -> Notes:
    """A key in both channels means the first, unless that is one reference for all samples."""
    notes = second | first
    for key in [key for key in first if key in second]:
        notes[f"{key}_ch1"], notes[f"{key}_ch2"] = first[key], second[key]
        if len(set(first[key])) == 1 < len(set(second[key])):
            notes[key] = second[key]
    return notes
