"""Any scikit-learn classifier as an arm's classifier."""

from typing import Any, Self

from sklearn.base import clone

from genevote.arrays import Floats, Ints
from genevote.models.base import Classifier


class StockClassifier(Classifier):
    def __init__(self, *, estimator: Any) -> None:
        self.estimator = estimator

    def learn(self, X: Floats, codes: Ints) -> Self:
        self.estimator_ = clone(self.estimator).fit(X, codes)
        return self

    def probabilities(self, X: Floats) -> Floats:
        return self.estimator_.predict_proba(X)
