"""Tells the files that hold one sample each, by their first lines, and names their samples."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from genevote.cohort.cohort import Notes
from genevote.cohort.names import cleaned, without_endings
from genevote.io.formats import htseq, one_sample, quantifiers, rcc, star
from genevote.io.formats.one_sample import Columns, Measured, filled
from genevote.io.formats.text import Row, lines, split_rows
from genevote.io.matrix import Matrix
from genevote.io.options import FileOptions

FIRST_LINES, MOST_TITLE_LINES = 20, 12
LONGEST_LINE = 100_000  # featureCounts lists each gene's exons
SEPARATORS = "\t;, "
# GENCODE's names, where an index was built without --gencode: transcript|gene|…|symbol|length|type|
GENCODE = re.compile(r"(ENS\w*T[\d.]+\w*)\|(?:[^|]*\|){4}([^|]*)\|.*")


@dataclass(frozen=True)
class SampleFile:
    path: Path
    columns: Columns | None  # an RCC file has sections instead
    first_line: str = ""  # of its data
    separator: str = ""
    top: Sequence[Row] = ()
    is_plain_table: bool = False  # by itself, it is read as any table with a header is

    @property
    def program(self) -> str:
        return self.columns.program if self.columns else "NanoString"

    @property
    def is_of_transcripts(self) -> bool:
        is_salmons = self.program == "Salmon" and "genes" not in self.path.name.lower()
        return is_salmons or bool(self.columns and self.columns.of_transcripts)

    def read(self, options: FileOptions) -> Measured:
        if self.columns is None:
            return rcc.read(self.path, options)
        found = one_sample.read(self.path, options, self.first_line, self.separator, self.columns)
        hints = [] if options.layer else star.strand_findings(list(self.top))
        return replace(found, findings=(*found.findings, *hints))


def recognised(path: Path, encoding: str | None) -> SampleFile | None:
    text = list(islice(lines(path, encoding), FIRST_LINES))
    if not text or max(map(len, text)) > LONGEST_LINE:
        return None
    if any(line.lstrip('" ').startswith(rcc.FIRST_LINE) for line in text):
        return SampleFile(path, None)
    for separator in SEPARATORS:
        rows = [filled(next(split_rows([line], separator))) or [""] for line in text]
        if len(rows[len(rows) // 2]) > 1:
            return _as_table(path, text, rows, separator)
    return None


def _as_table(path: Path, text: list[str], rows: list[Row], separator: str) -> SampleFile | None:
    def below(place: int, columns: Columns, *, is_plain: bool = False) -> SampleFile:
        return SampleFile(path, columns, text[place], separator, rows, is_plain)

    for place, row in enumerate(rows[:-1][:MOST_TITLE_LINES]):
        if columns := quantifiers.by_header(row):
            return below(place + 1, columns)
        if columns := quantifiers.feature_counts(row):
            return below(place + 1, columns, is_plain=True)
    kept = [place for place, row in enumerate(rows) if not row[0].startswith("#")]
    start = next((place for place in kept if len(rows[place]) > 1), len(rows))
    if 0 < start < len(rows) and separator in text[start - 1].rstrip("\n"):
        start -= htseq.is_one_of_the_genes(rows[start - 1][0], rows[start:])
    table = [rows[place] for place in kept if place >= start]
    if not table:
        return None
    if columns := star.without_header(table) or htseq.without_header(table):
        return below(start, columns)
    if columns := htseq.below_header(table[0], table[1:]):
        return below(start + 1, columns, is_plain=True)
    return None


def sample_names(paths: Sequence[Path]) -> list[str]:
    """Each file's name without its endings, or its folder's where that tells the files apart."""
    parts = [path.absolute().parts[::-1] for path in paths]
    names = [without_endings(path.name) for path in paths]
    for level in range(1, min(map(len, parts))):
        if all(names) and len(set(names)) == len(names):
            break
        folders = [part[level] for part in parts]
        if len(set(names)) == 1 and (len(paths) > 1 or not names[0]):
            names = folders
        elif len(set(folders)) > 1:
            names = ["/".join(filter(None, pair)) for pair in zip(folders, names, strict=True)]
    if len(set(names)) < len(names):  # they differ in nothing but their endings
        return [path.name for path in paths]
    return names


def as_matrix(paths: Sequence[Path], measured: Sequence[Measured]) -> Matrix:
    """Of files that have the same genes in the same order."""
    first, samples, notes = measured[0], [], []
    for path, name, found in zip(paths, sample_names(paths), measured, strict=True):
        count = len(found.values)
        samples += [name] if count == 1 else [f"{name}_{n + 1}" for n in range(count)]
        notes += [{"file": path.name, "folder": path.absolute().parent.name, **found.notes}] * count
    genes, gene_notes = _genes(first)
    kept = [key for key in notes[0] if key != "folder" or len({n[key] for n in notes}) > 1]
    return Matrix(
        np.concatenate([found.values for found in measured]),
        list(map(cleaned, samples)),
        genes,
        sample_notes={key: [cleaned(note[key]) for note in notes] for key in kept},
        gene_notes=gene_notes,
        findings=tuple(dict.fromkeys(f for found in measured for f in found.findings)),
        layer=first.layer,
        is_counts=first.is_counts,
    )


def _genes(found: Measured) -> tuple[list[str], Notes]:
    genes = list(map(cleaned, found.genes.to_pylist()))
    if found.symbols is not None:
        return genes, {"symbol": found.symbols.to_pylist()}
    if not GENCODE.fullmatch(genes[0]):
        return genes, {}
    matches = [GENCODE.fullmatch(gene) for gene in genes]
    ids = [match[1] if match else gene for match, gene in zip(matches, genes, strict=True)]
    return ids, {"symbol": [match[2] if match else "" for match in matches]}
