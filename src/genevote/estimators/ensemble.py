"""The vote of several selectors."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from genevote.arrays import Floats, Ints, Mask
from genevote.errors import unknown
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
    selectors : list of selectors or of (name, selector), default=None
        The voters: any that have `fit` and `get_support`. None stands for the paper's five, each
        with its defaults. A search reaches their parameters as `NAME__parameter`, where a name
        is that of the class in lower case, as in `make_pipeline`.
    min_votes : int, default=3
        The votes that a gene needs. The paper's E1, E2 and E3 are 2, 3 and 4.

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
    >>> X, y = [[0, 0.4], [0, 0.5], [1, 0.5], [1, 0.4]], [0, 0, 1, 1]
    >>> EnsembleSelector(min_votes=4).fit(X, y).get_support().tolist()
    [True, False]
    >>> EnsembleSelector().set_params(ridgeselector__alpha=10).selectors[3]
    RidgeSelector(alpha=10)
    """

    def __init__(self, *, selectors: Sequence[Any] | None = None, min_votes: int = 3) -> None:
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

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Its parameters, and with `deep` each voter's too."""
        params = super().get_params(deep=False)
        if deep and isinstance(self.selectors, list | tuple | None):
            for name, voter in _named(self._members()):
                theirs = voter.get_params() if hasattr(voter, "get_params") else {}
                params |= {f"{name}__{key}": value for key, value in theirs.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set its parameters, and its voters' as `NAME__parameter`."""
        super().set_params(**{key: value for key, value in params.items() if "__" not in key})
        for key, value in params.items():
            name, is_nested, parameter = key.partition("__")
            if is_nested:
                self.selectors = self._members()
                voters = dict(_named(self.selectors))
                if name not in voters:
                    raise unknown("selector", name, voters)
                voters[name].set_params(**{parameter: value})
        return self

    def _members(self) -> Sequence[Any]:
        if self.selectors is not None:
            return self.selectors
        kinds = (PCASelector, SVMRFESelector, RedundancyFilter, RidgeSelector, VarianceSelector)
        return [kind() for kind in kinds]

    def _voters(self) -> list[Selector]:
        voters = (m[1] if isinstance(m, tuple | list) else m for m in self._members())
        return [voter if isinstance(voter, Selector) else _Foreign(voter) for voter in voters]


class _Foreign(Selector):
    """Any scikit-learn selector as a voter."""

    def __init__(self, selector: Any) -> None:
        self.selector = selector

    def scores(self, training: TrainingSet) -> Floats:
        return self.choose(training).astype(float)

    def choose(self, training: TrainingSet) -> Mask:
        return training.of_labels(_support, self.selector)


def _support(X: Floats, codes: Ints, selector: Any) -> Mask:
    return clone(selector).fit(X, codes).get_support()


def _named(members: Sequence[Any]) -> list[tuple[str, Any]]:
    if all(isinstance(member, tuple | list) for member in members):
        return [(name, voter) for name, voter in members]
    return make_pipeline(*members).steps
