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
from genevote.io.layers import chosen_layer, layer_finding
from genevote.io.limits import check_memory, check_size
from genevote.io.matrix import Matrix, Request


@runtime_checkable
class AnnData(Protocol):
    """What is read of an `anndata.AnnData`, whose package is an extra."""

    @property
    def X(self) -> Any: ...
    @property
    def layers(self) -> Any: ...
    @property
    def obs(self) -> Any: ...
    @property
    def var(self) -> Any: ...
    @property
    def shape(self) -> tuple[int, int]: ...


def read(path: Path, request: Request) -> Matrix:
    try:
        import anndata
        import h5py
    except ImportError as error:
        raise InputError(
            'Reading h5ad needs an extra: pip install ".[h5ad]" in the clone.'
        ) from error
    with h5py.File(path) as file:
        if "obs" not in file:
            raise InputError("It is an HDF5 file, but no AnnData. Save it with write_h5ad.")
        has_x = "X" in file
        for stored in file.get("layers", {}).values():  # they are read whole, unlike X
            _check_shape(
                stored.shape if isinstance(stored, h5py.Dataset) else stored.attrs["shape"]
            )
    with warnings.catch_warnings(action="ignore"):  # about old encodings and repeated names
        data = anndata.read_h5ad(path, backed="r" if has_x else None)
    try:
        return from_anndata(data, request.options.layer)
    finally:
        data.file.close()


def from_anndata(data: AnnData, layer: str | None) -> Matrix:
    raw = getattr(data, "raw", None)
    layers = {"X": data.X, **data.layers, "raw": None if raw is None else raw.X}
    names = [name for name, values in layers.items() if name and values is not None]
    if not names:
        raise InputError("Its X is empty, and it has no layer. Put the expression values there.")
    chosen = chosen_layer(names, layer, "X" if "X" in names else None)
    genes = raw.var if raw is not None and chosen == "raw" else data.var
    _check_shape(layers[chosen].shape)
    values = layers[chosen][:]
    return Matrix(
        np.array(values.toarray() if sparse.issparse(values) else values, dtype=np.float64),
        list(map(str, data.obs.index)),
        list(map(str, genes.index)),
        sample_notes=_notes(data.obs),
        gene_notes=_notes(genes),
        layer=chosen,
        findings=() if names == ["X"] else (layer_finding(chosen, names),),
    )


def _check_shape(shape: tuple[int, int]) -> None:
    n_samples, n_genes = map(int, shape)
    check_size(n_samples, n_genes)
    check_memory(n_samples * n_genes)


def _notes(frame: pd.DataFrame) -> Notes:
    return {str(name): texts(column) for name, column in frame.items()}
