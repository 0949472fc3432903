"""An arm's final fit as a scikit-learn estimator."""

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
from genevote.evaluation.final_models import final_models
from genevote.evaluation.fitting import fit_split
from genevote.evaluation.splits import final_split, independent_counts
from genevote.models.steps import Calls, call


class ArmClassifier(ClassifierMixin, BaseEstimator):
    """A subclass's `fit` calls `_fit_arm`, which takes the path that a run takes."""

    def _fit_arm(
        self,
        arm: str,
        keys: dict[str, Any],
        X: ArrayLike,
        y: ArrayLike,
        *,
        groups: ArrayLike | None,
        studies: ArrayLike | None = None,
        transform: str = "none",
    ) -> Self:
        values, labels = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        self.classes_, _ = code_classes(labels)
        names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(values.shape[1])])
        cohort = Cohort(
            pd.DataFrame(values, columns=names),
            pd.Series(labels),
            None if groups is None else pd.Series(np.asarray(groups)),
            folds=None if studies is None else pd.Series(np.asarray(studies)),
            transform=transform,
        )
        plan = compose_run({"arms": [arm], **keys}).plan()
        if independent_counts(cohort.codes, cohort.units).min() < 2:  # there can be no inner folds
            plan = plan.model_copy(
                update={
                    "arms": [plan.arms[0].model_copy(update={"tuned": False, "calibration": None})]
                }
            )
        fits = fit_split(cohort.samples, final_split(len(values)), plan)
        self.model_ = final_models(cohort, plan, fits)[arm]
        self.genes_ = np.array(self.model_.panel, dtype=object)
        self.support_ = np.isin(np.arange(len(names)), fits[arm].genes)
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
