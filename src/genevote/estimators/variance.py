"""Selection by variance."""

from genevote.arrays import Floats, Mask
from genevote.estimators.gene_counts import highest
from genevote.estimators.geometry import centred_genes
from genevote.estimators.selector import Selector
from genevote.estimators.training import TrainingSet


class VarianceSelector(Selector):
    """Keep the genes that vary most. One of the voting paper's five selectors.

    Parameters
    ----------
    n_genes : int or float, default=0.5
        How many genes to keep, or which share of them.

    Attributes
    ----------
    support_ : array of bool
        The genes that are kept.
    scores_ : array of float
        The variances.
    n_features_in_, feature_names_in_
        As for any scikit-learn estimator.

    Examples
    --------
    >>> VarianceSelector(n_genes=1).fit([[0, 0], [1, 5], [2, 9]]).get_support().tolist()
    [False, True]
    """

    needs_labels = False

    def __init__(self, *, n_genes: float = 0.5) -> None:
        self.n_genes = n_genes

    def scores(self, training: TrainingSet) -> Floats:
        return centred_genes(training).lengths ** 2 / len(training.codes)

    def choose(self, training: TrainingSet) -> Mask:
        return highest(self.scores(training), self.n_genes)
