"""GCT 1.2 and 1.3, and the CLS files that go with them."""

from pathlib import Path

import numpy as np

from genevote.errors import InputError
from genevote.io.formats.text import fitted, lines, split_rows
from genevote.io.grid import grid_from_rows
from genevote.io.limits import check_memory, check_size
from genevote.io.matrix import Matrix, Request


def read(path: Path, request: Request) -> Matrix:
    rows = split_rows(lines(path, request.options.encoding), "\t")
    version, sizes = ("\t".join(next(rows, [])).split() for _ in range(2))
    counts = [int(size) for size in sizes if size.isdigit()]
    if (version, len(counts)) not in ((["#1.2"], 2), (["#1.3"], 4)):
        raise InputError("A GCT file starts with #1.2 or #1.3, and then a line with its sizes.")
    n_genes, n_samples, n_gene_notes, n_sample_notes = (*counts, 1, 0)[:4]
    check_size(n_samples, n_genes)
    check_memory(n_samples * n_genes)
    body = fitted(rows, 1 + n_gene_notes + n_samples)
    header = next(body, [""])
    grid = grid_from_rows(header, body, request.options.decimal)
    if len(grid.numbers) != n_sample_notes + n_genes:
        raise InputError(
            f"It announces {n_genes:,} genes but holds {len(grid.numbers) - n_sample_notes:,}. "
            "The file may be cut off; if not, correct its second line."
        )
    names, samples = grid.column(0), np.arange(1 + n_gene_notes, len(header))
    genes = names[n_sample_notes:]
    return Matrix(
        grid.expression(np.arange(n_sample_notes, len(names)), samples, genes).T,
        grid.header[1 + n_gene_notes :],
        genes,
        sample_notes={names[row]: grid.row(row, samples) for row in range(n_sample_notes)},
        gene_notes={grid.header[j]: grid.column(j)[n_sample_notes:] for j in range(1, samples[0])},
    )


def read_cls(path: Path, encoding: str | None, order: str | None) -> list[str]:
    """One label a sample, in the order of the matrix."""
    text = lines(path, encoding)
    sizes, names = next(text, "").split(), next(text, "").lstrip("#").split()
    labels = [label for line in text for label in line.split()]
    if len(sizes) != 3 or sizes[0] != str(len(labels)) or sizes[1] != str(len(names)):
        raise InputError(
            "A CLS file has a line with the numbers of samples and classes and a 1, a line with # "
            "and the classes' names, and a label for each sample. This one has "
            f"{len(labels)} labels."
        )
    if set(labels) <= set(names):
        return labels
    name_of = _class_names(list(dict.fromkeys(labels)), names, order)
    return [name_of[label] for label in labels]


def _class_names(seen: list[str], names: list[str], order: str | None) -> dict[str, str]:
    """GenePattern takes a label for a name's number, and GSEA hands out the names in turn."""
    readings = {}
    if set(seen) <= {str(code) for code in range(len(names))}:
        readings["genepattern"] = {label: names[int(label)] for label in seen}
    elif len(seen) == len(names) and all(map(str.isdigit, seen)):
        readings["genepattern"] = dict(zip(sorted(seen, key=int), names, strict=True))
    if len(seen) == len(names):
        readings["gsea"] = dict(zip(seen, names, strict=True))
    if not readings:
        raise InputError(
            f"Its labels do not match its class names. Number them from 0 to {len(names) - 1}."
        )
    if order in readings:
        return readings[order]
    if len(readings) == 2 and readings["gsea"] != readings["genepattern"]:
        first = seen[0]
        raise InputError(
            f"Its first label is {first}, so GSEA and GenePattern name its classes differently. "
            f"Add cls=gsea if the first sample is '{readings['gsea'][first]}', or cls=genepattern "
            f"if it is '{readings['genepattern'][first]}'."
        )
    return next(iter(readings.values()))
