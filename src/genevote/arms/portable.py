"""A model for another laboratory: it needs only the order of a short panel's genes."""

import numpy as np

from genevote.arms.recipe import Params, Recipe
from genevote.arrays import Ints
from genevote.estimators.rank_discriminant import fit_discriminant, rank_order
from genevote.estimators.training import TrainingSet
from genevote.models.ranks import RankScorer
from genevote.models.scaling import unchanged


class PortableRecipe(Recipe):
    scaler = staticmethod(unchanged)  # a training mean in a gap would be on one study's scale

    def keeps_samples(self, params: Params) -> bool:
        return False

    def genes(self, params: Params, training: TrainingSet) -> Ints:
        n_classes = int(training.codes.max()) + 1
        caps = [params["genes_per_class"] * n_classes, params["max_genes"], training.n_genes]
        size = min(cap for cap in caps if cap is not None)
        if size < 1 or size % 1:
            raise ValueError("genes_per_class and max_genes must be whole numbers from 1 up.")
        return training.of_labels(rank_order)[: int(size)]

    def fit(self, params: Params, training: TrainingSet) -> tuple[Ints, RankScorer]:
        genes = self.genes(params, training)
        return genes, fit_discriminant(training.columns(genes), training.codes)

    def gene_details(self, params: Params, training: TrainingSet) -> dict[str, np.ndarray]:
        return {"rank": np.argsort(training.of_labels(rank_order)) + 1}
