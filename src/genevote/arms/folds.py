"""Training samples and their inner folds as the arms see them, with all that they can share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genevote.arms.assay import Assay
from genevote.arrays import Floats, Ints
from genevote.cohort.samples import Samples
from genevote.estimators.training import Rows, TrainingSet
from genevote.models.scaling import Scaling, unchanged

Scaler = Callable[[Floats], Scaling]
Splitter = Callable[[Samples, int | None], list[tuple[Ints, Ints]]]  # None: the usual number


MOST_BYTES_COPIED = 60e6  # for each inner fold; a larger matrix is scaled on demand
GENES_AT_ONCE = 64  # that stay in cache


def is_large(values: Floats) -> bool:
    return values.nbytes > MOST_BYTES_COPIED


class Unscaled:
    """What the folds that are scaled on demand share.

    It refers to none of them, so that all are freed without waiting for the garbage collector.
    """

    def __init__(self, samples: Samples) -> None:
        self.samples = samples
        self.by_gene = np.ascontiguousarray(samples.values.T)  # a gene is read in one piece
        self._latest: tuple[Ints, Floats] | None = None

    def latest(self, rows: Ints, scale: Callable[[], Floats]) -> Floats:
        """The last fold's whole matrix is kept, as a fold's scores are asked for in a row."""
        if self._latest is None or self._latest[0] is not rows:
            self._latest = (rows, scale())
        return self._latest[1]

    def make_room(self, n_genes: int) -> None:
        """A large copy takes the place of the matrix that is kept."""
        if n_genes > len(self.by_gene) / 4:
            self._latest = None


class OnDemandTrainingSet(TrainingSet):
    """The same numbers as a scaled copy of these rows, in more time and no memory of its own."""

    def __init__(self, source: Unscaled, rows: Ints, assay: Assay, scaling: Scaling) -> None:
        samples = source.samples
        metadata = samples.metadata.of_rows(rows)
        super().__init__(samples.values, samples.codes[rows], metadata, assay.included)
        self.n_genes = len(assay.genes)
        self._source, self._rows, self._assay, self._scaling = source, rows, assay, scaling
        totals = assay.totals(samples.values)
        self._totals = None if totals is None else totals[rows]

    @property
    def X(self) -> Floats:
        return self._source.latest(self._rows, lambda: self.columns(np.arange(self.n_genes)))

    def columns(self, genes: Ints) -> Floats:
        self._source.make_room(len(genes))
        scaled = np.empty((len(self._rows), len(genes)), order="F")
        for start in range(0, len(genes), GENES_AT_ONCE):
            block = genes[start : start + GENES_AT_ONCE]
            values = self._source.by_gene[self._assay.genes[block]].take(self._rows, axis=1).T
            values = self._assay.normalised(values, self._totals)
            scaled[:, start : start + GENES_AT_ONCE] = self._scaling.of_genes(block).apply(values)
        return scaled


@dataclass(frozen=True)
class Fold:
    """Training and test samples, both scaled by the former."""

    training: TrainingSet
    test: TrainingSet

    def recoded(self, new_code: Ints) -> "Fold":
        return Fold(*(part.recoded(new_code[part.codes]) for part in (self.training, self.test)))


@dataclass
class ScaledSamples:
    """Training samples under one scaler. No test sample ever gets here."""

    samples: Samples
    scaler: Scaler
    splitter: Splitter

    def __post_init__(self) -> None:
        self.assay, values = _measured(self.samples)
        self.scaling = self.scaler(values)
        self._on_demand = is_large(self.samples.values)
        if self.scaler is unchanged:
            self.training = _training_set(self.samples, self.assay, values)
        elif self._on_demand:
            rows = np.arange(len(values))
            self.training = OnDemandTrainingSet(self._unscaled, rows, self.assay, self.scaling)
        else:
            self.training = _training_set(self.samples, self.assay, self.scaling.apply(values))

    @cached_property
    def _unscaled(self) -> Unscaled:
        return Unscaled(self.samples)

    @cached_property
    def inner_folds(self) -> list[Fold]:
        return [self._fold(*split) for split in self.splitter(self.samples, None)]

    def other_folds(self, n_folds: int) -> Iterator[Fold]:
        """Other inner folds than the run's own, for a method that no gene's scale affects."""
        is_only_scaled = not self.assay.normalise and not np.isnan(self.samples.values).any()
        for split in self.splitter(self.samples, n_folds):
            yield self._fold(*split, as_rows=is_only_scaled)

    def _fold(self, train: Ints, test: Ints, *, as_rows: bool = False) -> Fold:
        if as_rows or (self.scaler is unchanged and not self.assay.normalise):
            return Fold(Rows(self.training, train), Rows(self.training, test))
        samples = self.samples.of_rows(train)
        assay, values = _measured(samples)
        scaling = self.scaler(values)
        if self._on_demand:
            parts = (OnDemandTrainingSet(self._unscaled, r, assay, scaling) for r in (train, test))
            return Fold(*parts)
        held_out = self.samples.of_rows(test)
        test_values = scaling.apply(assay.values(held_out.values))
        training = _training_set(samples, assay, scaling.apply(values))
        return Fold(training, _training_set(held_out, assay, test_values))


def _measured(samples: Samples) -> tuple[Assay, Floats]:
    assay = Assay.of(samples)
    return assay, assay.values(samples.values)


def _training_set(samples: Samples, assay: Assay, scaled: Floats) -> TrainingSet:
    return TrainingSet(scaled, samples.codes, samples.metadata, assay.included)


class ArmData:
    """One arm's view of a `ScaledSamples`, in that arm's class order.

    The papers number the classes in sorted order. The other arms number them as they first appear
    among the training samples, so that renaming a class cannot change how a tie falls.
    """

    def __init__(self, shared: ScaledSamples, *, sorted_classes: bool) -> None:
        self._shared, codes = shared, shared.samples.codes
        classes, first_seen = np.unique(codes, return_index=True)
        self.class_order = classes if sorted_classes else np.argsort(first_seen)
        self._new_code = np.argsort(self.class_order)
        self.samples, self.assay, self.scaling = shared.samples, shared.assay, shared.scaling
        self.training = shared.training.recoded(self._new_code[codes])

    @cached_property
    def inner_folds(self) -> list[Fold]:
        return [fold.recoded(self._new_code) for fold in self._shared.inner_folds]

    def other_folds(self, n_folds: int) -> Iterator[Fold]:
        return (fold.recoded(self._new_code) for fold in self._shared.other_folds(n_folds))
