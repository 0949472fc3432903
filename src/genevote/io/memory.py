"""Data that a caller holds in memory: a DataFrame, an AnnData or a `Cohort`."""

import os
from typing import TypeAlias

import pandas as pd

from genevote.cohort.cohort import Cohort
from genevote.errors import InputError
from genevote.io import files
from genevote.io.catalogue import CATALOGUE
from genevote.io.formats import h5ad, parquet
from genevote.io.formats.h5ad import AnnData
from genevote.io.limits import check_table_size
from genevote.io.matrix import Matrix, Request
from genevote.io.options import FILE_ONLY, VALUE_KEYS, FileOptions

Source: TypeAlias = str | pd.DataFrame | AnnData | Cohort
Data: TypeAlias = Source | os.PathLike[str]

# Ends `dataset` in a config. No name in the catalogue has it, so none lends such data its values.
IN_MEMORY = " (in memory)"
NAMELESS = "data"  # what runs and reports call a DataFrame or an AnnData


def as_source(data: Data) -> Source:
    if isinstance(data, os.PathLike):
        path = os.fspath(data)
        return f".{os.sep}{path}" if path in CATALOGUE else path
    if not isinstance(data, str | pd.DataFrame | Cohort | AnnData):
        raise InputError(
            "data must be a catalogue name, a path, a DataFrame, an AnnData or a Cohort, not "
            f"{type(data).__name__}. For an array and its labels, use Cohort(X, y)."
        )
    return data


def dataset_key(source: Source) -> str:
    """What stands for the data in a config, and among a run's params."""
    if isinstance(source, str):
        return source
    return (source.name if isinstance(source, Cohort) else NAMELESS) + IN_MEMORY


def refuse_file_keys(source: Source, options: FileOptions) -> None:
    """The keys that say how to read a file would have no effect."""
    if isinstance(source, str):
        return
    idle = ["worksheet"] if isinstance(source, pd.DataFrame) else list(FILE_ONLY)
    if isinstance(source, Cohort):
        idle += VALUE_KEYS
    given = options.model_dump(exclude_none=True)
    if not given.keys() & {"sheet", "annotation"}:
        idle.append("encoding")
    if "sheet" not in given and not isinstance(source, pd.DataFrame):
        idle.append("id")
    for key in idle:
        if key in given:
            raise InputError(
                f"{key}= says how to read a file, and does not apply to this "
                f"{type(source).__name__}. Leave it out."
            )


def read_matrix(data: pd.DataFrame | AnnData, request: Request) -> Matrix:
    try:
        if 0 in data.shape:
            raise InputError("It is empty.")
        if not isinstance(data, pd.DataFrame):
            return files.checked_matrix(h5ad.from_anndata(data, request.options.layer), request)
        check_table_size(*data.shape)
        return files.checked_matrix(parquet.from_frame(data, request), request)
    except InputError as error:
        raise InputError(f"The {type(data).__name__}: {error}") from error
