"""R's matrices and data frames, in the forms that base R, Matrix and Bioconductor give them."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from genevote.arrays import Floats
from genevote.cohort.cohort import Notes
from genevote.cohort.names import distinct
from genevote.errors import InputError
from genevote.io.bundle import Names
from genevote.io.formats.r_values import SAVE_THE_MATRIX, RValue
from genevote.io.limits import check_memory, check_table_size


def is_frame(value: RValue) -> bool:
    return value.is_a("data.frame") or value.has("listData", "nrows")


def is_matrix(value: RValue) -> bool:
    is_plain = value.is_numeric and len(value.slot("dim").numbers()) == 2
    return is_plain or value.has("Dim", "x") or value.has("seed")


def shape_of(value: RValue) -> tuple[int, int]:
    if value.has("seed"):
        return shape_of(value.slot("seed"))
    if is_frame(value):
        lengths = [len(part.numbers()) for _, part in value.parts if part.is_numeric]
        return max(lengths, default=0), len(lengths)
    sizes = value.slot("Dim" if value.has("Dim") else "dim").numbers()
    return (int(sizes[0]), int(sizes[1])) if len(sizes) == 2 else (0, 0)


def check_shape(value: RValue) -> None:
    n_rows, n_columns = shape_of(value)
    check_table_size(n_rows, n_columns)
    check_memory(n_rows * n_columns)


def names_of(value: RValue) -> Names:
    if is_frame(value):
        return row_names(value), [name for name, _ in value.parts]
    sides = value.slot("Dimnames" if value.has("Dimnames") else "dimnames").parts
    if not sides:
        return names_of(value.slot("seed")) if value.has("seed") else (None, None)
    rows, columns = (side.texts() if side.kind == "STR" else None for _, side in sides)
    return rows or None, columns or None


def row_names(frame: RValue) -> list[str] | None:
    """R's own count from 1, which it stores as NA and the length. Other numbers may be ids."""
    names = frame.slot("rownames" if frame.has("rownames") else "row.names")
    numbers = names.numbers()
    is_own = np.isnan(numbers).any() or np.array_equal(numbers, np.arange(1, len(numbers) + 1))
    return None if names.kind != "STR" and is_own else names.texts()


def values_of(value: RValue, folder: Path) -> Floats:
    """`folder` is where the file is, and with it the values of an assay that is kept on disk."""
    check_shape(value)
    shape = shape_of(value)
    if is_frame(value):
        if words := [name for name, part in value.parts if not part.is_numeric]:
            raise InputError(f"Its assay's column '{words[0]}' does not hold numbers. Remove it.")
        return np.column_stack([part.numbers() for _, part in value.parts])
    if value.is_a("DelayedMatrix") or value.is_a("HDF5Matrix") or value.is_a("DelayedSetDimnames"):
        return values_of(value.slot("seed"), folder)
    if value.is_a("HDF5ArraySeed"):
        return _from_hdf5(value, folder)
    if value.is_numeric or value.is_a("dgeMatrix"):
        cells = value if value.is_numeric else value.slot("x")
        return cells.numbers().reshape(shape, order="F")
    return _from_sparse(value, shape)


def _from_sparse(value: RValue, shape: tuple[int, int]) -> Floats:
    x = value.slot("x").numbers()
    i, j, p = (value.slot(name).numbers().astype(np.int64) for name in "ijp")
    if value.is_a("dgTMatrix"):
        return sparse.coo_array((x, (i, j)), shape).toarray()
    if value.is_a("dgCMatrix") or value.is_a("dgRMatrix"):
        by_columns = value.is_a("dgCMatrix")
        packed = (
            sparse.csc_array((x, i, p), shape) if by_columns else sparse.csr_array((x, j, p), shape)
        )
        packed.check_format()  # SciPy would follow a wrong index out of the array
        return packed.toarray()
    kind = "".join(value.slot("class").texts()[:1]) or "matrix of another type"
    raise InputError(f"Its values are a {kind}, which only R can work out. {SAVE_THE_MATRIX}")


def _from_hdf5(seed: RValue, folder: Path) -> Floats:
    """Only a file beside the .rds is opened, wherever the object says that it once was."""
    path = folder / seed.slot("filepath").texts()[0].replace("\\", "/").rpartition("/")[2]
    if not path.is_file():
        raise InputError(f"Its values are kept in {path.name}. Put that file in the same folder.")
    try:
        import h5py
    except ImportError as error:
        raise InputError(
            f'Its values are in {path.name}, which needs an extra: pip install ".[h5ad]".'
        ) from error
    with h5py.File(path) as file:
        stored = file[seed.slot("name").texts()[0]]
        if stored.shape[::-1] != shape_of(seed):
            raise InputError(f"{path.name} holds another matrix than the one that was saved.")
        values = stored[:].T
    is_missing = values == np.iinfo(np.int32).min if values.dtype == np.int32 else np.isnan(values)
    return np.where(is_missing, np.nan, values)


def as_notes(frame: RValue) -> Notes:
    """The columns that are plain vectors. The row names are the column without a name."""
    columns = [(name, part.texts()) for name, part in frame.parts if not is_matrix(part)]
    if names := row_names(frame):
        columns.insert(0, ("", names))
    length = next((len(cells) for _, cells in columns if cells), 0)
    columns = [(name, cells) for name, cells in columns if len(cells) == length > 0]
    return dict(zip(distinct(n for n, _ in columns), (c for _, c in columns), strict=True))


def as_data_frame(frame: RValue) -> pd.DataFrame:
    """A column that is itself a matrix, as `I(x)` makes it, becomes its columns."""
    check_shape(frame)
    names, columns = [], []
    for name, part in frame.parts:
        if part.is_numeric and is_matrix(part):
            block = values_of(part, Path())
            names += names_of(part)[1] or [f"{name}.{n + 1}" for n in range(block.shape[1])]
            columns += list(block.T)
        elif len(cells := part.numbers() if part.is_numeric else part.texts()):
            names.append(name)
            columns.append(cells)
    return pd.DataFrame(dict(enumerate(columns)), row_names(frame)).set_axis(names, axis=1)
