"""A training part as the arms see it, with everything that they can share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.models.scaling import Scaling
from genevote.selection.training import Training

Scaler = Callable[[Floats], Scaling]
Splitter = Callable[[int | None], list[tuple[Ints, Ints]]]


@dataclass(frozen=True)
class InnerFold:
    """One inner split, scaled by its own training samples."""

    training: Training
    test_values: Floats
    test_codes: Ints

    def recoded(self, new_code: Ints) -> "InnerFold":
        training = self.training.recoded(new_code[self.training.codes])
        return InnerFold(training, self.test_values, new_code[self.test_codes])


@dataclass
class ScaledPart:
    """Training samples under one scaler. No test sample ever gets here."""

    X: Floats
    codes: Ints
    scaler: Scaler
    splitter: Splitter

    @cached_property
    def scaling(self) -> Scaling:
        return self.scaler(self.X)

    @cached_property
    def training(self) -> Training:
        return Training(self.scaling.apply(self.X), self.codes)

    @cached_property
    def inner(self) -> list[InnerFold]:
        return list(self.split(None))

    def split(self, n_folds: int | None) -> Iterator[InnerFold]:
        """Inner folds, made one at a time; `None` asks for the run's own number."""
        for train, test in self.splitter(n_folds):
            values = self.X[train]
            scaling = self.scaler(values)
            training = Training(scaling.apply(values), self.codes[train])
            yield InnerFold(training, scaling.apply(self.X[test]), self.codes[test])


class Fold:
    """One arm's view of a `ScaledPart`, in that arm's class order.

    The papers number the classes in sorted order. The other arms number them as they first appear
    among the training samples, so that renaming a class cannot change how a tie falls.
    """

    def __init__(self, part: ScaledPart, *, sorted_classes: bool) -> None:
        self._part = part
        classes, first_seen = np.unique(part.codes, return_index=True)
        self.class_order = classes if sorted_classes else np.argsort(first_seen)
        self._new_code = np.argsort(self.class_order)
        self.scaling = part.scaling
        self.training = part.training.recoded(self._new_code[part.codes])

    @cached_property
    def inner(self) -> list[InnerFold]:
        return [fold.recoded(self._new_code) for fold in self._part.inner]

    def split(self, n_folds: int) -> Iterator[InnerFold]:
        return (fold.recoded(self._new_code) for fold in self._part.split(n_folds))
