"""What a file holds, once its layout is known."""

from collections.abc import Collection
from dataclasses import dataclass, field

from genevote.arrays import Floats
from genevote.data.cohort import Finding
from genevote.data.options import FileOptions

Notes = dict[str, list[str]]  # named columns of text


@dataclass(frozen=True, eq=False)
class Matrix:
    values: Floats  # samples × genes
    samples: list[str] | None  # None if the file has no ids
    genes: list[str]
    sample_notes: Notes = field(default_factory=dict)
    gene_notes: Notes = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    label: str | None = None  # the note that the format itself marks as the class


@dataclass(frozen=True)
class Request:
    """The user's keys, and what is known from elsewhere that helps to read a file."""

    options: FileOptions
    note_names: Collection[str] = ()  # the label, group and the like: never genes
    sheet: Notes = field(default_factory=dict)
    known_genes: Collection[str] = ()  # a model's
