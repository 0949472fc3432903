"""Finds a file's reader, and gives whatever goes wrong one message that names the file."""

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from genevote.cohort.cohort import Notes
from genevote.cohort.names import cleaned, distinct, overlap
from genevote.errors import InputError
from genevote.io import qpcr, sample_files, unread
from genevote.io.formats import (
    arff,
    delimited,
    excel,
    gct,
    geo,
    h5ad,
    matlab,
    orange,
    parquet,
    r,
    soft,
    text,
)
from genevote.io.limits import check_size
from genevote.io.matrix import Matrix, Request, refuse_infinite

READERS = {
    ".arff": arff.read,
    ".gct": gct.read,
    ".h5ad": h5ad.read,
    ".mat": matlab.read,
    ".parquet": parquet.read,
    ".pq": parquet.read,
    **dict.fromkeys(excel.SUFFIXES, excel.read),
    **dict.fromkeys(r.SUFFIXES, r.read),
}
COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
# How the binary formats start. A file that starts otherwise is not damaged, but something else.
BINARY = {
    ".h5ad": rb"\x89HDF",
    ".mat": rb"MATLAB|(?s:.{0,3})\0",
    ".parquet": rb"PAR1",
    ".pq": rb"PAR1",
    **dict.fromkeys(excel.SUFFIXES, rb"PK|\xd0\xcf"),
    **dict.fromkeys(r.SUFFIXES, rb"\x1f\x8b|BZh|\xfd7z|RD[XAB]|[XAB]\r?\n"),
}


def suffix(path: Path) -> str:
    """The ending that tells the format, before any that tells the compression."""
    is_compressed = path.suffix.lower() in text.OPENERS
    return (Path(path.stem) if is_compressed else path).suffix.lower()


def existing(name: str | os.PathLike[str]) -> Path:
    path = Path(name).expanduser()
    if os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on a name that is too long)
        return path
    if os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{path} is a folder. Name a file in it.")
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
        raise InputError(f"{path.name} {_not_utf8(path)}") from error
    except PermissionError as error:
        raise InputError(f"{path.name} cannot be opened. Get permission to read it.") from error
    except MemoryError:
        raise
    except Exception as error:  # each library has its own kinds for a damaged file
        reason = " ".join(str(error).split())[:200]
        is_packed = suffix(path) in BINARY or path.suffix.lower() in text.OPENERS
        cause = "; it may be damaged or cut off" if is_packed else ""
        raise InputError(f"{path.name} cannot be read{cause}: {reason}") from error


def _not_utf8(path: Path) -> str:
    start = _first_bytes(path)
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or re.match(
        rb"([^\0]\0){8}|(\0[^\0]){8}", start
    ):
        return "is text in UTF-16. Save it as UTF-8, or add encoding=utf-16."
    if b"\0" in start:
        return "is binary, and of no kind that genevote reads. Save its table as CSV."
    return (
        "is text in another encoding than UTF-8. Save it as UTF-8, or name its encoding, as in "
        "encoding=cp1252."
    )


def _first_bytes(path: Path) -> bytes:
    with text.opened(path, "rb") as file:
        return file.read(unread.FIRST_BYTES)


def check_start(path: Path) -> None:
    """Refuse a file whose first bytes show that its name promises too much."""
    if path.stat().st_size == 0:
        raise InputError("It is empty.")
    with path.open("rb") as file:
        start = file.read(unread.FIRST_BYTES)
    if path.suffix.lower() in text.OPENERS:
        if not start.startswith(COMPRESSED):
            raise InputError(f"It is not compressed. Take {path.suffix} off its name.")
        if suffix(path) in BINARY and suffix(path) not in r.SUFFIXES:
            raise InputError("It is compressed. Unpack it first.")
        start = _first_bytes(path)
    signature = BINARY.get(suffix(path))
    if signature is None or not re.match(signature, start):
        unread.refuse_by_first_bytes(start)
        if signature is not None:
            raise InputError(
                f"It cannot be read as {suffix(path)}, as it is no such file. If it is a table of "
                "text, end its name in .txt."
            )


def read_matrix(path: Path, request: Request) -> Matrix:
    with reading(path):
        check_start(path)
        matrix = checked_matrix(READERS.get(suffix(path), _read_text)(path, request), request)
    pa.default_memory_pool().release_unused()  # else Arrow holds on to the cells' memory
    return matrix


def _read_text(path: Path, request: Request) -> Matrix:
    """Text formats have no ending of their own, so their first lines tell them apart."""
    options = request.options
    if geo.is_series_matrix(path, options.encoding):
        return geo.read(path, request)
    if soft.is_soft(path, options.encoding):
        return soft.read(path, request)
    file = sample_files.recognised(path, options.encoding)
    if file and not file.is_plain_table:
        return sample_files.as_matrix([path], [file.read(options)])
    first = text.first_rows(path, options.encoding, unread.FIRST_ROWS)
    unread.refuse_by_first_rows(first)
    return (orange.read if orange.is_orange(first) else delimited.read)(path, request)


def checked_matrix(matrix: Matrix, request: Request) -> Matrix:
    if 0 in matrix.values.shape:
        raise InputError("It holds no expression values. Check layout= and decimal=.")
    if request.options.layer and matrix.layer is None:
        raise InputError(
            "layer= would have no effect, as it holds one set of values. Leave it out."
        )
    check_size(*matrix.values.shape)
    refuse_infinite(matrix)
    return qpcr.as_expression(matrix, request.options.ct)


def read_cls(path: Path, encoding: str | None, order: str | None) -> Notes:
    with reading(path):
        return {"class": gct.read_cls(path, encoding, order)}


def read_notes(path: Path, encoding: str | None, wanted: Collection[str] = ()) -> Notes:
    """A table of text, such as a sample sheet. `wanted` names help to find its header."""
    with reading(path):
        check_start(path)
        if suffix(path) not in READERS and geo.is_series_matrix(path, encoding):
            return geo.read_notes(path, encoding)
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
    if suffix(path) in r.SUFFIXES:
        notes = r.read_notes(path)
        return iter([list(notes), *map(list, zip(*notes.values(), strict=True))])
    if soft.is_soft(path, encoding):
        return soft.table_rows(path, encoding)
    return text.delimited_rows(path, encoding)
