"""GEO's SOFT format. A curated data set (GDS) is a cohort, and a platform is an annotation."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import numpy as np

from genevote.cohort.cohort import Notes
from genevote.errors import InputError
from genevote.io.formats.text import Row, check_length, fitted, lines, until
from genevote.io.grid import grid_from_rows
from genevote.io.matrix import Matrix, Request

ENTITY = re.compile(r"\^(database|dataset|series|platform|annotation|sample)\b", re.IGNORECASE)
PROBE_TABLE = re.compile(r"!(platform|dataset)_table_begin", re.IGNORECASE)
SAMPLE = re.compile(r"GSM\d+")
SAMPLE_LINE = re.compile(r"#(GSM\d+) = Value for GSM\d+: ?(.*?)(?:; src1?: ?(.*))?")
SERIES_MATRIX = 'Download the series\' "Series Matrix File" from its GEO page, and give that.'
NO_COHORTS = {
    "series": f"GEO's family SOFT file, with a table for each sample. {SERIES_MATRIX}",
    "sample": f"one GEO sample in the SOFT format. {SERIES_MATRIX}",
    "platform": "a GEO platform, which describes probes and has no values. Give it as annotation=.",
}


def is_soft(path: Path, encoding: str | None) -> bool:
    return ENTITY.match(next(lines(path, encoding), "")) is not None


def kind_of(path: Path, encoding: str | None) -> str:
    """The first entity after the database's own."""
    entities = (ENTITY.match(line) for line in lines(path, encoding))
    kinds = (match[1].lower() for match in entities if match)
    kind = next((kind for kind in kinds if kind != "database"), "dataset")
    return "platform" if kind == "annotation" else kind


def read(path: Path, request: Request) -> Matrix:
    encoding = request.options.encoding
    if (kind := kind_of(path, encoding)) in NO_COHORTS:
        raise InputError(f"It is {NO_COHORTS[kind]}")
    text = lines(path, encoding)
    metadata = [line.strip() for line in until(text, "!dataset_table_begin")]
    rows = _rows(until(text, "!dataset_table_end"))
    header = next(rows, [""])
    check_length(lines(path, encoding), len(header))
    samples = np.flatnonzero([SAMPLE.fullmatch(name.strip()) is not None for name in header])
    if not len(samples):
        raise InputError("Its table has no column of a GEO sample, such as GSM1234.")
    # A full file has the platform's columns after the samples, and may leave empty ones off.
    described = (
        row + [""] * (len(header) - len(row)) if len(row) > samples[-1] else row for row in rows
    )
    grid = grid_from_rows(header, fitted(described, len(header)), request.options.decimal)
    genes, ids = grid.column(0), [grid.header[column] for column in samples]
    notes = {grid.header[j]: grid.column(j) for j in range(1, len(header)) if j not in samples}
    if "IDENTIFIER" in notes:  # the symbol, or for a probe without one, an accession
        notes["symbol"] = notes.pop("IDENTIFIER")
    subsets = _subsets(metadata, ids)
    values = grid.expression(np.arange(len(genes)), samples, genes).T
    return Matrix(values, ids, genes, subsets | _titles(metadata, ids), notes)


def table_rows(path: Path, encoding: str | None) -> Iterator[Row]:
    """The table of probes: a platform's, a data set's, or that of a family's first platform."""
    text = lines(path, encoding)
    if not any(PROBE_TABLE.match(line) for line in text):
        raise InputError(f"It is a SOFT file without a platform's table. {SERIES_MATRIX}")
    return _rows(takewhile(lambda line: not line.startswith("!"), text))


def _rows(text: Iterator[str]) -> Iterator[Row]:
    """SOFT has no quoting, and a gene's title may start with a quotation mark."""
    return (line.rstrip("\n").split("\t") for line in text)


def _subsets(metadata: list[str], samples: list[str]) -> Notes:
    """One note for each type of subset, such as `disease state` or `individual`."""
    subsets: list[dict[str, str]] = []
    for line in metadata:
        key, _, value = (part.strip() for part in line.partition("="))
        if key.lower() == "^subset":
            subsets.append({})
        elif subsets and key.lower().startswith("!subset_"):
            subsets[-1][key.lower().removeprefix("!subset_")] = value
    notes: Notes = {}
    for subset in subsets:
        cells = notes.setdefault(subset.get("type", "subset"), [""] * len(samples))
        members = set(SAMPLE.findall(subset.get("sample_id", "")))
        for place in np.flatnonzero([sample in members for sample in samples]):
            cells[place] = "; ".join(filter(None, [cells[place], subset.get("description")]))
    return notes


def _titles(metadata: list[str], samples: list[str]) -> Notes:
    found = {match[1]: match for line in metadata if (match := SAMPLE_LINE.fullmatch(line))}
    return {
        name: [found[sample][group] or "" if sample in found else "" for sample in samples]
        for name, group in (("title", 2), ("source", 3))
        if found
    }
