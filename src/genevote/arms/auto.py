"""Our own method: a short panel by forward selection, and a linear discriminant on it."""

import zlib
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from genevote.arms.recipe import Params, Recipe, included_first, panel_size
from genevote.arrays import Floats, Ints
from genevote.estimators.discriminant import Discriminant
from genevote.estimators.moderated_t import Markers
from genevote.estimators.training import TrainingSet
from genevote.models.explanation import linear_form
from genevote.models.linear import Linear
from genevote.models.model import Model
from genevote.models.scaling import Scaling, compressed

SHORTLIST = 100  # genes a class, among which the panel is chosen
LOW_RUNG = 2  # genes a class
CURVE = (1, 2, 4, 8, 16, 32)  # genes a class


@dataclass(frozen=True)
class Shortlist:
    """The best markers of one training set, which all panel sizes share."""

    genes: Ints
    discriminant: Discriminant
    order: Ints  # places in `genes`, as far as they have been chosen


class LadderRecipe(Recipe):
    """The discriminant of the whole panel plus that of its first genes, which so weigh most."""

    scaler = staticmethod(compressed)
    meanings: ClassVar[dict[str, str]] = {
        "genes_per_class": "size of the panel, for each class",
        "rungs": "with all, the first two genes a class count twice",
        "moderation": "weight of the median gene's variance in each gene's own",
        "trust": "share of the covariances between genes that is kept",
        "max_genes": "limit on the panel",
    }

    def keeps_samples(self, params: Params) -> bool:
        return False

    def fit(self, params: Params, training: TrainingSet) -> tuple[Ints, Linear]:
        if params["rungs"] not in ("all", "top"):
            raise ValueError(f"rungs must be 'all' or 'top', not {params['rungs']!r}.")
        size = panel_size(params, training)
        shortlist = self._shortlist(params, training, size)
        places = shortlist.order[:size]
        low_rung = min(size, len(training.included) + LOW_RUNG * training.n_classes)
        rungs = [low_rung, size] if params["rungs"] == "all" else [size]
        return shortlist.genes[places], shortlist.discriminant.scorer(places, rungs)

    def curve(self, params: Params) -> list[Params]:
        sizes = sorted({*CURVE, params["genes_per_class"]})
        return [params | {"genes_per_class": size} for size in sizes]

    def gene_details(self, params: Params, training: TrainingSet) -> dict[str, np.ndarray]:
        panel, _ = self.fit(params, training)
        order = pd.unique(np.concatenate([panel, self._ranking(params, training)]))
        return {"rank": np.argsort(order) + 1}

    def coefficients(self, model: Model) -> pd.DataFrame:
        """A class's score is its intercept plus the sum of coefficient × (asinh(value / cofactor)
        − centre), with `fill` for a missing value.
        """
        scaling = model.step(Scaling)
        constants = {"fill": scaling.fill, "cofactor": scaling.cofactor, "centre": scaling.offset}
        return linear_form(model).table(pd.DataFrame(constants))

    def _ranking(self, params: Params, training: TrainingSet) -> Ints:
        return _markers(params, training).order()

    def _chosen(self, discriminant: Discriminant, count: int, n_included: int) -> Ints:
        return discriminant.forward_order(count, n_included)

    def _shortlist(self, params: Params, training: TrainingSet, size: int) -> Shortlist:
        """Forward selection is nested, so a longer order serves every shorter panel."""
        count = max(size, max(CURVE) * training.n_classes)

        def make() -> Shortlist:
            ranking = included_first(self._ranking(params, training), training)
            genes = ranking[: max(SHORTLIST * training.n_classes, 2 * count)]
            floor = params["moderation"] * _markers(params, training).usual_variance
            values, trust = training.columns(genes), params["trust"]
            discriminant = Discriminant.of(values, training.codes, trust, floor)
            order = self._chosen(discriminant, min(count, len(genes)), len(training.included))
            return Shortlist(genes, discriminant, order)

        settings = (type(self).__name__, params["moderation"], params["trust"], count)
        return training.remembered((*settings, training.codes.tobytes()), make)


class RandomGenesRecipe(LadderRecipe):
    """The same model on genes drawn at random: what any genes would achieve."""

    def _ranking(self, params: Params, training: TrainingSet) -> Ints:
        return training.of_values(_random_order)

    def _chosen(self, discriminant: Discriminant, count: int, n_included: int) -> Ints:
        return np.arange(count)


def _markers(params: Params, training: TrainingSet) -> Markers:
    if not 0 <= params["moderation"] <= 1:
        raise ValueError(f"moderation must be between 0 and 1, not {params['moderation']!r}.")
    if not 0 <= params["trust"] < 1:
        raise ValueError(f"trust must be from 0 to below 1, not {params['trust']!r}.")
    return training.of_labels(Markers.of, params["moderation"])


def _random_order(X: Floats) -> Ints:
    """Seeded by the fold's values, so that each fold has a draw of its own on any worker."""
    return np.random.default_rng(zlib.crc32(X[:, 0].tobytes())).permutation(X.shape[1])
