"""Steps that hold a scikit-learn estimator, as it has no plain form."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import issparse
from scipy.special import softmax

from genevote.arrays import Floats, Ints
from genevote.models.linear import Linear, both_classes
from genevote.models.plain_data import Opaque
from genevote.models.steps import Scorer, Step, features, scorer_of

MOST_GENES_TO_PROBE, ROWS_AT_ONCE = 5000, 200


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
    is_users_own = True
    steps: list[Step]

    def apply(self, X: Floats) -> Floats:
        for step in self.steps:
            X = step.apply(X)
        return X

    def as_linear(self) -> Linear | None:
        """A logistic regression behind scalers, selectors or a PCA, found by probing each gene."""
        last, n_genes = self.steps[-1], self._n_genes()
        if not isinstance(last, Stock) or not 0 < n_genes <= MOST_GENES_TO_PROBE:
            return None
        estimator = last.fitted.estimator
        if not hasattr(estimator, "coef_") or not hasattr(estimator, "decision_function"):
            return None

        def margins(X: Floats) -> Floats:
            seen = estimator.decision_function(features(self.steps, X))
            return both_classes(np.reshape(seen, (len(X), -1)))

        intercepts = margins(np.zeros((1, n_genes)))[0]
        starts = range(0, n_genes, ROWS_AT_ONCE)
        probes = (np.eye(min(ROWS_AT_ONCE, n_genes - k), n_genes, k) for k in starts)
        coefficients = (np.vstack([margins(rows) for rows in probes]) - intercepts).T
        trial = np.random.default_rng(0).uniform(1, 10, (2, n_genes))
        if not np.allclose(margins(trial), trial @ coefficients.T + intercepts, rtol=1e-5):
            return None
        return Linear(
            coefficients, intercepts, 1.0 if hasattr(estimator, "predict_proba") else last.slope
        )

    def _n_genes(self) -> int:
        """0 where its first step does not say."""
        first = self.steps[0]
        if isinstance(first, Stock | Transformer):
            return getattr(first.fitted.estimator, "n_features_in_", 0)
        return len(first.columns) if isinstance(first, Widen) else 0

    @property
    def gives_vote_shares(self) -> bool:
        return scorer_of(self.steps).gives_vote_shares
