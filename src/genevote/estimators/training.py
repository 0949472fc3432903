"""A training matrix that computes each of its statistics once."""

from collections.abc import Callable, Hashable
from copy import copy
from typing import Any, TypeVar

import numpy as np

from genevote.arrays import Floats, Ints, take_rows
from genevote.cohort.samples import Metadata

T = TypeVar("T")


class TrainingSet:
    """Training values and class codes, with a memory for the costly scores that selectors cut."""

    def __init__(
        self, X: Floats, codes: Ints, metadata: Metadata | None = None, included: Ints | None = None
    ) -> None:
        self._X = X
        self.included = np.arange(0) if included is None else included  # in every panel
        self.metadata = metadata or Metadata.independent(len(codes))
        self.n_genes = X.shape[1]
        self.codes = codes
        self._of_values: dict[Hashable, Any] = {}
        self._of_labels: dict[Hashable, Any] = {}

    @property
    def X(self) -> Floats:
        return self._X

    @property
    def n_classes(self) -> int:
        return int(self.codes.max()) + 1

    def columns(self, genes: Ints) -> Floats:
        return self._X[:, genes]

    def of_samples(self, statistic: Callable[..., T], *settings: Hashable) -> tuple[T, Ints]:
        """`statistic(X, *settings)`, which must treat each sample by itself, and its rows in that.

        Inner folds so share one result.
        """
        key = (statistic, *settings)
        return self.remembered(key, lambda: statistic(self.X, *settings)), np.arange(
            len(self.codes)
        )

    def of_values(self, statistic: Callable[[Floats], T]) -> T:
        """`statistic(X)`, computed on first use."""
        return self.remembered(statistic, lambda: statistic(self.X))

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Anything else, computed on first use. The key must hold all that it depends on but X."""
        if key not in self._of_values:
            self._of_values[key] = compute()
        return self._of_values[key]

    def of_labels(self, statistic: Callable[..., T], *settings: Hashable) -> T:
        """`statistic(X, codes, *settings)`, computed on first use."""
        key = (statistic, *settings)
        if key not in self._of_labels:
            self._of_labels[key] = statistic(self.X, self.codes, *settings)
        return self._of_labels[key]

    def recoded(self, codes: Ints) -> "TrainingSet":
        """The same values under other class codes, sharing all that does not depend on them."""
        if np.array_equal(codes, self.codes):
            return self
        other = copy(self)
        other.codes, other._of_labels = codes, {}
        return other


class Rows(TrainingSet):
    """Some of another set's samples, without a copy of their values."""

    def __init__(self, whole: TrainingSet, rows: Ints) -> None:
        super().__init__(whole.X, whole.codes[rows], whole.metadata.of_rows(rows), whole.included)
        self._whole, self._rows = whole, rows

    @property
    def X(self) -> Floats:
        return take_rows(self._X, self._rows)

    def columns(self, genes: Ints) -> Floats:
        return self._X[np.ix_(self._rows, genes)]

    def of_samples(self, statistic: Callable[..., T], *settings: Hashable) -> tuple[T, Ints]:
        return self._whole.of_samples(statistic, *settings)[0], self._rows
