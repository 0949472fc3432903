"""MATLAB's files, in which the benchmark collections keep a matrix `X` and its labels `Y`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from genevote.cohort.names import as_typed, cleaned
from genevote.errors import InputError
from genevote.io.bundle import LABELS, Companions, read_bare, usual_matrix
from genevote.io.layers import layer_finding
from genevote.io.limits import check_memory, check_table_size
from genevote.io.matrix import Matrix, Request

HDF5_VERSION = 2  # SciPy's number for MATLAB's 7.3


def read(path: Path, request: Request) -> Matrix:
    variables = dict(_flattened(_load(path)))
    vectors = {name: cells for name, value in variables.items() if (cells := _as_vector(value))}
    tables = {name: value for name, value in variables.items() if _is_matrix(value)}
    vectors |= {name: cells for name, value in tables.items() if (cells := _one_hot(name, value))}
    sizes = {name: prod(value.shape) for name, value in tables.items() if name not in vectors}
    if not sizes:
        raise InputError("It holds no matrix of numbers. Save the values as X, and labels as Y.")
    chosen = usual_matrix(sizes, request.options.layer)
    values = tables[chosen]
    _check_shape(values.shape)
    values = np.asarray(values.toarray() if sparse.issparse(values) else values, dtype=np.float64)
    matrix = read_bare(values, (None, None), Companions(vectors), request)
    finding = layer_finding(chosen, list(sizes))
    return replace(matrix, layer=chosen, findings=(finding, *matrix.findings))


def _load(path: Path) -> dict[str, Any]:
    from scipy.io import loadmat, matlab, whosmat

    if matlab.matfile_version(path)[0] == HDF5_VERSION:
        raise InputError(
            "It is in MATLAB's format 7.3, which is not read. Save it again with "
            "save('cohort.mat', 'X', 'Y', '-v7')."
        )
    for _, shape, _ in whosmat(path):
        _check_shape(shape)
    return loadmat(path, simplify_cells=True)


def _check_shape(shape: tuple[int, ...]) -> None:
    check_table_size(shape[0], prod(shape[1:]))
    check_memory(prod(shape))


def _flattened(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in variables.items():
        if isinstance(value, dict):  # a struct
            yield from _flattened(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, value


def _is_matrix(value: Any) -> bool:
    is_array = isinstance(value, np.ndarray) or sparse.issparse(value)
    return is_array and value.ndim == 2 and value.dtype.kind in "iuf" and min(value.shape) > 1


def _as_vector(value: Any) -> list[str]:
    if sparse.issparse(value) and min(value.shape) == 1:
        value = value.toarray().ravel()
    if not isinstance(value, np.ndarray | list) or getattr(value, "ndim", 1) != 1:
        return []
    return [cleaned(as_typed(cell)) if np.isscalar(cell) else "" for cell in value]


def _one_hot(name: str, value: Any) -> list[str]:
    """Labels that come as one column of 0 and 1 for each class."""
    if not LABELS.fullmatch(name) or sparse.issparse(value):
        return []
    marks = (value if len(value) > value.shape[1] else value.T) == 1
    return (
        [str(code + 1) for code in marks.argmax(axis=1)] if (marks.sum(axis=1) == 1).all() else []
    )
