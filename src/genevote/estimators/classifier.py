"""What every classifier shares: scikit-learn's interface around one plain array method."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from genevote.arrays import Floats, Ints
from genevote.models.steps import Scorer

ClassWeight = str | dict[Any, float] | None


class Classifier(ClassifierMixin, BaseEstimator, ABC):
    """`fit` checks its input and calls `learn`. The search calls `learn` on checked input."""

    keeps_samples: ClassVar[bool] = False  # its scorer holds the training samples' values

    @abstractmethod
    def learn(self, X: Floats, codes: Ints) -> Scorer:
        """Fit on finite values and class codes 0, 1, ..., each of which occurs."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on samples in rows, and return the classifier."""
        values, labels = validate_data(self, X, y, dtype=np.float64)
        self.classes_, codes = code_classes(labels)
        self.scorer_ = self.learn(values, codes)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """One row a sample, and one column for each of `classes_`."""
        check_is_fitted(self)
        return self.scorer_.apply(validate_data(self, X, dtype=np.float64, reset=False))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each sample's most probable class."""
        calls = self.predict_proba(X).argmax(axis=1)
        return self.classes_[calls]

    def _sample_weights(self, codes: Ints, class_weight: ClassWeight) -> Floats:
        counts = np.bincount(codes)
        if class_weight is None:
            return np.ones(len(codes))
        if class_weight == "balanced":
            return (len(codes) / (len(counts) * counts))[codes]
        if isinstance(class_weight, str):
            raise ValueError(f"class_weight must be None, 'balanced' or a dict: {class_weight!r}.")
        classes = getattr(self, "classes_", range(len(counts)))
        return np.array([class_weight.get(label, 1.0) for label in classes])[codes]


def code_classes(labels: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The sorted classes, and each label's place among them."""
    check_classification_targets(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("y holds 1 class; at least two are needed.")
    return classes, codes


def class_contrasts(codes: Ints) -> Floats:
    """A 0/1 column for each class against the rest. Two classes need only the second's."""
    indicators = np.eye(codes.max() + 1)[codes]
    return indicators[:, 1:] if indicators.shape[1] == 2 else indicators


def unless_equal(weights: Floats | None) -> Floats | None:
    """None for weights of 1, as checking them costs scikit-learn a fifth of a small fit."""
    return None if weights is None or (weights == 1).all() else weights
