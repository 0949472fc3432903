"""Any scikit-learn classifier or pipeline."""

import warnings
from textwrap import shorten
from typing import Any

from sklearn.base import clone

from genevote.arms.recipe import FitError, Params, Recipe
from genevote.arrays import Ints
from genevote.estimators.pipeline import may_keep_samples, on_its_genes
from genevote.estimators.training import TrainingSet
from genevote.models.scaling import filled
from genevote.models.steps import Scorer

LONGEST_REMARK = 160


class PipelineRecipe(Recipe):
    scaler = staticmethod(filled)  # scaling is the pipeline's own business
    is_built_in = False
    chooses_genes = False

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator
        self._warnings: list[str] = []

    def fit(self, params: Params, training: TrainingSet) -> tuple[Ints, Scorer]:
        X = training.X
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                fitted = self._configured(params).fit(X.copy(), training.codes)
                result = on_its_genes(fitted, X)
            except MemoryError:
                raise
            except Exception as error:  # a user's code may raise anything
                raise FitError(f"{type(error).__name__}: {_one_line(error)}") from error
        self._warnings = [
            shorten(str(warning.message), LONGEST_REMARK, placeholder=" …") for warning in caught
        ]
        return result

    def remarks(self, params: Params, training: TrainingSet) -> list[str]:
        """The last fit's warnings, which would otherwise be printed for every trial."""
        return [f"it warned: {text.rstrip('.')}" for text in dict.fromkeys(self._warnings)][:3]

    def keeps_samples(self, params: Params) -> bool:
        return may_keep_samples(self.estimator)

    def _configured(self, params: Params) -> Any:
        """Seeded, so that a run repeats."""
        estimator = clone(self.estimator).set_params(**params)
        settings = estimator.get_params()
        unseeded = [k for k, v in settings.items() if k.endswith("random_state") and v is None]
        return estimator.set_params(**dict.fromkeys(unseeded, 0))


def _one_line(message: object) -> str:
    return " ".join(str(message).split())
