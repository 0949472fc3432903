"""A table's cells, before anyone knows which are samples and which are genes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from genevote.arrays import Floats, Ints, Mask
from genevote.cohort.names import cleaned
from genevote.errors import InputError
from genevote.io.numbers import decimal_mark, parse_numbers

CELLS_PER_CHUNK = 500_000
JOINT = "\0"


@dataclass(frozen=True, eq=False)
class Grid:
    """Each cell as a number and as typed, because 007 may turn out to be an id."""

    header: list[str]
    numbers: Floats  # NaN where a cell is missing or text
    is_text: Mask
    typed: Callable[[Ints, Ints], list[str]]  # the cells at these rows and columns, pair by pair

    def column(self, column: int | np.integer) -> list[str]:
        rows = np.arange(len(self.numbers))
        return [cleaned(cell) for cell in self.typed(rows, np.full_like(rows, column))]

    def row(self, row: int | np.integer, columns: Ints) -> list[str]:
        return [cleaned(cell) for cell in self.typed(np.full_like(columns, row), columns)]

    def expression(self, rows: Ints, columns: Ints, row_names: list[str]) -> Floats:
        """A block that must hold finite numbers or gaps."""
        block = np.ix_(rows, columns)
        values, is_text = self.numbers[block], self.is_text[block]
        if is_text.any():
            row, column = np.unravel_index(is_text.argmax(), is_text.shape)
            (cell,) = self.row(int(rows[row]), columns[[column]])
            raise InputError(
                f"The cell in row '{row_names[row]}', column '{self.header[columns[column]]}' is "
                f"'{cell[:40]}', not a number ({is_text.sum():,} such in all). Correct "
                "it, empty it "
                "if the value is missing, or name its column or row in ignore=[...]."
            )
        return values


def grid_from_rows(header: list[str], rows: Iterable[list[str]], decimal: str | None) -> Grid:
    """Rows as wide as the header. Arrow holds them in a fifth of the memory of Python strings."""
    width, remaining, chunks = len(header), iter(rows), []
    while chunk := list(map(JOINT.join, islice(remaining, 1 + CELLS_PER_CHUNK // width))):
        # Arrow takes in a row and splits it three times as fast as it takes in its cells.
        split = pc.split_pattern(pa.array(chunk, pa.large_string()), JOINT).flatten()
        if len(split) != len(chunk) * width:
            raise InputError("A cell holds a NUL character, which no text has. Export it again.")
        chunks.append(pc.utf8_trim_whitespace(split))
    if not chunks:
        raise InputError("It has a header but no rows of data.")
    cells = pa.concat_arrays(chunks)
    chunks.clear()
    decimal = decimal or decimal_mark(cells)
    numbers, is_text = np.empty(len(cells)), np.empty(len(cells), dtype=bool)
    for start in range(0, len(cells), CELLS_PER_CHUNK):
        part = slice(start, start + CELLS_PER_CHUNK)
        numbers[part], is_text[part] = parse_numbers(cells[part], decimal)
    return Grid(
        [cleaned(name) for name in header],
        numbers.reshape(-1, width),
        is_text.reshape(-1, width),
        lambda rows, columns: cells.take(rows * width + columns).to_pylist(),
    )
