"""Samples, genes and what is known about them."""

import hashlib
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints, Mask
from genevote.data.vocabulary import CONTROL
from genevote.models.transform import transformed


@dataclass(frozen=True)
class Finding:
    """Something that was decided about the data, or with `warning`, that looks wrong in it."""

    text: str
    warning: bool = False

    def __str__(self) -> str:
        return f"{'Warning' if self.warning else 'Note'}: {self.text}"


@dataclass(frozen=True, eq=False)
class Cohort:
    """An expression matrix. Every Series is in the order of its rows."""

    X: pd.DataFrame  # samples × genes
    y: pd.Series | None = None
    groups: pd.Series | None = None  # samples with one value are never split between folds
    name: str = "cohort"
    positive: str | None = None
    annotation: pd.DataFrame | None = None  # one row a gene
    notes: pd.DataFrame | None = None  # all that the file and the sheet say of each sample
    folds: pd.Series | None = None  # given outer folds, or sites to leave out in turn
    repeated_genes: tuple[str, ...] = ()  # ids that the file held more than once
    transform: str = "none"
    findings: tuple[Finding, ...] = ()

    def noting(self, *findings: Finding) -> "Cohort":
        noted = copy(self)  # with its computed matrices, which a sweep's studies share
        object.__setattr__(noted, "findings", (*self.findings, *findings))
        return noted

    def of_samples(self, kept: Mask) -> "Cohort":
        if kept.all():
            return self
        columns = {name: getattr(self, name) for name in ("X", "y", "groups", "notes", "folds")}
        return replace(self, **{name: c[kept] for name, c in columns.items() if c is not None})

    @cached_property
    def raw(self) -> Floats:
        return np.ascontiguousarray(self.X.to_numpy(dtype=np.float64))

    @cached_property
    def values(self) -> Floats:
        """What the arms learn from."""
        return transformed(self.raw, self.transform)

    @cached_property
    def labels(self) -> list[str]:
        return [] if self.y is None else [str(label) for label in self.y]

    @cached_property
    def classes(self) -> list[str]:
        return sorted(set(self.labels))

    @cached_property
    def codes(self) -> Ints:
        return pd.Index(self.classes).get_indexer(self.labels)

    @cached_property
    def units(self) -> Ints:
        """A number for each independent unit: a group, or a sample that is in none."""
        return np.arange(len(self.X)) if self.groups is None else pd.factorize(self.groups)[0]

    @property
    def positive_class(self) -> str | None:
        """With two classes: the named one, else the rarer, else the one that is no control."""
        if len(self.classes) != 2:
            return None
        if self.positive in self.classes:
            return self.positive
        counts = np.bincount(self.codes)
        if counts[0] == counts[1] and CONTROL.search(self.classes[1]):
            return self.classes[0]
        return self.classes[int(counts[1] <= counts[0])]

    @cached_property
    def digest(self) -> str:
        """A hash of the values, names, labels and groups."""
        content = hashlib.sha256(self.raw.data)
        names = (list(map(str, self.X.index)), list(map(str, self.X.columns)))
        content.update(repr((names, self.labels, self.units.tolist())).encode())
        return content.hexdigest()[:32]
