"""The field's baseline: a linear SVM."""

from genevote.arrays import Floats, Ints
from genevote.estimators.classifier import Classifier
from genevote.estimators.svm import MARGIN_SLOPE, fit_against_rest
from genevote.models.linear import Linear


class LinearSVMClassifier(Classifier):
    """A linear SVM for each class against the rest, solved on the samples' kernel.

    Parameters
    ----------
    C : float
        The penalty on samples inside the margin.
    """

    def __init__(self, *, C: float = 1.0) -> None:
        self.C = C

    def learn(self, X: Floats, codes: Ints) -> Linear:
        dual, intercepts = fit_against_rest(X @ X.T, codes, self.C)
        return Linear.of_margins(dual.T @ X, intercepts, MARGIN_SLOPE)
