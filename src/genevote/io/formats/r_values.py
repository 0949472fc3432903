"""The tree that `rdata` parses from an R file, as plain values. Nothing in it is evaluated.

Only what is asked for is converted, so functions and fitted models beside a matrix do no harm.
"""

import bz2
import gzip
import lzma
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from genevote.arrays import Floats
from genevote.cohort.names import as_typed, cleaned
from genevote.errors import InputError
from genevote.io.limits import MOST_VALUES, check_memory

OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
SEVERAL_OBJECTS, ONE_OBJECT = (b"RDX", b"RDA", b"RDB"), (b"X\n", b"A\n", b"A\r", b"B\n")
CHUNK, BYTES_PER_NUMBER = 2**24, 8
LATIN_1 = 1 << 2  # R's flag on a string
SAVE_THE_MATRIX = "In R, save the matrix by itself: saveRDS(as.matrix(assay(x)), 'values.rds')."


@dataclass(frozen=True, eq=False)
class RValue:
    """Asking for a part that is absent gives NULL, as it does in R."""

    node: Any = None

    @property
    def kind(self) -> str:
        return "NILVALUE" if self.node is None else self.node.info.type.name

    @cached_property
    def attributes(self) -> dict[str, "RValue"]:
        return dict(_pairs(self.node and self.node.attributes))

    def slot(self, *path: str) -> "RValue":
        found = self.attributes.get(path[0], RValue())
        return found.slot(*path[1:]) if path[1:] else found

    def has(self, *slots: str) -> bool:
        return self.attributes.keys() >= set(slots)

    def is_a(self, name: str) -> bool:
        return self.has("class") and name in self.slot("class").texts()

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("INT", "REAL") and not self.has("levels") and not self.is_a("Date")

    @cached_property
    def parts(self) -> list[tuple[str, "RValue"]]:
        """Of a list, a data frame or an environment, with their names or else their numbers."""
        if self.has("listData"):  # Bioconductor's own lists and data frames
            return self.slot("listData").parts
        if self.kind == "LIST":
            return list(_pairs(self.node))
        if self.kind == "ENV":
            buckets = _resolved(self.node.value.hash_table).value or []
            return [pair for chain in (self.node.value.frame, *buckets) for pair in _pairs(chain)]
        if self.kind != "VEC":
            return []
        names = self.slot("names").texts() or [""] * len(self.node.value)
        return [
            (name or str(number), RValue(_resolved(node)))
            for number, (name, node) in enumerate(zip(names, self.node.value, strict=True), 1)
        ]

    def part(self, name: str) -> "RValue":
        return dict(self.parts).get(name, RValue())

    def numbers(self) -> Floats:
        if self.kind not in ("INT", "REAL", "LGL"):
            return np.empty(0)
        # R's NA is a NaN that would set off NumPy's warnings.
        with np.errstate(invalid="ignore"):
            return np.ma.filled(self.node.value.astype(np.float64), np.nan) * 1.0

    def texts(self) -> list[str]:
        """A vector as R prints it, with nothing for NA. Whatever is no vector has no cells."""
        if self.kind == "STR":
            return [_text(_resolved(node)) for node in self.node.value]
        if self.is_a("Rle"):
            lengths = self.slot("lengths").numbers().astype(int)
            check_memory(int(lengths.sum()))
            return np.repeat(np.array(self.slot("values").texts(), dtype=object), lengths).tolist()
        if self.has("unlistData", "partitioning"):  # a list of short vectors, such as symbols
            cells = self.slot("unlistData").texts()
            ends = self.slot("partitioning", "end").numbers().astype(int).tolist()
            return [" /// ".join(cells[a:b]) for a, b in zip([0, *ends], ends, strict=False)]
        numbers = self.numbers()
        if self.has("levels") or self.kind == "LGL":
            levels = ["FALSE", "TRUE"] if self.kind == "LGL" else ["", *self.slot("levels").texts()]
            return ["" if np.isnan(code) else levels[int(code)] for code in numbers]
        if len(numbers) and self.is_a("Date"):
            return [str(day).removeprefix("NaT") for day in numbers.astype("datetime64[D]")]
        return [as_typed(number) for number in numbers]


def load(path: Path) -> dict[str, RValue]:
    """Each object under its name. That of an .rds file has none."""
    from genevote.io.formats.r_parser import parsed  # rdata is slow to import

    content = _unpacked(path)
    if not content.startswith(SEVERAL_OBJECTS + ONE_OBJECT):
        raise InputError("It is compressed, but no R file. If it is text, end its name in .txt.gz.")
    has_names = content.startswith(SEVERAL_OBJECTS)
    content = content[content.index(b"\n") + 1 :] if has_names else content
    try:
        with warnings.catch_warnings(action="ignore"):  # about the file's ending
            root = RValue(parsed(content))
    except (NotImplementedError, KeyError, RecursionError, ValueError) as error:
        if isinstance(error, ValueError) and "RObjectType" not in str(error):
            raise
        raise InputError(
            f"It holds a kind of R object that cannot be read without R. {SAVE_THE_MATRIX}"
        ) from error
    return dict(root.parts) if has_names else {"": root}


def _unpacked(path: Path) -> bytes:
    """Piece by piece, as a small file can unpack to more than there is memory for."""
    with path.open("rb") as file:
        opener = OPENERS.get(file.read(2), open)
    chunks, size = [], 0
    with opener(path, "rb") as file:
        while chunk := file.read(CHUNK):
            chunks.append(chunk)
            size += len(chunk)
            if size > MOST_VALUES * BYTES_PER_NUMBER:
                raise InputError(f"It is too large: over {MOST_VALUES:,} values. Take a subset.")
            check_memory(size // BYTES_PER_NUMBER)
    return b"".join(chunks)


def _resolved(node: Any) -> Any:
    return node.referenced_object or node


def _pairs(node: Any) -> Iterator[tuple[str, RValue]]:
    """R's linked lists, which hold attributes and variables."""
    while node is not None and node.info.type.name == "LIST":
        value, rest = node.value
        yield _text(_resolved(node.tag).value) if node.tag else "", RValue(_resolved(value))
        node = rest


def _text(node: Any) -> str:
    encoding = "latin-1" if node.info.gp & LATIN_1 else "utf-8"
    return cleaned((node.value or b"").decode(encoding, errors="backslashreplace"))
