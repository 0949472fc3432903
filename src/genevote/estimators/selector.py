"""What every selector shares: scikit-learn's interface around one cut of a `TrainingSet`."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from genevote.arrays import Floats, Ints, Mask
from genevote.estimators.classifier import code_classes
from genevote.estimators.training import TrainingSet


class Selector(SelectorMixin, BaseEstimator, ABC):
    """`fit` checks its input and calls `choose`, which the search calls on shared training sets.

    Attributes
    ----------
    support_ : array of bool
        The genes that are kept.
    scores_ : array of float
        The per-gene score that was cut.
    """

    needs_labels: ClassVar[bool] = True
    costly_per_gene: ClassVar[bool] = False  # if so, the ensemble asks it last

    @abstractmethod
    def scores(self, training: TrainingSet) -> Floats:
        """One score a gene."""

    @abstractmethod
    def choose(self, training: TrainingSet) -> Mask:
        """The genes to keep."""

    def choose_among(self, training: TrainingSet, genes: Ints) -> Mask:
        """Whether each of these genes, given in ascending order, is kept."""
        return self.choose(training)[genes]

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        if self.needs_labels:
            values, labels = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
            codes = code_classes(labels)[1]
        else:
            values = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
            codes = np.zeros(len(values), dtype=int)
        training = TrainingSet(np.asfortranarray(values), codes)
        self.support_ = self.choose(training)
        self.scores_ = self.scores(training)
        return self

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.needs_labels
        return tags


def check_correlation(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise ValueError(f"threshold must be between 0 and 1, not {threshold!r}.")
