"""The correlation paper: a filter on |r| with the label, then a tree."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from genevote.arms.folds import ArmData, Fold
from genevote.arms.recipe import Params, Recipe
from genevote.estimators.target_correlation import TargetCorrelationSelector
from genevote.estimators.training import TrainingSet
from genevote.estimators.tree import TreeClassifier


class CorrelationRecipe(Recipe):
    paper = (
        "The correlation paper, whose filter on Pearson's correlation coefficient is pcc for "
        "short, is “An Efficient Cancer Classification Model Using Microarray and High-Dimensional "
        "Data”."
    )
    meanings: ClassVar[dict[str, str]] = {
        "threshold": "correlation with the label that a gene needs",
        "max_depth": "limit on the tree's depth",
        "grid_min_depth": "lowest depth in the paper's grid search",
        "grid_max_depth": "highest depth in it",
        "grid_folds": "its folds",
        "min_samples_leaf": "fewest samples in a leaf",
        "criterion": "measure of a split's quality",
        "class_weight": "weights of the classes",
    }

    def selector(self, params: Params) -> TargetCorrelationSelector:
        return TargetCorrelationSelector(threshold=params["threshold"])

    def classifier(self, params: Params) -> TreeClassifier:
        keys = ("max_depth", "min_samples_leaf", "criterion", "class_weight")
        return TreeClassifier(**{key: params[key] for key in keys})

    def resolve_params(self, params: Params, data: ArmData) -> Params:
        """Unless a depth is given, take it from the paper's grid search."""
        if params["max_depth"] is not None:
            return params
        return params | {
            "max_depth": self.best_depth(params, data.other_folds(params["grid_folds"]))
        }

    def best_depth(self, params: Params, folds: Iterable[Fold]) -> int:
        """The depth of the grid with the best mean accuracy; of equal ones, the smallest."""
        depths = range(params["grid_min_depth"], params["grid_max_depth"] + 1)
        accuracy = np.zeros(len(depths))
        for inner in folds:
            genes = self.genes(params, inner.training)
            values, test_values = inner.training.columns(genes), inner.test.columns(genes)
            for place, depth in enumerate(depths):
                classifier = self.classifier(params | {"max_depth": depth})
                tree = classifier.learn(values, inner.training.codes)
                score = np.mean(tree.apply(test_values).argmax(axis=1) == inner.test.codes)
                if tree.depth() < depth:  # fully grown: deeper limits give this tree
                    accuracy[place:] += score
                    break
                accuracy[place] += score
        return depths[int(accuracy.round(9).argmax())]

    def remarks(self, params: Params, training: TrainingSet) -> list[str]:
        if self.selector(params).scores(training).max() >= params["threshold"]:
            return []
        return ["no gene reached the threshold, so the best one was kept"]
