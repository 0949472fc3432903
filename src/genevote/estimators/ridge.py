"""Selection by ridge regression."""

import numpy as np

from genevote.arrays import Floats, Mask
from genevote.estimators.classifier import class_contrasts
from genevote.estimators.gene_counts import highest
from genevote.estimators.geometry import genes_of, principal_axes
from genevote.estimators.selector import Selector
from genevote.estimators.training import TrainingSet


class RidgeSelector(Selector):
    """Keep genes by their ridge coefficients. One of the voting paper's five selectors.

    Parameters
    ----------
    alpha : float, default=1.0
        The penalty.
    rule : "positive" or "magnitude", default="positive"
        "positive" is the paper's: regress the class code and keep the positive coefficients. It
        depends on how the classes sort. "magnitude" regresses each class against the rest and
        keeps the largest absolute coefficients.
    n_genes : int or float, default=0.5
        For "magnitude": how many genes to keep, or which share of them.

    Attributes
    ----------
    support_ : array of bool
        The genes that are kept.
    scores_ : array of float
        The coefficients, or for "magnitude" the largest absolute ones.
    n_features_in_, feature_names_in_
        As for any scikit-learn estimator.

    Examples
    --------
    >>> RidgeSelector().fit([[0, 1], [1, 0]], ["a", "b"]).get_support().tolist()
    [True, False]
    """

    def __init__(self, *, alpha: float = 1.0, rule: str = "positive", n_genes: float = 0.5) -> None:
        self.alpha = alpha
        self.rule = rule
        self.n_genes = n_genes

    def scores(self, training: TrainingSet) -> Floats:
        if self.rule == "positive":
            return self._coefficients(training, training.codes[:, None].astype(float))[0]
        if self.rule == "magnitude":
            return np.abs(self._coefficients(training, class_contrasts(training.codes))).max(axis=0)
        raise ValueError(f"rule must be 'positive' or 'magnitude', not {self.rule!r}.")

    def choose(self, training: TrainingSet) -> Mask:
        scores = self.scores(training)
        return scores > 0 if self.rule == "positive" else highest(scores, self.n_genes)

    def _coefficients(self, training: TrainingSet, targets: Floats) -> Floats:
        if self.alpha < 0:
            raise ValueError(f"alpha must not be negative, but is {self.alpha!r}.")
        energies, axes = principal_axes(training)
        # The axes sum to zero, which centres both the targets and the genes.
        dual = (targets.T @ axes / (energies + self.alpha)) @ axes.T
        return training.weighted_sums(dual) * (genes_of(training).lengths > 0)
