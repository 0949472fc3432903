"""Finds a file's reader, and gives whatever goes wrong one message that names the file."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import dropwhile, islice
from pathlib import Path

import pyarrow as pa

from genevote.cohort.cohort import Notes
from genevote.cohort.names import cleaned, distinct, overlap
from genevote.errors import InputError
from genevote.io.formats import arff, delimited, excel, gct, geo, h5ad, parquet, text
from genevote.io.limits import check_size
from genevote.io.matrix import Matrix, Request, refuse_infinite

READERS = {
    ".arff": arff.read,
    ".gct": gct.read,
    ".h5ad": h5ad.read,
    ".parquet": parquet.read,
    ".pq": parquet.read,
    **dict.fromkeys(excel.SUFFIXES, excel.read),
}


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def existing(name: str | os.PathLike[str]) -> Path:
    path = Path(name).expanduser()
    if os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on a name that is too long)
        return path
    start = f" Relative paths start from {Path.cwd()}"
    start += ", the project's folder under `mlflow run`." if "MLFLOW_RUN_ID" in os.environ else "."
    raise InputError(f"There is no file {path}.{'' if path.is_absolute() else start}")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    except UnicodeError as error:
        raise InputError(
            f"{path.name} is binary, or text in another encoding than UTF-8. Save it as UTF-8, or "
            "name its encoding, as in encoding=cp1252 or encoding=utf-16."
        ) from error
    except Exception as error:  # each library has its own kinds for a damaged file
        reason = " ".join(str(error).split())[:200]
        raise InputError(
            f"{path.name} cannot be read; it may be damaged or cut off: {reason}"
        ) from error


def read_matrix(path: Path, request: Request) -> Matrix:
    with reading(path):
        if path.stat().st_size == 0:
            raise InputError("It is empty.")
        read = READERS.get(suffix(path))
        if read is None:
            read = (
                geo.read if geo.is_series_matrix(path, request.options.encoding) else delimited.read
            )
        matrix = checked_matrix(read(path, request))
    pa.default_memory_pool().release_unused()  # else Arrow holds on to the cells' memory
    return matrix


def checked_matrix(matrix: Matrix) -> Matrix:
    if 0 in matrix.values.shape:
        raise InputError("It holds no expression values. Check layout= and decimal=.")
    check_size(*matrix.values.shape)
    refuse_infinite(matrix)
    return matrix


def read_cls(path: Path, encoding: str | None, order: str | None) -> Notes:
    with reading(path):
        return {"class": gct.read_cls(path, encoding, order)}


def read_notes(path: Path, encoding: str | None, wanted: Collection[str] = ()) -> Notes:
    """A table of text, such as a sample sheet. `wanted` names help to find its header."""
    with reading(path):
        header, body = text.header_and_body(rows(path, encoding, wanted), wanted, pad=True)
        columns = list(zip(*body, strict=True))
        if not columns:
            raise InputError("It has a header but no rows.")
        names = distinct(map(cleaned, header))
        return {name: list(map(cleaned, cells)) for name, cells in zip(names, columns, strict=True)}


def rows(path: Path, encoding: str | None, wanted: Collection[str]) -> Iterator[text.Row]:
    if suffix(path) in excel.SUFFIXES:
        sheets = [list(excel.rows(sheet)) for sheet in excel.worksheets(path)]
        return iter(
            max(
                sheets, key=lambda found: (sum(overlap(r, wanted) for r in found[:10]), bool(found))
            )
        )
    if READERS.get(suffix(path)) is parquet.read:
        frame = parquet.read_frame(path)
        cells = zip(*(parquet.texts(column) for _, column in frame.items()), strict=True)
        return iter([list(map(str, frame.columns)), *map(list, cells)])
    if next(text.lines(path, encoding), "").startswith("^"):  # a platform in GEO's SOFT format
        table = dropwhile(lambda line: "_table_begin" not in line, text.lines(path, encoding))
        return (line.rstrip("\n").split("\t") for line in islice(table, 1, None) if line[0] != "!")
    return text.delimited_rows(path, encoding)
