"""The arm `clinical`, which has no gene. Its covariates are added as they are for any arm."""

import numpy as np
import pandas as pd

from genevote.arms.recipe import Params, Recipe
from genevote.arrays import Ints
from genevote.estimators.training import TrainingSet
from genevote.models.explanation import linear_form
from genevote.models.linear import Linear
from genevote.models.model import Model
from genevote.models.scaling import unchanged


class NoGenesRecipe(Recipe):
    scaler = staticmethod(unchanged)  # auto's, whose inner folds are there already
    chooses_genes = False

    def keeps_samples(self, params: Params) -> bool:
        return False

    def fit(self, params: Params, training: TrainingSet) -> tuple[Ints, Linear]:
        n_classes = training.n_classes
        return np.arange(0), Linear(np.empty((n_classes, 0)), np.zeros(n_classes), slope=1.0)

    def coefficients(self, model: Model) -> pd.DataFrame:
        return linear_form(model).table(pd.DataFrame())
