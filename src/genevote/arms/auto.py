"""Our own method: a short panel by forward selection, and a linear discriminant on it."""

import zlib
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from genevote.arms.recipe import Params, Recipe, Scaled, included_first, panel_size
from genevote.arrays import Ints
from genevote.estimators.discriminant import Discriminant
from genevote.estimators.moderated_t import Markers
from genevote.estimators.training import TrainingSet
from genevote.models.explanation import linear_form
from genevote.models.model import Model
from genevote.models.scaling import Scaling, compressed, unchanged, usual_cofactor

SHORTLIST = 100  # genes a class, among which the panel is chosen
LOW_RUNG, USUAL_SIZE = 2, 16  # genes a class
VALUES_FOR_A_COFACTOR = 20_000
CURVE = (1, 2, 4, 8, 16, 32)  # genes a class


@dataclass(frozen=True)
class Shortlist:
    """The best markers of one training set, which all panel sizes share."""

    genes: Ints
    scaling: Scaling
    discriminant: Discriminant
    order: Ints  # places in `genes`, as far as they have been chosen


class LadderRecipe(Recipe):
    """The discriminant of the whole panel plus that of its first genes, which so weigh most."""

    scaler = staticmethod(unchanged)  # it compresses its shortlist itself
    meanings: ClassVar[dict[str, str]] = {
        "genes_per_class": "size of the panel, for each class",
        "rungs": "with all, the first two genes a class count twice",
        "moderation": "weight of the median gene's variance in each gene's own",
        "trust": "share of the covariances between genes that is kept",
        "max_genes": "limit on the panel",
    }

    def keeps_samples(self, params: Params) -> bool:
        return False

    def fit(self, params: Params, training: TrainingSet) -> tuple[Ints, Scaled]:
        if params["rungs"] not in ("all", "top"):
            raise ValueError(f"rungs must be 'all' or 'top', not {params['rungs']!r}.")
        size = panel_size(params, training)
        shortlist = self._shortlist(params, training, size)
        places = shortlist.order[:size]
        low_rung = min(size, len(training.included) + LOW_RUNG * training.n_classes)
        rungs = [low_rung, size] if params["rungs"] == "all" else [size]
        linear = shortlist.discriminant.scorer(places, rungs)
        return shortlist.genes[places], Scaled(shortlist.scaling.of_genes(places), linear)

    def curve(self, params: Params) -> list[Params]:
        sizes = sorted({*CURVE, params["genes_per_class"]})
        return [params | {"genes_per_class": size} for size in sizes]

    def gene_details(self, params: Params, training: TrainingSet) -> dict[str, np.ndarray]:
        panel, _ = self.fit(params, training)
        order = pd.unique(np.concatenate([panel, self._ranking(params, training, None)]))
        return {"rank": np.argsort(order) + 1}

    def coefficients(self, model: Model) -> pd.DataFrame:
        """A class's score is its intercept plus the sum of coefficient × (asinh(value / cofactor)
        − centre), with `fill` for a missing value.
        """
        scaling = model.step(Scaling)
        constants = {"fill": scaling.fill, "cofactor": scaling.cofactor, "centre": scaling.offset}
        return linear_form(model).table(pd.DataFrame(constants))

    def _ranking(self, params: Params, training: TrainingSet, count: int | None) -> Ints:
        return _markers(params, training).order(count)

    def _chosen(self, discriminant: Discriminant, count: int, n_included: int) -> Ints:
        return discriminant.forward_order(count, n_included)

    def _shortlist(self, params: Params, training: TrainingSet, size: int) -> Shortlist:
        """Forward selection is nested, so a longer order serves every shorter panel."""
        count = max(size, USUAL_SIZE * training.n_classes)

        def make() -> Shortlist:
            length = max(SHORTLIST * training.n_classes, 2 * count)
            genes = included_first(self._ranking(params, training, length), training)[:length]
            raw = training.columns(genes)
            scaling = compressed(raw, _cofactor(training))
            floor = params["moderation"] * _markers(params, training).usual_variance
            fitted = Discriminant.of(scaling.apply(raw), training.codes, params["trust"], floor)
            order = self._chosen(fitted, min(count, len(genes)), len(training.included))
            return Shortlist(genes, scaling, fitted, order)

        settings = (type(self).__name__, params["moderation"], params["trust"], count)
        return training.remembered((*settings, training.codes.tobytes()), make)


class RandomGenesRecipe(LadderRecipe):
    """The same model on genes drawn at random: what any genes would achieve."""

    def _ranking(self, params: Params, training: TrainingSet, count: int | None) -> Ints:
        """Seeded by the fold's values, so that each fold has a draw of its own on any worker."""
        seed = zlib.crc32(training.columns(np.arange(1)).tobytes())
        return np.random.default_rng(seed).permutation(training.n_genes)[:count]

    def _chosen(self, discriminant: Discriminant, count: int, n_included: int) -> Ints:
        return np.arange(count)


def _markers(params: Params, training: TrainingSet) -> Markers:
    if not 0 <= params["moderation"] <= 1:
        raise ValueError(f"moderation must be between 0 and 1, not {params['moderation']!r}.")
    if not 0 <= params["trust"] < 1:
        raise ValueError(f"trust must be from 0 to below 1, not {params['trust']!r}.")
    key = (Markers, training.codes.tobytes(), params["moderation"])
    return training.remembered(
        key, lambda: Markers.of(training, _cofactor(training), params["moderation"])
    )


def _cofactor(training: TrainingSet) -> float:
    """A power of 2, so that most folds have the same one and share the compressed values."""

    def nearest_power() -> float:
        step = 1 + training.n_genes * len(training.codes) // VALUES_FOR_A_COFACTOR
        some = training.columns(np.arange(0, training.n_genes, step))
        return float(2 ** np.round(np.log2(usual_cofactor(some))))

    return training.remembered(_cofactor, nearest_power)
