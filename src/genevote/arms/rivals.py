"""The stock ensembles that the voting paper sets against its vote, on the same genes."""

from sklearn import ensemble

from genevote.arms.efsm import EnsembleGenesRecipe
from genevote.arms.folds import ArmData
from genevote.arms.recipe import Params
from genevote.estimators.stock import StockClassifier

PREFIX = "rival_"


class RivalRecipe(EnsembleGenesRecipe):
    """`estimator` names a class in `sklearn.ensemble`, and the `rival_` keys are its arguments."""

    def classifier(self, params: Params) -> StockClassifier:
        arguments = {k.removeprefix(PREFIX): v for k, v in params.items() if k.startswith(PREFIX)}
        return StockClassifier(estimator=getattr(ensemble, params["estimator"])(**arguments))

    def resolve_params(self, params: Params, data: ArmData) -> Params:
        voters = ("pca_", "rfe_", "redundancy_", "ridge_", "variance_")
        used = (*voters, "min_votes", "max_genes", "estimator", PREFIX)
        return {key: value for key, value in params.items() if key.startswith(used)}
