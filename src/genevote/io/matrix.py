"""What a file holds, once its layout is known."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from genevote.arrays import Floats
from genevote.cohort.cohort import Finding, Notes
from genevote.errors import InputError
from genevote.io.options import FileOptions


@dataclass(frozen=True, eq=False)
class Matrix:
    values: Floats  # samples × genes
    samples: list[str] | None  # None if the file has no ids
    genes: list[str]
    sample_notes: Notes = field(default_factory=dict)
    gene_notes: Notes = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    label: str | None = None  # the note that the format itself marks as the class
    declares_genes: bool = True  # in a plain table, any column may be clinical
    layer: str | None = None  # what was chosen, if the format leaves a choice
    is_counts: bool = False  # by the format's own word
    has_undetected: bool = False  # some cells said Undetermined


@dataclass(frozen=True)
class Request:
    """The user's keys, and what is known from elsewhere that helps to read a file."""

    options: FileOptions
    note_names: Collection[str] = ()  # the label, group and the like: never genes
    sheet: Notes = field(default_factory=dict)
    known_genes: Collection[str] = ()  # a model's

    def with_layout(self, layout: str) -> "Request":
        return replace(self, options=self.options.model_copy(update={"layout": layout}))


def refuse_infinite(matrix: Matrix) -> None:
    infinite = np.isinf(matrix.values)
    if infinite.any():
        row, column = np.unravel_index(infinite.argmax(), infinite.shape)
        sample = matrix.samples[row] if matrix.samples else f"number {row + 1}"
        raise InputError(
            f"Gene '{matrix.genes[column]}' is infinite in sample '{sample}' ({infinite.sum():,} "
            "such values in all), as the log of 0 would be. Correct them, or empty the cells."
        )
