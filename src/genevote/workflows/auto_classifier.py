"""The arm `auto` as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from genevote.arrays import Floats
from genevote.cohort.cohort import Cohort
from genevote.config.compose import compose_run
from genevote.estimators.classifier import code_classes
from genevote.evaluation.fitting import fit_split
from genevote.evaluation.results import final_model
from genevote.evaluation.splits import final_split, independent_counts
from genevote.models.steps import Calls, call

ARM = "auto"


class AutoClassifier(ClassifierMixin, BaseEstimator):
    """A short panel of marker genes, and a linear model on it.

    `fit` is the final fit of the arm `auto`, with its search of the panel's size on inner folds.
    It needs no scaler before it, and fills missing values itself. It checks nothing about the
    cohort: `compare` does that, and gives a score.

    Parameters
    ----------
    max_genes : int, default=None
        The most genes that the panel may have.
    inner_folds : int, default=5
        The folds on which each size is scored.
    normalisation : {"auto", "none", "log2", "log_cpm"}, default="auto"
        The key `transform`: what is done to each sample first. "auto" is "log_cpm" for counts.
    random_state : int, default=0
        The key `seed`, which decides the inner folds.

    Attributes
    ----------
    classes_ : array
        The classes, sorted.
    genes_ : array of str
        The panel, best first: column names, or x0, x1, ... for an array.
    support_ : array of bool
        Which columns are in the panel.
    model_ : Model
        The fitted model. Its `predict` also withholds a call for a sample on another scale.
    n_features_in_, feature_names_in_
        As for any scikit-learn estimator.

    Examples
    --------
    >>> from genevote import load_cohort
    >>> colon = load_cohort("colon")
    >>> len(AutoClassifier(max_genes=6).fit(colon.X, colon.y).genes_)
    6
    """

    def __init__(
        self,
        *,
        max_genes: int | None = None,
        inner_folds: int = 5,
        normalisation: str = "auto",
        random_state: int | None = 0,
    ) -> None:
        self.max_genes = max_genes
        self.inner_folds = inner_folds
        self.normalisation = normalisation
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Choose the genes and fit the model.

        Parameters
        ----------
        X : array or DataFrame
            Samples in rows, and genes in columns.
        y : array
            Each sample's class.
        groups : array, optional
            Each sample's patient, who stays in one inner fold.

        Returns
        -------
        AutoClassifier
            Itself.
        """
        values, labels = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        self.classes_, _ = code_classes(labels)
        names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(values.shape[1])])
        cohort = Cohort(
            pd.DataFrame(values, columns=names),
            pd.Series(labels),
            None if groups is None else pd.Series(np.asarray(groups)),
            transform=self.normalisation,
        )
        keys = {"max_genes": self.max_genes, "seed": self.random_state or 0}
        plan = compose_run({"arms": [ARM], "cv.inner_folds": self.inner_folds, **keys}).plan()
        if independent_counts(cohort.codes, cohort.units).min() < 2:  # no inner folds, so no search
            plan = plan.model_copy(
                update={"arms": [plan.arms[0].model_copy(update={"tuned": False})]}
            )
        fit = fit_split(cohort.samples, final_split(len(values)), plan)[ARM]
        self.model_ = final_model(cohort, fit)
        self.genes_ = np.array(self.model_.panel, dtype=object)
        self.support_ = np.isin(np.arange(len(names)), fit.genes)
        self._inputs = pd.Index(names).get_indexer(self.model_.genes)
        # The model sorts its classes as text, in which 10 comes before 2.
        self._model_codes = pd.Index(cohort.classes).get_indexer(list(map(str, self.classes_)))
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each sample's most probable class."""
        codes, _ = self._call(X)
        return self.classes_[np.argsort(self._model_codes)[codes]]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """One column for each of `classes_`, as if the classes were equally common."""
        _, probabilities = self._call(X)
        return probabilities[:, self._model_codes]

    def _call(self, X: ArrayLike) -> Calls:
        check_is_fitted(self)
        values = validate_data(
            self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False
        )
        return call(self.model_.steps, values[:, self._inputs])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
