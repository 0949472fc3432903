"""Any scikit-learn classifier as an arm's classifier."""

from typing import Any

from sklearn.base import clone

from genevote.arrays import Floats, Ints
from genevote.estimators.classifier import Classifier
from genevote.models.plain_data import Opaque
from genevote.models.stock import Stock


class StockClassifier(Classifier):
    def __init__(self, *, estimator: Any) -> None:
        self.estimator = estimator

    def learn(self, X: Floats, codes: Ints) -> Stock:
        return Stock(Opaque(clone(self.estimator).fit(X, codes)))
