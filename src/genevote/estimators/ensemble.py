"""The vote of several selectors."""

from collections.abc import Sequence

import numpy as np

from genevote.arrays import Floats, Mask
from genevote.estimators.pca import PCASelector
from genevote.estimators.redundancy import RedundancyFilter
from genevote.estimators.ridge import RidgeSelector
from genevote.estimators.selector import Selector
from genevote.estimators.svm_rfe import SVMRFESelector
from genevote.estimators.training import TrainingSet
from genevote.estimators.variance import VarianceSelector


class EnsembleSelector(Selector):
    """Keep the genes that enough selectors vote for, or those with most votes if none has enough.

    From "Cancer Classification Utilizing Voting Classifier with Ensemble Feature Selection Method
    and Transcriptomic Data". `scores_` is each gene's number of votes.

    Parameters
    ----------
    selectors : list of genevote selectors, or None
        The voters. None stands for the paper's five, each with its defaults.
    min_votes : int
        The votes that a gene needs. The paper's E1, E2 and E3 are 2, 3 and 4.

    Examples
    --------
    >>> X, y = [[0, 0.4], [0, 0.5], [1, 0.5], [1, 0.4]], [0, 0, 1, 1]
    >>> EnsembleSelector(min_votes=4).fit(X, y).get_support().tolist()
    [True, False]
    """

    def __init__(self, *, selectors: Sequence[Selector] | None = None, min_votes: int = 3) -> None:
        self.selectors = selectors
        self.min_votes = min_votes

    def scores(self, training: TrainingSet) -> Floats:
        return np.sum([voter.choose(training) for voter in self._voters()], axis=0, dtype=float)

    def choose(self, training: TrainingSet) -> Mask:
        voters = sorted(self._voters(), key=lambda voter: voter.costly_per_gene)
        if not 1 <= self.min_votes <= len(voters):
            raise ValueError(f"min_votes must be from 1 to {len(voters)}, not {self.min_votes!r}.")
        votes = np.zeros(training.n_genes, dtype=np.int16)
        for voter in voters[:-1]:
            votes += voter.choose(training)
        for needed in range(self.min_votes, 0, -1):
            # The last voter is asked only about the genes whose fate hangs on it.
            undecided = np.flatnonzero(votes == needed - 1)
            kept = votes >= needed
            kept[undecided] = voters[-1].choose_among(training, undecided)
            if kept.any():
                break
        return kept

    def _voters(self) -> Sequence[Selector]:
        if self.selectors is not None:
            return self.selectors
        kinds = (PCASelector, SVMRFESelector, RedundancyFilter, RidgeSelector, VarianceSelector)
        return [kind() for kind in kinds]
