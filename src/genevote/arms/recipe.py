"""The contract of an arm's module."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from genevote.arms.folds import ArmData, Fold
from genevote.arrays import Floats, Ints
from genevote.errors import InputError
from genevote.estimators.moderated_t import marker_order
from genevote.estimators.training import TrainingSet
from genevote.models.linear import Linear
from genevote.models.model import Model
from genevote.models.scaling import Scaling, min_max
from genevote.models.steps import Scorer

if TYPE_CHECKING:  # they import scikit-learn, which auto and portable do without
    from genevote.estimators.classifier import Classifier
    from genevote.estimators.selector import Selector

Params = dict[str, Any]


class FitError(InputError):
    """A user's estimator failed on these values and samples."""


@dataclass(frozen=True, eq=False)
class Scaled(Scorer):
    """For a recipe that scales its panel alone. A model gets the two as steps of their own."""

    scaling: Scaling
    scorer: Scorer

    def apply(self, X: Floats) -> Floats:
        return self.scorer.apply(self.scaling.apply(X))

    def as_linear(self) -> Linear | None:
        return self.scorer.as_linear()


class Recipe:
    """How values for the parameters in an arm's YAML file become a selector and a classifier."""

    scaler = staticmethod(min_max)  # arms with the same scaler share their folds' scores
    is_built_in = True  # it fits any matrix, and its models can always be stored
    chooses_genes = True  # and so can obey `max_genes` and `include`
    paper = ""  # the one whose method it is
    meanings: ClassVar[dict[str, str]] = {}  # of its parameters, for the report

    def selector(self, params: Params) -> "Selector | None":
        """The arm's selector, or `None` to keep every gene."""
        return None

    def classifier(self, params: Params) -> "Classifier":
        """The arm's classifier. A recipe that has its own `fit` needs none."""
        raise NotImplementedError

    def keeps_samples(self, params: Params) -> bool:
        """Whether its models hold the training samples' values."""
        return self.classifier(params).keeps_samples

    def held_in_memory(self, inner_folds: int) -> tuple[float, float]:
        """Its own copies of the matrix, and its matrices of samples × samples."""
        return 0, 0

    def resolve_params(self, params: Params, data: ArmData) -> Params:
        """Complete the fixed values with those that the method takes from its training samples."""
        return params

    def in_counts(self, params: Params, training: TrainingSet) -> Params:
        """With each share of the genes or of their variance as the count that it comes to."""
        return params

    def curve(self, params: Params) -> list[Params]:
        """These values at other panel sizes, for the curve of accuracy against size."""
        return []

    def gene_details(self, params: Params, training: TrainingSet) -> dict[str, np.ndarray]:
        """Per-gene columns for genes.csv."""
        selector = self.selector(params)
        return {} if selector is None else {"score": selector.scores(training)}

    def coefficients(self, model: Model) -> pd.DataFrame | None:
        """The final model as a table, where one table can hold all of it."""
        return None

    def remarks(self, params: Params, training: TrainingSet) -> list[str]:
        """What a user should know about this fit."""
        return []

    def genes(self, params: Params, training: TrainingSet) -> Ints:
        """The selector's and the included ones. Past `max_genes`, the best markers among them."""
        selector = self.selector(params)
        if selector is None:
            return np.arange(training.n_genes)
        kept = selector.choose(training).copy()
        kept[training.included] = True
        genes = np.flatnonzero(kept)
        if len(genes) <= (params.get("max_genes") or np.inf):
            return genes
        key = (marker_order, training.codes.tobytes())
        order = included_first(training.remembered(key, lambda: marker_order(training)), training)
        return np.sort(order[np.isin(order, genes)][: params["max_genes"]])

    def fit(self, params: Params, training: TrainingSet) -> tuple[Ints, Scorer]:
        """The one way from values to a model: trials, outer folds and the final fit all take it."""
        genes = self.genes(params, training)
        return genes, self.classifier(params).learn(training.columns(genes), training.codes)

    def inner_prediction(self, params: Params, fold: Fold) -> tuple[int, Floats]:
        """The panel's size, and the probabilities of the fold's test samples."""
        genes, scorer = self.fit(params, fold.training)
        return len(genes), scorer.apply(fold.test.columns(genes))


def panel_size(params: Params, training: TrainingSet) -> int:
    """`genes_per_class` for each class, as far as `max_genes` and the matrix allow."""
    caps = [params["genes_per_class"] * training.n_classes, params["max_genes"], training.n_genes]
    size = min(cap for cap in caps if cap is not None)
    if size < 1 or size % 1:
        raise ValueError("genes_per_class and max_genes must be whole numbers from 1 up.")
    return max(int(size), len(training.included))


def included_first(order: Ints, training: TrainingSet) -> Ints:
    return np.concatenate([training.included, order[~np.isin(order, training.included)]])
