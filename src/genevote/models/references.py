"""Reference genes: a few steady ones that stand for a sample's depth, in place of all genes."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints, Mask
from genevote.cohort.transform import (
    MOST_REFERENCES,
    MOST_REFERENCES_LACKING,
    PER_MILLION,
    PSEUDOCOUNT,
    logged,
    per_total,
    transformed,
)
from genevote.models.alignment import levels
from genevote.models.steps import Step, Take, normalising_steps

MOST_TRIED = 2000  # the brightest genes; a faint one is never steady


@dataclass(frozen=True, eq=False)
class Normalise(Step):
    """log2(pseudocount + counts per `total`), of the total that the reference genes imply.

    That is the geometric mean of count / usual, over the references that have a count above 0.
    """

    kind = "reference_genes"
    columns: Ints
    usual: Floats  # each one's geometric mean in training, in counts per `total`
    total: float = PER_MILLION
    pseudocount: float = PSEUDOCOUNT
    most_lacking: float = MOST_REFERENCES_LACKING

    @classmethod
    def of(cls, counts: Floats, named: Ints) -> Self:
        """With the named columns, or else the steadiest."""
        columns = named if len(named) else steadiest_genes(counts)
        shares = per_total(counts[:, columns], np.nansum(counts, axis=1), PER_MILLION)
        return cls(columns, np.exp(levels(_logs(shares).T)[:, 0]))

    def among(self, inputs: Ints) -> Self:
        """For a matrix of these columns alone."""
        return replace(self, columns=pd.Index(inputs).get_indexer(self.columns))

    def totals(self, X: Floats) -> Floats:
        return self.total * np.exp(levels(_logs(X[:, self.columns] / self.usual))[:, 0])

    def n_lacking(self, X: Floats) -> Ints:
        return np.count_nonzero(~(X[:, self.columns] > 0), axis=1)

    def lacks_too_many(self, X: Floats) -> Mask:
        return self.n_lacking(X) > self.most_lacking * len(self.columns)

    def warnings(self, X: Floats) -> list[str]:
        text = f"of {len(self.columns)} reference genes have no count and were left out"
        return [f"{count} {text}" if count else "" for count in self.n_lacking(X)]

    def scaled(self, counts: Floats, totals: Floats) -> Floats:
        return logged(per_total(counts, totals, self.total), self.pseudocount, None)

    def apply(self, X: Floats) -> Floats:
        return self.scaled(X, self.totals(X))


@dataclass(frozen=True, eq=False)
class Inputs:
    """What a model reads of a whole matrix, and its steps from there to its panel's values."""

    panel: Ints
    n_genes: int
    transform: str
    normalise: Normalise | None  # which then takes the place of the transform

    @property
    def columns(self) -> Ints:
        if self.normalise:
            return pd.unique(np.concatenate([self.panel, self.normalise.columns]))
        return np.arange(self.n_genes) if self.transform == "log_cpm" else self.panel

    @property
    def panel_columns(self) -> Ints:
        return pd.Index(self.columns).get_indexer(self.panel)

    @property
    def steps(self) -> list[Step]:
        if self.normalise:
            return [self.normalise.among(self.columns), Take(self.panel_columns)]
        return [*normalising_steps(self.transform), Take(self.panel_columns)]

    def normalised(self, raw: Floats) -> Floats:
        """The whole matrix."""
        return self.normalise.apply(raw) if self.normalise else transformed(raw, self.transform)

    def totals(self, raw: Floats) -> Floats | None:
        if self.normalise:
            return self.normalise.totals(raw)
        return np.nansum(raw, axis=1) if self.transform == "log_cpm" else None


def steadiest_genes(counts: Floats) -> Ints:
    """Of the bright genes that the most samples have, those that best follow the others' mean."""
    detected, reads = np.count_nonzero(counts > 0, axis=0), np.nansum(counts, axis=0)
    n_tried = min(MOST_TRIED, (np.count_nonzero(reads) + 1) // 2)
    tried = np.lexsort([-reads, -detected])[: max(n_tried, 1)]
    logs = _logs(counts[:, tried])
    logs -= levels(logs.T).T
    wobble = np.nansum(np.square(logs - levels(logs)), axis=0)
    count = min(MOST_REFERENCES, (len(tried) + 1) // 2)
    return np.sort(tried[np.lexsort([wobble, -detected[tried]])[:count]])


def _logs(counts: Floats) -> Floats:
    return np.log(np.where(counts > 0, counts, np.nan))
