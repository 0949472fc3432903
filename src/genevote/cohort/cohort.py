"""Samples, genes and what is known about them."""

import hashlib
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints, Mask
from genevote.cohort.alignment import aligned
from genevote.cohort.counts import looks_like_counts
from genevote.cohort.covariate_values import coded, levels_of
from genevote.cohort.names import distinct
from genevote.cohort.samples import GeneRoles, Metadata, Samples
from genevote.cohort.transform import TRANSFORMS, transformed
from genevote.cohort.vocabulary import CONTROL
from genevote.errors import first_few, unknown

Notes = dict[str, list[str]]  # named columns of text


@dataclass(frozen=True)
class Finding:
    """Something that was decided about the data, or with `warning`, that looks wrong in it."""

    text: str
    warning: bool = False
    stops_a_run: bool = False
    is_caveat: bool = False  # it goes wherever the scores go
    topic: str = ""  # of a finding that each pass through the gate makes anew

    def __str__(self) -> str:
        return f"{'Warning' if self.warning else 'Note'}: {self.text}"


def caveats_of(findings: Iterable[Finding]) -> list[str]:
    return [finding.text for finding in findings if finding.is_caveat]


def unlabelled_finding(samples: pd.Index) -> Finding:
    return Finding(f"Left out, having no label ({len(samples):,}): {first_few(samples)}.", True)


@dataclass(frozen=True, eq=False)
class Cohort:
    """An expression matrix, and what is known about its samples and genes.

    `y`, `groups`, `notes`, `folds` and `covariates` are matched to the rows of `X` by their index,
    or by position if they have none. Samples without a label are left out.

    Attributes
    ----------
    X : DataFrame
        Samples in rows, and genes in columns.
    y : Series or None
        Each sample's class.
    groups : Series or None
        Samples with one value, such as a patient's, are never split between folds.
    name : str
        What runs and reports call the cohort.
    positive : str or None
        The positive one of two classes. Without it, that is the rarer.
    annotation : DataFrame or None
        `symbol` and `description`, with one row a gene.
    notes : DataFrame or None
        All that the file and the sheet say of each sample.
    folds : Series or None
        Given outer folds, or sites to leave out in turn.
    transform : {"auto", "none", "log2", "log_cpm"}
        What is done to each sample first. "auto" is "log_cpm" for counts, and else "none".
    findings : tuple of Finding
        What was decided about the data, and what looks wrong in it.
    covariates : DataFrame or None
        Numeric and categorical columns, for the arms `clinical` and `auto_clinical`.
    """

    X: pd.DataFrame
    y: pd.Series | None = None
    groups: pd.Series | None = None
    name: str = "cohort"
    positive: str | None = None
    annotation: pd.DataFrame | None = None
    notes: pd.DataFrame | None = None
    folds: pd.Series | None = None
    repeated_genes: tuple[str, ...] = ()  # ids that the file held more than once
    transform: str = "auto"
    findings: tuple[Finding, ...] = ()
    # What has been settled, so that a second pass through the gate does not ask again.
    checked_genes: frozenset[str] = field(default=frozenset(), repr=False)
    patients: pd.Series | None = field(default=None, repr=False)  # as a column names them
    batch: str | None = None
    accepted: tuple[str, ...] = ()  # confounders
    covariates: pd.DataFrame | None = None
    candidates: tuple[str, ...] | None = field(default=None, repr=False)  # if not all of `X` are
    included: tuple[str, ...] = ()  # genes of every panel
    references: tuple[str, ...] | None = None  # of counts; empty where each fold chooses them

    def __post_init__(self) -> None:
        if self.transform not in ("auto", *TRANSFORMS):
            raise unknown("transform", str(self.transform), ["auto", *TRANSFORMS])
        if not isinstance(self.X, pd.DataFrame):
            object.__setattr__(self, "X", pd.DataFrame(self.X))
        for name, column in self._by_sample().items():
            object.__setattr__(self, name, aligned(column, self.X.index, name))
        if self.y is not None and (unlabelled := self.y.isna().to_numpy()).any():
            finding = unlabelled_finding(self.X.index[unlabelled])
            for name, column in self._by_sample().items():
                object.__setattr__(self, name, column[~unlabelled])
            object.__setattr__(self, "findings", (*self.findings, finding))

    def _by_sample(self) -> dict[str, Any]:
        names = ("X", "y", "groups", "notes", "folds", "patients", "covariates")
        columns = {name: getattr(self, name) for name in names}
        return {name: column for name, column in columns.items() if column is not None}

    def noting(self, *findings: Finding) -> "Cohort":
        noted = copy(self)  # with its computed matrices, which a sweep's points share
        object.__setattr__(noted, "findings", tuple(dict.fromkeys((*self.findings, *findings))))
        return noted

    def with_distinct_names(self) -> "Cohort":
        """Genes as text. A user's own sample ids keep their type, for joining results to them."""
        index = self.X.index if self.X.index.is_unique else pd.Index(distinct(self.X.index))
        genes = distinct(self.X.columns)
        columns = {name: column.set_axis(index) for name, column in self._by_sample().items()}
        return replace(self, **columns | {"X": columns["X"].set_axis(genes, axis=1)})

    def note_columns(self) -> Notes:
        """The notes as text."""
        notes = {} if self.notes is None else self.notes
        return {
            str(name): ["" if pd.isna(cell) else str(cell) for cell in cells]
            for name, cells in notes.items()
        }

    def of_samples(self, kept: Mask) -> "Cohort":
        if kept.all():
            return self
        return replace(self, **{name: column[kept] for name, column in self._by_sample().items()})

    @cached_property
    def raw(self) -> Floats:
        return np.ascontiguousarray(self.X.to_numpy(dtype=np.float64, na_value=np.nan))

    @cached_property
    def transform_used(self) -> str:
        if self.transform != "auto":
            return self.transform
        return "log_cpm" if looks_like_counts(self.raw, list(map(str, self.X.columns))) else "none"

    @property
    def uses_references(self) -> bool:
        """Whether reference genes stand for a sample's total of counts."""
        is_wanted = self.transform == "auto" or self.references is not None
        return is_wanted and self.transform_used == "log_cpm"

    @cached_property
    def values(self) -> Floats:
        """Each sample transformed by itself."""
        return transformed(self.raw, self.transform_used)

    @cached_property
    def sample_ids(self) -> list[str]:
        return [str(sample) for sample in self.X.index]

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
        if self.groups is None:
            return np.arange(len(self.X))
        units = pd.factorize(self.groups)[0]
        units[units < 0] = units.max() + 1 + np.arange((units < 0).sum())
        return units

    @cached_property
    def samples(self) -> Samples:
        folds = np.zeros(len(self.X)) if self.folds is None else self.folds
        studies = pd.factorize(folds, sort=True)[0]
        covariates = np.empty((len(self.X), 0))
        if self.covariates is not None:
            levels = self.covariate_levels
            columns = [
                coded(cells, levels[str(name)])[0] for name, cells in self.covariates.items()
            ]
            covariates = np.column_stack(columns)
        roles = GeneRoles(
            candidates=None if self.candidates is None else self._columns(self.candidates),
            included=self._columns(self.included),
            references=self._columns(self.references or ()) if self.uses_references else None,
        )
        return Samples(
            self.raw if self.uses_references else self.values,
            self.codes,
            Metadata(self.units, studies, covariates),
            roles,
            self.classes.index(self.positive_class) if self.positive_class else None,
            tuple(map(len, self.covariate_levels.values())),
        )

    @cached_property
    def covariate_levels(self) -> dict[str, list[str]]:
        """Each covariate's values, or none for a numeric one."""
        columns = {} if self.covariates is None else self.covariates
        return {str(name): levels_of(cells) for name, cells in columns.items()}

    def _columns(self, genes: tuple[str, ...]) -> Ints:
        return self.X.columns.astype(str).get_indexer(genes) if genes else np.arange(0)

    @property
    def caveats(self) -> list[str]:
        return caveats_of(self.findings)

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
        names = (self.sample_ids, list(map(str, self.X.columns)))
        content.update(repr((names, self.labels, self.units.tolist())).encode())
        if self.covariates is not None:
            content.update(self.covariates.to_csv().encode())
        return content.hexdigest()[:32]
