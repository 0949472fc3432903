"""Steps that hold a scikit-learn estimator, as it has no plain form."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import issparse
from scipy.special import softmax

from genevote.arrays import Floats, Ints
from genevote.models.linear import both_classes
from genevote.models.plain_data import Opaque
from genevote.models.steps import Scorer, Step, scorer_of


@dataclass(frozen=True, eq=False)
class Stock(Scorer):
    """A classifier's probabilities; without any, its margins under a softmax, or its calls."""

    kind = "estimator"
    fitted: Opaque
    slope: float = 1.0  # from a margin to a probability

    def apply(self, X: Floats) -> Floats:
        estimator = self.fitted.estimator
        if hasattr(estimator, "predict_proba"):
            return np.asarray(estimator.predict_proba(X), dtype=np.float64)
        if hasattr(estimator, "decision_function"):
            margins = np.reshape(estimator.decision_function(X), (len(X), -1))
            return softmax(self.slope * both_classes(margins), axis=1)
        return np.eye(len(estimator.classes_))[estimator.predict(X)]


@dataclass(frozen=True, eq=False)
class Transformer(Step):
    kind = "transformer"
    fitted: Opaque

    def apply(self, X: Floats) -> Floats:
        result = self.fitted.estimator.transform(X.copy())  # it may work in place
        return result.toarray() if issparse(result) else np.asarray(result)


@dataclass(frozen=True, eq=False)
class Widen(Step):
    """Puts a panel back among all genes, for a pipeline whose calls ignore the others."""

    kind = "widen"
    columns: Ints
    others: Floats  # a value for every gene

    def apply(self, X: Floats) -> Floats:
        wide = np.tile(self.others, (len(X), 1))
        wide[:, self.columns] = X
        return wide


@dataclass(frozen=True, eq=False)
class Chain(Scorer):
    """A fitted pipeline: steps that end in a scorer."""

    kind = "chain"
    steps: list[Step]

    def apply(self, X: Floats) -> Floats:
        for step in self.steps:
            X = step.apply(X)
        return X

    @property
    def gives_vote_shares(self) -> bool:
        return scorer_of(self.steps).gives_vote_shares
