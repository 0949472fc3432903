"""The baseline: a linear SVM on every standardised gene."""

from genevote.arms.recipe import Params, Recipe
from genevote.estimators.linear_svm import LinearSVMClassifier
from genevote.models.scaling import standard


class AllGenesRecipe(Recipe):
    scaler = staticmethod(standard)
    chooses_genes = False

    def classifier(self, params: Params) -> LinearSVMClassifier:
        return LinearSVMClassifier(C=params["svm_c"])

    def held_in_memory(self, inner_folds: int) -> tuple[float, float]:
        return 0, 2
