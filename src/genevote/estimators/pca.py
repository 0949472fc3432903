"""Selection by principal components."""

import numpy as np

from genevote.arrays import Floats, Ints, Mask
from genevote.estimators.gene_counts import gene_count
from genevote.estimators.geometry import centred_genes, nonzero, principal_axes
from genevote.estimators.selector import Selector
from genevote.estimators.training import TrainingSet


class PCASelector(Selector):
    """Keep the gene with the largest absolute loading on each leading component.

    One of the voting paper's five selectors. Two components may name the same gene. `scores_` is
    the share of the variance held by the first component that names a gene, and 0 for the others.

    Parameters
    ----------
    n_components : int or float, default=0.95
        How many components, or the share of the variance that they must hold together.

    Attributes
    ----------
    support_ : array of bool
        The genes that are kept.
    scores_ : array of float
        One score a gene, as above.
    n_features_in_, feature_names_in_
        As for any scikit-learn estimator.

    Examples
    --------
    >>> PCASelector(n_components=1).fit([[0, 0], [1, 5], [2, 9]]).get_support().tolist()
    [False, True]
    """

    needs_labels = False

    def __init__(self, *, n_components: float = 0.95) -> None:
        self.n_components = n_components

    def scores(self, training: TrainingSet) -> Floats:
        energies, _ = principal_axes(training)
        scores = np.zeros(training.n_genes)
        np.maximum.at(scores, _leading_genes(training), energies / energies.sum())
        return scores

    def choose(self, training: TrainingSet) -> Mask:
        kept = np.zeros(training.n_genes, dtype=bool)
        kept[_leading_genes(training)[: self.component_count(training)]] = True
        return kept

    def component_count(self, training: TrainingSet) -> int:
        energies, _ = principal_axes(training)
        if 0 < self.n_components < 1:
            held = np.cumsum(energies) / energies.sum()
            return int(np.searchsorted(held, self.n_components, side="right")) + 1
        return gene_count(self.n_components, len(energies))


def _leading_genes(training: TrainingSet) -> Ints:
    def compute() -> Ints:
        genes, (_, axes) = centred_genes(training), principal_axes(training)
        loadings = axes.T.astype(np.float32) @ genes.directions.T
        loadings *= (genes.lengths / nonzero(genes.lengths.max())).astype(np.float32)
        return np.abs(loadings, out=loadings).argmax(axis=1)

    return training.remembered(_leading_genes, compute)
