"""The field's baseline: a linear SVM."""

from typing import Self

from genevote.arrays import Floats, Ints
from genevote.models.base import Classifier
from genevote.models.svm import fit_against_rest, margin_probabilities


class LinearSVMClassifier(Classifier):
    """A linear SVM for each class against the rest, solved on the samples' kernel.

    Parameters
    ----------
    C : float
        The penalty on samples inside the margin.
    """

    def __init__(self, *, C: float = 1.0) -> None:
        self.C = C

    def learn(self, X: Floats, codes: Ints) -> Self:
        dual, self.intercept_ = fit_against_rest(X @ X.T, codes, self.C)
        self.coef_ = dual.T @ X
        return self

    def probabilities(self, X: Floats) -> Floats:
        return margin_probabilities(X @ self.coef_.T + self.intercept_)
