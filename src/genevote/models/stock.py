"""A scikit-learn classifier that has no plain form."""

from dataclasses import dataclass

from genevote.arrays import Floats
from genevote.models.plain_data import Opaque
from genevote.models.steps import Scorer


@dataclass(frozen=True, eq=False)
class Stock(Scorer):
    kind = "estimator"
    fitted: Opaque

    def apply(self, X: Floats) -> Floats:
        return self.fitted.estimator.predict_proba(X)
