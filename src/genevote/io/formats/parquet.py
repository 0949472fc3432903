"""Parquet, and the DataFrames that it stores."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from genevote.arrays import Ints
from genevote.cohort.names import as_typed, cleaned
from genevote.io.grid import Grid, grid_from_rows
from genevote.io.limits import check_memory, check_table_size
from genevote.io.matrix import Matrix, Request
from genevote.io.table import read_grid


def read(path: Path, request: Request) -> Matrix:
    return from_frame(_stored_frame(path), request)


def from_frame(indexed: pd.DataFrame, request: Request) -> Matrix:
    frame = _with_index_columns(indexed)
    numeric = np.array([dtype.kind in "iuf" for dtype in frame.dtypes])
    numbers, is_text = np.empty(frame.shape), np.zeros(frame.shape, dtype=bool)
    numbers[:, numeric] = frame.loc[:, numeric].to_numpy(dtype=float, na_value=np.nan)
    for column in np.flatnonzero(~numeric):
        cells = ([cell] for cell in texts(frame.iloc[:, column]))
        parsed = grid_from_rows([""], cells, request.options.decimal or "point")
        numbers[:, column], is_text[:, column] = parsed.numbers[:, 0], parsed.is_text[:, 0]
    n_ids = frame.shape[1] - indexed.shape[1]
    numbers[:, :n_ids], is_text[:, :n_ids] = np.nan, True  # an index is never expression

    def typed(rows: Ints, columns: Ints) -> list[str]:
        if len(set(columns)) == 1:
            return texts(frame.iloc[rows, columns[0]])
        return texts(
            pd.Series([frame.iat[cell] for cell in zip(rows, columns, strict=True)], dtype=object)
        )

    header = [cleaned(str(name)) for name in frame.columns]
    return read_grid(Grid(header, numbers, is_text, typed), request)


def read_frame(path: Path) -> pd.DataFrame:
    """The table, with a stored index as its first column."""
    return _with_index_columns(_stored_frame(path))


def _stored_frame(path: Path) -> pd.DataFrame:
    with pq.ParquetFile(path) as file:
        check_table_size(file.metadata.num_rows, file.metadata.num_columns)
        check_memory(file.metadata.num_rows * file.metadata.num_columns)
        return file.read(use_pandas_metadata=True).to_pandas()


def _with_index_columns(frame: pd.DataFrame) -> pd.DataFrame:
    if isinstance(frame.index, pd.RangeIndex) and frame.index.name is None:
        return frame
    ids = frame.index.to_frame(index=False)
    ids.columns = [name or "" for name in frame.index.names]
    # `set_index(drop=False)` leaves the ids among the columns too.
    ids = ids.loc[:, [name == "" or name not in frame.columns for name in ids.columns]]
    return pd.concat([ids, frame.reset_index(drop=True)], axis=1)


def texts(column: pd.Series) -> list[str]:
    return ["" if pd.isna(cell) else as_typed(cell) for cell in column]
