"""Bioconductor's containers: genes in rows, with a table of the samples and one of the genes.

Each is told by its slots, so that the classes which extend it are read as well.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from genevote.cohort.cohort import Notes
from genevote.cohort.names import numbered
from genevote.io.formats import r_tables
from genevote.io.formats.r_values import RValue
from genevote.io.matrix import Matrix

# What edgeR and DESeq2 have worked out for each sample. As a note, it could only mislead.
DERIVED = ("", "lib.size", "norm.factors", "sizeFactor", "replaceable")
USUAL_ASSAYS = ("exprs", "counts", "raw_counts", "unstranded", "E")


@dataclass(frozen=True)
class Container:
    assays: dict[str, RValue]
    samples: RValue
    genes: RValue
    gene_names: list[str] | None = None
    is_ordered: bool = False  # its first assay is the one that R's assay() gives

    @property
    def usual_assays(self) -> list[str]:
        """One, unless nothing tells which of them is meant."""
        named = [name for name in USUAL_ASSAYS if name in self.assays]
        return named[:1] or list(self.assays)[: 1 if self.is_ordered else None]

    def matrix(self, assay: str, folder: Path) -> Matrix:
        values = r_tables.values_of(self.assays[assay], folder).T
        rows, columns = r_tables.names_of(self.assays[assay])
        genes = self.gene_names or rows or r_tables.row_names(self.genes)
        return Matrix(
            values,
            r_tables.row_names(self.samples) or columns,
            genes or numbered("gene", values.shape[1]),
            sample_notes=_notes(self.samples, len(values)),
            gene_notes=_notes(self.genes, values.shape[1]),
        )


def container(value: RValue) -> Container | None:
    if value.has("assayData", "phenoData"):  # an ExpressionSet
        tables = value.slot("phenoData", "data"), value.slot("featureData", "data")
        return _of(value.slot("assayData").parts, *tables)
    if value.has("exprs", "phenoData"):  # its forerunner, the exprSet
        return _of([("exprs", value.slot("exprs"))], value.slot("phenoData", "pData"), RValue())
    if value.has("assays", "colData"):
        return _summarized_experiment(value)
    if value.is_a("DGEList"):
        return _of([("counts", value.part("counts"))], value.part("samples"), value.part("genes"))
    if value.is_a("EList"):
        return _of([("E", value.part("E"))], value.part("targets"), value.part("genes"))
    return None


def _summarized_experiment(value: RValue) -> Container | None:
    assays = value.slot("assays")
    # Until 2019 the list was a field of a reference class, which is an environment.
    fields = assays.slot(".xData") if assays.has(".xData") else assays
    listed = [assays.slot("data"), fields.part(".->data"), fields.part("data")]
    parts = next((found.parts for found in listed if found.parts), [])
    ranges = value.slot("rowRanges")
    names = [
        value.slot("NAMES"),
        ranges.slot("ranges", "NAMES"),
        ranges.slot("partitioning", "NAMES"),
    ]
    genes = (ranges if ranges.has("elementMetadata") else value).slot("elementMetadata")
    gene_names = next((found.texts() for found in names if found.kind == "STR"), None)
    found = _of(parts, value.slot("colData"), genes)
    return found and replace(found, gene_names=gene_names, is_ordered=True)


def _of(assays: list[tuple[str, RValue]], samples: RValue, genes: RValue) -> Container | None:
    tables = {name: a for name, a in assays if r_tables.is_matrix(a) or r_tables.is_frame(a)}
    return Container(tables, samples, genes) if tables else None


def _notes(table: RValue, length: int) -> Notes:
    notes = r_tables.as_notes(table)
    return {n: cells for n, cells in notes.items() if len(cells) == length and n not in DERIVED}
