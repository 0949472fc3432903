"""GEO's series matrix."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from genevote.data.formats.text import check_length, fitted, lines, split_rows
from genevote.data.grid import grid_from_rows
from genevote.data.matrix import Matrix, Notes, Request
from genevote.errors import InputError, first_few


def is_series_matrix(path: Path, encoding: str | None) -> bool:
    return next(lines(path, encoding), "").lstrip('"').startswith(("!Series_", "!Sample_"))


def read(path: Path, request: Request) -> Matrix:
    text = lines(path, request.options.encoding)
    metadata = [
        next(split_rows([line], "\t")) for line in _until(text, "!series_matrix_table_begin")
    ]
    rows = split_rows(_until(text, "!series_matrix_table_end"), "\t")
    header, first = next(rows, []), next(rows, None)
    if first is None:
        extra = [
            row[1].rsplit("/")[-1] for row in metadata if row[0] == "!Series_supplementary_file"
        ]
        raise InputError(
            "Its table is empty: GEO keeps this series' counts in a supplementary file"
            f"{f' ({first_few(extra)})' if extra else ''}. Download that, and give it as dataset= "
            "with a sheet= of labels."
        )
    check_length(lines(path, request.options.encoding), len(header))
    body = fitted((row for part in ([first], rows) for row in part), len(header))
    grid = grid_from_rows(header, body, request.options.decimal or "point")
    genes, samples = grid.column(0), np.arange(1, len(header))
    values = grid.expression(np.arange(len(genes)), samples, genes).T
    return Matrix(values, grid.header[1:], genes, _sample_notes(metadata, len(samples)))


def _until(text: Iterator[str], marker: str) -> Iterator[str]:
    for line in text:
        if line.startswith(marker):
            return
        yield line
    raise InputError(f"It is cut off before the line {marker}. Download it again.")


def _sample_notes(metadata: list[list[str]], n_samples: int) -> Notes:
    """Characteristics go by each cell's own key, as GEO does not line them up across samples."""
    characteristics: Notes = {}
    others: Notes = {}
    for name, *cells in metadata:
        if not name.startswith("!Sample_") or len(cells) < n_samples:
            continue
        others.setdefault(name.removeprefix("!Sample_"), [c.strip() for c in cells[:n_samples]])
        for sample, cell in enumerate(cells[:n_samples]):
            key, colon, value = cell.partition(":")
            if colon and name.startswith("!Sample_characteristics"):
                known = next(
                    (k for k in characteristics if k.lower() == key.strip().lower()), key.strip()
                )
                characteristics.setdefault(known, [""] * n_samples)[sample] = value.strip()
    return characteristics | {
        name: cells for name, cells in others.items() if name not in characteristics
    }
