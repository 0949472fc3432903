"""The steps from a sample's values to its call. Each treats every row by itself."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.cohort.transform import PER_MILLION, PSEUDOCOUNT, logged
from genevote.models.plain_data import PlainData

if TYPE_CHECKING:
    from genevote.models.linear import Linear
    from genevote.models.tree import Tree

Calls = tuple[Ints, Floats]  # class codes and probabilities


class Step(PlainData, ABC):
    takes_covariates: ClassVar[bool] = False  # as further columns of its input

    @abstractmethod
    def apply(self, X: np.ndarray) -> np.ndarray:
        """One row a sample, going in and coming out."""


class Scorer(Step):
    """The step from prepared values to one probability a class."""

    uses_order_alone: ClassVar[bool] = False  # of a sample's values, which then need no preparing
    is_users_own: ClassVar[bool] = False

    def inputs(self, X: Floats) -> Floats:
        """What it makes of the values before it weighs them."""
        return X

    @property
    def gives_vote_shares(self) -> bool:
        return False

    def as_linear(self) -> "Linear | None":
        """The linear model on its `inputs` that it is, if it is one."""
        return None

    def rules(self) -> "Tree | None":
        """The tree that shows how it decides, if it has one."""
        return None


@dataclass(frozen=True, eq=False)
class Log(Step):
    """log2(value + pseudocount), after scaling each sample to `total` if there is one."""

    kind = "log"
    pseudocount: float
    total: float | None

    def apply(self, X: Floats) -> Floats:
        return logged(X, self.pseudocount, self.total)


@dataclass(frozen=True, eq=False)
class Take(Step):
    """Some columns in some order: a panel's genes, or the classes as they sort."""

    kind = "take"
    columns: Ints

    def apply(self, X: Floats) -> Floats:
        return X[:, self.columns]


@dataclass(frozen=True, eq=False)
class Decide(Step):
    """The most probable class. Of equal ones, it is the first in `order`."""

    kind = "decide"
    order: Ints

    def apply(self, X: Floats) -> Ints:
        return self.order[X[:, self.order].argmax(axis=1)]


@dataclass(frozen=True, eq=False)
class Threshold(Decide):
    """Of two classes, the positive one wherever its probability reaches `lowest`."""

    kind = "threshold"
    positive: int
    lowest: float

    def apply(self, X: Floats) -> Ints:
        return np.where(X[:, self.positive] >= self.lowest, self.positive, 1 - self.positive)


def normalising_steps(transform: str) -> list[Step]:
    """A cohort's transform, for new samples."""
    if transform == "none":
        return []
    return [Log(PSEUDOCOUNT, PER_MILLION if transform == "log_cpm" else None)]


def deciding_steps(class_order: Ints) -> list[Step]:
    """For a scorer whose classes come in this order: sort its probabilities, and make the call."""
    return [Take(np.argsort(class_order)), Decide(class_order)]


def call(steps: Sequence[Step], values: Floats, covariates: Floats | None = None) -> Calls:
    """The last step's output, and the probabilities that it was given."""
    for step in steps[:-1]:
        if step.takes_covariates and covariates is not None:
            values = np.hstack([values, covariates])
        values = step.apply(values)
    return steps[-1].apply(values), values


def features(steps: Sequence[Step], values: Floats) -> Floats:
    """The values as the scorer weighs them."""
    scorer = scorer_of(steps)
    for step in steps[: steps.index(scorer)]:
        values = step.apply(values)
    return scorer.inputs(values)


def scorer_of(steps: Sequence[Step]) -> Scorer:
    return next(step for step in steps if isinstance(step, Scorer))
