"""The sheet of steps: one block of rows a step, with constants beside a column for each sample."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from genevote.reporting.workbook.cells import Formula, put_row

N_SAMPLES = 12
# A sample has the same column here as where it is pasted.
SAMPLE_COLUMNS = [get_column_letter(2 + number) for number in range(N_SAMPLES)]
FIRST_CONSTANT = 3 + N_SAMPLES


@dataclass(frozen=True)
class Block:
    """The rows that hold one step's output."""

    names: list[str]
    rows: list[int]

    def cell(self, sample: str, place: int = 0) -> str:
        return f"{sample}{self.rows[place]}"

    def span(self, sample: str) -> str:
        """For a block as it was written, whose rows follow one another."""
        return f"{sample}{self.rows[0]}:{sample}{self.rows[-1]}"

    def constants(self, number: int) -> str:
        return self.span(f"${get_column_letter(FIRST_CONSTANT + number)}")


@dataclass(frozen=True)
class Cell:
    """Where a formula goes."""

    sample: str  # its column
    place: int  # in its block
    row: int
    constant_names: list[str]

    def __getitem__(self, name: str) -> str:
        """The address of one of its row's constants."""
        column = get_column_letter(FIRST_CONSTANT + self.constant_names.index(name))
        return f"${column}{self.row}"

    def of(self, block: Block) -> str:
        return block.cell(self.sample, self.place)


class StepSheet:
    def __init__(self, sheet: Worksheet) -> None:
        self.sheet, self.next_row = sheet, 1
        sheet.column_dimensions["A"].width = 70

    def add(
        self,
        title: str,
        names: Sequence[str],
        formula: Callable[[Cell], str],
        constants: Mapping[str, Any] | None = None,
    ) -> Block:
        """A constant has one value for each name. A sample's cells stay empty until it is there."""
        constants, top = constants or {}, self.next_row
        header = [title, *(f"sample {n + 1}" for n in range(N_SAMPLES)), "", *constants]
        put_row(self.sheet, top, header, is_header=True)
        rows = list(range(top + 1, top + 1 + len(names)))
        for place, (name, row) in enumerate(zip(names, rows, strict=True)):
            cells = [Cell(sample, place, row, list(constants)) for sample in SAMPLE_COLUMNS]
            formulas = [formula(cell) for cell in cells]
            if top > 1:  # the first block counts each sample's values
                formulas = [
                    f'IF({c.sample}$2=0,"",{f})' for c, f in zip(cells, formulas, strict=True)
                ]
            own = [values[place] for values in constants.values()]
            put_row(self.sheet, row, [name, *map(Formula, formulas), None, *own])
        self.next_row = rows[-1] + 2
        return Block(list(names), rows)
