"""AnnData."""

import warnings
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from scipy import sparse

from genevote.cohort.cohort import Notes
from genevote.errors import InputError
from genevote.io.formats.parquet import texts
from genevote.io.limits import check_memory, check_size
from genevote.io.matrix import Matrix, Request


@runtime_checkable
class AnnData(Protocol):
    """What is read of an `anndata.AnnData`, whose package is an extra."""

    @property
    def X(self) -> Any: ...
    @property
    def obs(self) -> Any: ...
    @property
    def var(self) -> Any: ...
    @property
    def shape(self) -> tuple[int, int]: ...


def read(path: Path, request: Request) -> Matrix:
    try:
        import anndata
    except ImportError as error:
        raise InputError(
            'Reading h5ad needs an extra: pip install ".[h5ad]" in the clone.'
        ) from error
    with warnings.catch_warnings(action="ignore"):  # about old encodings and repeated names
        data = anndata.read_h5ad(path, backed="r")
    try:
        return from_anndata(data)
    finally:
        data.file.close()


def from_anndata(data: AnnData) -> Matrix:
    check_size(*data.shape)
    check_memory(data.shape[0] * data.shape[1])
    if data.X is None:
        raise InputError("Its X is empty. Put the expression values there.")
    values = data.X[:]
    return Matrix(
        np.array(values.toarray() if sparse.issparse(values) else values, dtype=np.float64),
        list(map(str, data.obs.index)),
        list(map(str, data.var.index)),
        sample_notes=_notes(data.obs),
        gene_notes=_notes(data.var),
    )


def _notes(frame: pd.DataFrame) -> Notes:
    return {str(name): texts(column) for name, column in frame.items()}
