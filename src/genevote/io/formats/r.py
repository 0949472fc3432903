"""R's .rds and .RData files: finds the values among the objects, and what describes them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import prod
from pathlib import Path

import numpy as np

from genevote.cohort.cohort import Notes
from genevote.errors import InputError, first_few
from genevote.io.bundle import Companions, read_bare, usual_matrix, with_companions
from genevote.io.formats import r_tables, r_values
from genevote.io.formats.bioconductor import Container, container
from genevote.io.formats.parquet import from_frame
from genevote.io.formats.r_values import RValue
from genevote.io.layers import chosen_layer, layer_finding
from genevote.io.limits import MOST_GENES
from genevote.io.matrix import Matrix, Request

SUFFIXES = (".rds", ".rdata", ".rda")
DEEPEST_LIST = 3
MOST_TABLES_IN_A_LIST = 1000  # more parts are cells, not tables


@dataclass(frozen=True)
class Found:
    """A matrix, a data frame or an assay."""

    value: RValue
    siblings: Mapping[str, RValue]
    owner: Container | None = None
    assay: str = ""


def read(path: Path, request: Request) -> Matrix:
    objects = r_values.load(path)
    found = dict(_find(objects, "", DEEPEST_LIST))
    if not found:
        raise _no_table(objects)
    chosen = _choose(found, request.options.layer, path.name.partition(".")[0])
    matrix = _matrix(found[chosen], path.parent, request)
    if not chosen:
        return matrix
    finding = layer_finding(chosen, list(found))
    return replace(matrix, layer=chosen, findings=(finding, *matrix.findings))


def read_notes(path: Path) -> Notes:
    """The file's one data frame, as a sheet or an annotation."""
    frames = [value for value in r_values.load(path).values() if r_tables.is_frame(value)]
    if len(frames) != 1 or not (notes := r_tables.as_notes(frames[0])):
        raise InputError("As a sheet or an annotation, an R file must hold one data frame.")
    return notes


def _find(objects: Mapping[str, RValue], prefix: str, depth: int) -> Iterator[tuple[str, Found]]:
    """Under the names that R gives them, such as `golub$x`."""
    for name, value in objects.items():
        title = _joined(prefix, name)
        if owner := container(value):
            for assay, values in owner.assays.items():
                yield _joined(title, assay), Found(values, objects, owner, assay)
        elif r_tables.is_matrix(value) or r_tables.is_frame(value):
            if prod(r_tables.shape_of(value)):
                yield title, Found(value, objects)
        # A list with a class is a result, such as a fitted model.
        elif depth and value.kind == "VEC" and not value.has("class"):
            yield from _find(dict(value.parts[:MOST_TABLES_IN_A_LIST]), title, depth - 1)


def _joined(*names: str) -> str:
    return "$".join(filter(None, names))


def _choose(found: Mapping[str, Found], asked: str | None, stem: str) -> str:
    """The object that the file is named after goes first, and a container before a bare matrix."""
    if not asked:
        found = {n: f for n, f in found.items() if n.partition("$")[0] == stem} or found
    usual = [n for n, f in found.items() if f.owner and f.assay in f.owner.usual_assays]
    if asked and asked not in found:  # a part of a name is enough
        meant = [name for name in found if asked in name.split("$")]
        meant = [name for name in meant if name in usual] or meant
        asked = meant[0] if len(meant) == 1 else asked
    if usual and not asked:
        return chosen_layer(usual, None, None)
    return usual_matrix({n: prod(r_tables.shape_of(f.value)) for n, f in found.items()}, asked)


def _matrix(found: Found, folder: Path, request: Request) -> Matrix:
    if found.owner:
        return found.owner.matrix(found.assay, folder)
    value, beside = found.value, _companions(found)
    # Beside a vector of labels, a data frame of numbers is a matrix by another name.
    is_bare = beside.vectors and all(part.is_numeric for _, part in value.parts)
    if r_tables.is_frame(value) and not is_bare:
        return with_companions(from_frame(r_tables.as_data_frame(value), request), beside)
    return read_bare(r_tables.values_of(value, folder), r_tables.names_of(value), beside, request)


def _companions(found: Found) -> Companions:
    vectors: Notes = {}
    tables: dict[str, Notes] = {}
    size = prod(r_tables.shape_of(found.value))
    for name, value in found.siblings.items():
        if value is found.value:
            continue
        if r_tables.is_frame(value):
            if prod(r_tables.shape_of(value)) < size / 2:  # else it is the values on another scale
                tables[name] = r_tables.as_notes(value)
        elif value.kind == "STR" and len(sizes := value.slot("dim").numbers()) == 2:
            columns = np.array(value.texts(), dtype=object).reshape(int(sizes[1]), -1)
            vectors |= {f"{name}.{n + 1}": list(cells) for n, cells in enumerate(columns)}
        elif len(value.numbers()) <= MOST_GENES and min(r_tables.shape_of(value)) <= 1:
            vectors[name] = _in_order(value.texts(), value.slot("names").texts(), found.value)
    vectors = {name: cells for name, cells in vectors.items() if len(cells) > 1}
    return Companions(vectors, tables)


def _in_order(cells: list[str], names: list[str], matrix: RValue) -> list[str]:
    """A vector that has the matrix's names goes by them."""
    for side in filter(None, r_tables.names_of(matrix) if names else ()):
        if names != side and set(names) >= set(side):
            by_name = dict(zip(names, cells, strict=True))
            return [by_name[name] for name in side]
    return cells


def _no_table(objects: Mapping[str, RValue]) -> InputError:
    kinds = [kind for value in objects.values() for kind in value.slot("class").texts()[:1]]
    held = f", but {first_few(dict.fromkeys(kinds))}" if kinds else ""
    return InputError(
        "It holds no matrix of numbers, data frame with numbers, ExpressionSet or "
        f"SummarizedExperiment{held}. In R, take the values out and save them with saveRDS."
    )
