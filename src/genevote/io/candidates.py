"""Keeps the genes that other lists, platforms and cohorts have. Only their names are read."""

from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from genevote.arrays import Mask
from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.gene_identity import genes_of, identify
from genevote.cohort.gene_names import comparable
from genevote.cohort.names import cleaned
from genevote.errors import InputError, first_few
from genevote.io import files, folder
from genevote.io.catalogue import CATALOGUE, read_catalogue
from genevote.io.formats import geo, r
from genevote.io.matrix import Request
from genevote.io.options import FileOptions

LEADING_ROWS = 40  # where a table has its header
WIDEST_PLATFORM = 100  # columns
# A shorter list limits only the panel of a counts model, and a longer one its reference genes too.
FEWEST_TO_NORMALISE_AMONG = 500
# Formats that say which names are genes.
DECLARED = (".arff", ".gct", ".h5ad", ".mat", ".rcc", *r.SUFFIXES)


def with_candidates(cohort: Cohort, sources: list[str], encoding: str | None) -> Cohort:
    names, genes = [comparable(name) for name in cohort.X.columns], genes_of(cohort)
    kept, counts = np.ones(len(names), dtype=bool), []
    for source in sources:
        found = [_among(names, genes, listed) for listed in _lists_of_names(source, encoding)]
        has = max(found, key=np.sum, default=np.zeros_like(kept))
        if not has.any():
            raise InputError(
                f"candidates= names {source}, which has none of the genes, such as "
                f"{first_few(cohort.X.columns, 3)}. If these are probes, add annotation=."
            )
        kept &= has
        counts.append(f"{Path(source).name} has {has.sum():,}")
    if not kept.any():
        raise InputError(f"candidates= leaves no gene that all of them have: {', '.join(counts)}.")
    text = f"Candidates: {kept.sum():,} of the {len(kept):,} genes are kept; {', '.join(counts)}."
    columns = cohort.X.columns.astype(str)
    kept &= columns.isin(cohort.candidates or columns)
    if cohort.transform == "log_cpm" and kept.sum() < FEWEST_TO_NORMALISE_AMONG:
        return replace(cohort, candidates=tuple(columns[kept])).noting(Finding(text))
    kept |= columns.isin([*cohort.included, *(cohort.references or ())])
    return replace(cohort, X=cohort.X.loc[:, kept]).noting(Finding(text))


def _among(names: list[str], genes: list[str], listed: list[str]) -> Mask:
    """Which of a cohort's columns are in a list, by their name or by their gene."""
    single = [name for name in listed if name and "//" not in name]
    if not single:
        return np.zeros(len(names), dtype=bool)
    their_names, their_genes = set(map(comparable, single)), set(identify(single)) - {""}
    pairs = zip(names, genes, strict=True)
    return np.array([name in their_names or gene in their_genes for name, gene in pairs])


def _lists_of_names(source: str, encoding: str | None) -> list[list[str]]:
    """Each row or column that may hold the file's genes."""
    if source in CATALOGUE:
        return [read_catalogue(source).genes]
    request = Request(FileOptions(encoding=encoding))
    if folder.is_folder_or_glob(source):
        return [folder.read(source, request, []).genes]
    path = files.existing(source)
    with files.reading(path):
        is_text = files.suffix(path) not in files.READERS
        if files.suffix(path) not in DECLARED and not (
            is_text and geo.is_series_matrix(path, encoding)
        ):
            return _headers_and_columns(path, encoding)
    matrix = files.read_matrix(path, request)
    return [matrix.genes, *matrix.gene_notes.values()]


def _headers_and_columns(path: Path, encoding: str | None) -> list[list[str]]:
    rows = files.rows(path, encoding, ())
    first = list(islice(rows, LEADING_ROWS))
    widest = max(map(len, first), default=0)
    header = next((row for row in first if sum(map(bool, row)) > widest / 2), [])
    named = [
        place
        for place, name in enumerate(header[:WIDEST_PLATFORM])
        if words.means(words.SYMBOL, name) or words.means(words.GENE, name)
    ]
    columns: dict[int, list[str]] = {place: [] for place in (0, *named)}
    for row in chain(first, rows):
        for place, cells in columns.items():
            cells += map(cleaned, row[place : place + 1])
    return [list(map(cleaned, header)), *columns.values()]
