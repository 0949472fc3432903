"""Our own method: a ladder of logistic regressions on the best marker genes."""

import zlib

import numpy as np
import pandas as pd

from genevote.arms.recipe import Params, Recipe, panel_size
from genevote.arrays import Floats, Ints
from genevote.estimators.ladder import LadderClassifier, Rung, averaged, fit_rung
from genevote.estimators.moderated_t import marker_order
from genevote.estimators.training import TrainingSet
from genevote.models.linear import Linear
from genevote.models.model import Model
from genevote.models.scaling import Scaling, compressed


class LadderRecipe(Recipe):
    scaler = staticmethod(compressed)

    def order(self, params: Params, training: TrainingSet) -> Ints:
        if not 0 <= params["moderation"] <= 1:
            raise ValueError(f"moderation must be between 0 and 1, not {params['moderation']!r}.")
        return training.of_labels(marker_order, params["moderation"])

    def genes(self, params: Params, training: TrainingSet) -> Ints:
        return self.order(params, training)[: self._sizes(params, training)[-1]]

    def classifier(self, params: Params) -> LadderClassifier:
        return LadderClassifier(C=params["logistic_c"])

    def fit(self, params: Params, training: TrainingSet) -> tuple[Ints, Linear]:
        """As `LadderClassifier.learn`, but a fold's trials share their rungs."""
        genes, sizes = self.genes(params, training), self._sizes(params, training)
        rungs = [_rung(training, genes[:size], params["logistic_c"]) for size in sizes]
        return genes, averaged(rungs, len(genes))

    def curve(self, params: Params) -> list[Params]:
        return [params | {"genes_per_class": 2**doublings} for doublings in range(10)]

    def gene_details(self, params: Params, training: TrainingSet) -> dict[str, np.ndarray]:
        return {"rank": np.argsort(self.order(params, training)) + 1}

    def coefficients(self, model: Model) -> pd.DataFrame:
        """A class's score is its intercept plus the sum of coefficient × (asinh(value / cofactor)
        − centre), with `fill` for a missing value. The highest score wins.
        """
        scaling, linear, order = model.step(Scaling), model.step(Linear), model.scorer_columns
        genes = pd.DataFrame(
            {
                "gene": model.panel,
                "fill": scaling.fill,
                "cofactor": scaling.cofactor,
                "centre": scaling.offset,
            }
        )
        names = [f"coefficient_{name}" for name in model.classes]
        genes[names] = linear.coefficients[order].T
        intercepts = dict(zip(names, linear.intercepts[order], strict=True))
        constant = pd.DataFrame([{"gene": "(intercept)", **intercepts}])
        return pd.concat([genes, constant], ignore_index=True)

    def _sizes(self, params: Params, training: TrainingSet) -> list[int]:
        """One gene a class, doubled up to the panel's size; or that size alone."""
        n_classes, largest = int(training.codes.max()) + 1, panel_size(params, training)
        sizes = sorted({min(n_classes * 2**doublings, largest) for doublings in range(20)})
        if params["rungs"] not in ("all", "top"):
            raise ValueError(f"rungs must be 'all' or 'top', not {params['rungs']!r}.")
        return sizes if params["rungs"] == "all" else sizes[-1:]


class RandomGenesRecipe(LadderRecipe):
    """The same ladder on genes drawn at random: what any genes would achieve."""

    def order(self, params: Params, training: TrainingSet) -> Ints:
        return training.of_values(_random_order)


def _rung(training: TrainingSet, genes: Ints, C: float) -> Rung:
    key = ("rung", genes.tobytes(), training.codes.tobytes(), C)
    return training.remembered(key, lambda: fit_rung(training.columns(genes), training.codes, C))


def _random_order(X: Floats) -> Ints:
    """Seeded by the fold's values, so that each fold has a draw of its own on any worker."""
    return np.random.default_rng(zlib.crc32(X[:, 0].tobytes())).permutation(X.shape[1])
