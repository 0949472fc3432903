"""A training part as the arms see it, with everything that they can share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.estimators.training import TrainingSet
from genevote.models.scaling import Scaling

Scaler = Callable[[Floats], Scaling]
Splitter = Callable[[int | None], list[tuple[Ints, Ints]]]


MOST_BYTES_KEPT = 400e6  # of a worker's scaled inner folds; past that, they are scaled on demand


class OnDemandTrainingSet(TrainingSet):
    """The same numbers as a scaled copy of these rows, in more time and no memory of its own."""

    def __init__(self, raw: Floats, rows: Ints, scaling: Scaling, codes: Ints) -> None:
        super().__init__(raw, codes)
        self._rows, self._scaling = rows, scaling

    @property
    def X(self) -> Floats:
        return self.columns(np.arange(self.n_genes))

    def columns(self, genes: Ints) -> Floats:
        scaled = np.empty((len(self._rows), len(genes)), order="F")
        for start in range(0, len(genes), 128):  # in blocks that stay in cache
            block = genes[start : start + 128]
            values = self._X.take(block, axis=1)[self._rows]
            scaled[:, start : start + 128] = self._scaling.of_genes(block).apply(values)
        return scaled


@dataclass(frozen=True)
class Fold:
    """One inner split, scaled by its own training samples."""

    training: TrainingSet
    test_values: Floats
    test_codes: Ints

    def recoded(self, new_code: Ints) -> "Fold":
        training = self.training.recoded(new_code[self.training.codes])
        return Fold(training, self.test_values, new_code[self.test_codes])


@dataclass
class ScaledSamples:
    """Training samples under one scaler. No test sample ever gets here."""

    X: Floats
    codes: Ints
    scaler: Scaler
    splitter: Splitter

    @cached_property
    def scaling(self) -> Scaling:
        return self.scaler(self.X)

    @cached_property
    def training(self) -> TrainingSet:
        return TrainingSet(self.scaling.apply(self.X), self.codes)

    @cached_property
    def inner(self) -> list[Fold]:
        folds = self.splitter(None)
        keep = self.X.nbytes * len(folds) <= MOST_BYTES_KEPT
        return [self._inner_fold(train, test, keep=keep) for train, test in folds]

    def split(self, n_folds: int) -> Iterator[Fold]:
        """Other inner folds than the run's own, made one at a time."""
        keep = self.X.nbytes * 3 <= MOST_BYTES_KEPT  # this fold, the last, and a copy to scale
        return (self._inner_fold(*fold, keep=keep) for fold in self.splitter(n_folds))

    def _inner_fold(self, train: Ints, test: Ints, *, keep: bool) -> Fold:
        values, codes = self.X[train], self.codes[train]
        scaling = self.scaler(values)
        if keep:
            training = TrainingSet(scaling.apply(values), codes)
        else:
            training = OnDemandTrainingSet(self.X, train, scaling, codes)
        return Fold(training, scaling.apply(self.X[test]), self.codes[test])


class ArmData:
    """One arm's view of a `ScaledSamples`, in that arm's class order.

    The papers number the classes in sorted order. The other arms number them as they first appear
    among the training samples, so that renaming a class cannot change how a tie falls.
    """

    def __init__(self, part: ScaledSamples, *, sorted_classes: bool) -> None:
        self._part = part
        classes, first_seen = np.unique(part.codes, return_index=True)
        self.class_order = classes if sorted_classes else np.argsort(first_seen)
        self._new_code = np.argsort(self.class_order)
        self.scaling = part.scaling
        self.training = part.training.recoded(self._new_code[part.codes])

    @cached_property
    def inner(self) -> list[Fold]:
        return [fold.recoded(self._new_code) for fold in self._part.inner]

    def split(self, n_folds: int) -> Iterator[Fold]:
        return (fold.recoded(self._new_code) for fold in self._part.split(n_folds))
