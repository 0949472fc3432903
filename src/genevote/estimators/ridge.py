"""Selection by ridge regression."""

import numpy as np

from genevote.arrays import Floats, Mask
from genevote.estimators.classifier import class_contrasts
from genevote.estimators.gene_counts import highest
from genevote.estimators.geometry import centred_genes, nonzero, principal_axes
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
            key = (RidgeSelector, training.codes.tobytes(), self.alpha)
            return training.remembered(key, lambda: self._coefficients(training))
        if self.rule == "magnitude":
            return self._magnitudes(training)
        raise ValueError(f"rule must be 'positive' or 'magnitude', not {self.rule!r}.")

    def choose(self, training: TrainingSet) -> Mask:
        scores = self.scores(training)
        return scores > 0 if self.rule == "positive" else highest(scores, self.n_genes)

    def _coefficients(self, training: TrainingSet) -> Floats:
        dual = self._dual(training, training.codes.astype(float))
        return dual @ training.X * (centred_genes(training).lengths > 0)

    def _magnitudes(self, training: TrainingSet) -> Floats:
        """In single precision, as a search asks for them at every penalty that it tries."""
        dual, genes = self._dual(training, class_contrasts(training.codes)), centred_genes(training)
        size = nonzero(np.abs(dual).max())
        products = (dual / size).astype(np.float32) @ genes.directions.T
        return np.abs(products).max(axis=0) * (size * genes.lengths)

    def _dual(self, training: TrainingSet, targets: Floats) -> Floats:
        """The samples' weights, whose sums over a gene's values are its coefficients."""
        if self.alpha < 0:
            raise ValueError(f"alpha must not be negative, but is {self.alpha!r}.")
        energies, axes = principal_axes(training)
        # The axes sum to zero, which centres both the targets and the genes.
        return (targets.T @ axes / (energies + self.alpha)) @ axes.T
