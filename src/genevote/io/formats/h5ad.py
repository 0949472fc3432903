"""AnnData."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from genevote.cohort.cohort import Notes
from genevote.errors import InputError
from genevote.io.formats.parquet import texts
from genevote.io.limits import check_memory, check_size
from genevote.io.matrix import Matrix, Request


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
        check_size(*data.shape)
        check_memory(data.n_obs * data.n_vars)
        values = data.X[:]
    finally:
        data.file.close()
    return Matrix(
        np.asarray(values.toarray() if sparse.issparse(values) else values, dtype=np.float64),
        list(map(str, data.obs_names)),
        list(map(str, data.var_names)),
        sample_notes=_notes(data.obs),
        gene_notes=_notes(data.var),
    )


def _notes(frame: pd.DataFrame) -> Notes:
    return {str(name): texts(column) for name, column in frame.items()}
