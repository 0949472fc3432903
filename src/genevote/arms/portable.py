"""A model for another laboratory: it needs only the order of a short panel's genes."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd

from genevote.arms.recipe import Params, Recipe, included_first, panel_size
from genevote.arrays import Ints
from genevote.estimators.rank_discriminant import (
    Ranked,
    fit_discriminant,
    forward_order,
    rank_order,
)
from genevote.estimators.training import TrainingSet
from genevote.models.explanation import linear_form
from genevote.models.model import Model
from genevote.models.ranks import RankScorer
from genevote.models.scaling import unchanged

SHORTLIST = 32  # genes a class, among which the panel is chosen; weaker ones travel badly


class PortableRecipe(Recipe):
    scaler = staticmethod(unchanged)  # a training mean in a gap would be on one study's scale
    meanings: ClassVar[dict[str, str]] = {
        "genes_per_class": "size of the panel, for each class",
        "max_genes": "limit on the panel",
    }

    def keeps_samples(self, params: Params) -> bool:
        return False

    def fit(self, params: Params, training: TrainingSet) -> tuple[Ints, RankScorer]:
        ranked = Ranked.of(training)
        genes = _panel(ranked, _order(ranked, training), params, training)
        return genes, fit_discriminant(ranked, genes)

    def gene_details(self, params: Params, training: TrainingSet) -> dict[str, np.ndarray]:
        ranked = Ranked.of(training)
        order = _order(ranked, training)
        order = pd.unique(np.concatenate([_panel(ranked, order, params, training), order]))
        return {"rank": np.argsort(order) + 1}

    def coefficients(self, model: Model) -> pd.DataFrame:
        """A class's score is its intercept plus the sum of coefficient × rank, with 1 for the
        panel's lowest value and the mean rank for a tie. The highest score wins.
        """
        form, size = linear_form(model), len(model.panel)
        weights = form.coefficients / size
        intercepts = form.intercepts - weights.sum(axis=1) * (size + 1) / 2
        return replace(form, coefficients=weights, intercepts=intercepts).table(pd.DataFrame())

    def remarks(self, params: Params, training: TrainingSet) -> list[str]:
        if panel_size(params, training) > 1:
            return []
        return ["one gene has no order to go by, so the model makes no calls"]


def _panel(ranked: Ranked, order: Ints, params: Params, training: TrainingSet) -> Ints:
    size = panel_size(params, training)
    shortlist = order[: max(SHORTLIST * training.n_classes, 2 * size)]
    return forward_order(ranked, shortlist, size, len(training.included))


def _order(ranked: Ranked, training: TrainingSet) -> Ints:
    return included_first(rank_order(ranked), training)
