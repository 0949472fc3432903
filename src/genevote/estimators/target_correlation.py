"""Selection by correlation with the label."""

import numpy as np

from genevote.arrays import Floats, Ints, Mask
from genevote.estimators.classifier import class_contrasts
from genevote.estimators.gene_counts import highest
from genevote.estimators.geometry import centred, column_lengths, gene_blocks, nonzero, unit_columns
from genevote.estimators.selector import Selector, check_correlation
from genevote.estimators.training import TrainingSet


class TargetCorrelationSelector(Selector):
    """Keep the genes that correlate with the label, or the best one if none does.

    From "An Efficient Cancer Classification Model Using Microarray and High-Dimensional Data".
    With more than two classes, the score is the largest |r| of one class against the rest.

    Parameters
    ----------
    threshold : float, default=0.5
        The smallest absolute correlation that is kept.

    Attributes
    ----------
    support_ : array of bool
        The genes that are kept.
    scores_ : array of float
        The absolute correlations.
    n_features_in_, feature_names_in_
        As for any scikit-learn estimator.

    Examples
    --------
    >>> X, y = [[0, 1], [0, 0], [1, 1], [1, 0]], [0, 0, 1, 1]
    >>> TargetCorrelationSelector().fit(X, y).get_support().tolist()
    [True, False]
    """

    def __init__(self, *, threshold: float = 0.5) -> None:
        self.threshold = threshold

    def scores(self, training: TrainingSet) -> Floats:
        return training.of_labels(label_correlations)

    def choose(self, training: TrainingSet) -> Mask:
        check_correlation(self.threshold)
        scores = self.scores(training)
        kept = scores >= self.threshold
        return kept if kept.any() else highest(scores, 1)


def label_correlations(X: Floats, codes: Ints) -> Floats:
    contrasts, scores = unit_columns(class_contrasts(codes)).T, np.empty(X.shape[1])
    for block in gene_blocks(X):
        values = centred(X[:, block])
        lengths = nonzero(column_lengths(values))
        scores[block] = np.abs(contrasts @ values).max(axis=0) / lengths
    return scores
