"""The voting paper: five selectors vote on genes, and three classifiers on the class."""

from typing import ClassVar

import numpy as np

from genevote.arms.folds import ArmData, Fold
from genevote.arms.recipe import Params, Recipe
from genevote.arrays import Floats, Ints
from genevote.estimators.ensemble import EnsembleSelector
from genevote.estimators.gene_counts import gene_count
from genevote.estimators.pca import PCASelector
from genevote.estimators.redundancy import RedundancyFilter
from genevote.estimators.ridge import RidgeSelector
from genevote.estimators.selector import Selector
from genevote.estimators.svm_rfe import SVMRFESelector
from genevote.estimators.training import TrainingSet
from genevote.estimators.variance import VarianceSelector
from genevote.estimators.vote import WeightedVoteClassifier, weights_by_rank
from genevote.models.vote import MEMBERS, weighted_vote

WEIGHT_KEYS = [f"weight_{member}" for member in MEMBERS]


class EnsembleGenesRecipe(Recipe):
    """The genes of the five selectors' vote, for any classifier."""

    paper = (
        "The voting paper, whose ensemble feature selection method is efsm for short, is "
        "“Cancer Classification Utilizing Voting Classifier with Ensemble Feature Selection Method "
        "and Transcriptomic Data”."
    )
    meanings: ClassVar[dict[str, str]] = {
        "pca_components": "principal components, each of which votes for a gene",
        "rfe_genes": "genes that SVM-RFE votes for",
        "rfe_step": "share of the genes that SVM-RFE drops a round",
        "redundancy_threshold": "correlation above which a gene is redundant",
        "ridge_rule": "which ridge coefficients get a vote",
        "ridge_alpha": "ridge penalty",
        "ridge_genes": "genes that ridge regression votes for",
        "variance_genes": "genes that the variance filter votes for",
        "min_votes": "votes of the five that a gene needs",
        "voting": "hard counts calls, and soft averages probabilities",
        "weight_svm": "weight of the SVM; the paper gives 3, 2 and 1 by accuracy",
        "weight_knn": "weight of the nearest neighbours, likewise",
        "weight_tree": "weight of the tree, likewise",
        "svm_c": "the SVM's C",
        "svm_gamma_factor": "the SVM's gamma, as a multiple of the default",
        "n_neighbors": "nearest neighbours",
        "max_depth": "limit on the tree's depth",
        "tree_genes": "best genes of the panel that the tree may split on",
        "class_weight": "weights of the classes",
    }

    def voters(self, params: Params) -> dict[str, Selector]:
        return {
            "pca": PCASelector(n_components=params["pca_components"]),
            "rfe": SVMRFESelector(n_genes=params["rfe_genes"], step=params["rfe_step"]),
            "redundancy": RedundancyFilter(threshold=params["redundancy_threshold"]),
            "ridge": RidgeSelector(
                alpha=params["ridge_alpha"],
                rule=params["ridge_rule"],
                n_genes=params["ridge_genes"],
            ),
            "variance": VarianceSelector(n_genes=params["variance_genes"]),
        }

    def selector(self, params: Params) -> EnsembleSelector:
        voters = list(self.voters(params).values())
        return EnsembleSelector(selectors=voters, min_votes=params["min_votes"])

    def held_in_memory(self, inner_folds: int) -> tuple[float, float]:
        return 0.4 * inner_folds, 3 * inner_folds + 5

    def gene_details(self, params: Params, training: TrainingSet) -> dict[str, np.ndarray]:
        voters = self.voters(params).items()
        return {
            "votes": self.selector(params).scores(training).astype(int),
            **{f"vote_{name}": voter.choose(training) for name, voter in voters},
            **{f"score_{name}": voter.scores(training) for name, voter in voters},
        }


class VotingRecipe(EnsembleGenesRecipe):
    def classifier(self, params: Params) -> WeightedVoteClassifier:
        return WeightedVoteClassifier(
            weights=[params[key] for key in WEIGHT_KEYS],
            voting=params["voting"],
            C=params["svm_c"],
            gamma_factor=params["svm_gamma_factor"],
            n_neighbors=params["n_neighbors"],
            max_depth=params["max_depth"],
            tree_genes=params["tree_genes"],
            class_weight=params["class_weight"],
        )

    def inner_prediction(self, params: Params, fold: Fold) -> tuple[int, Floats]:
        classifier = self.classifier(params)
        classifier.check_parameters()
        size, outputs = self._members_on(params, fold)
        return size, weighted_vote(outputs, classifier.weights)

    def resolve_params(self, params: Params, data: ArmData) -> Params:
        """Rank the members on the inner folds, and turn shares into this fold's counts."""
        right = np.zeros(len(MEMBERS))
        for inner in data.inner_folds:
            _, outputs = self._members_on(params, inner)
            right += (outputs.argmax(axis=2) == inner.test.codes).sum(axis=1)
        weights = weights_by_rank(right, [params[key] for key in WEIGHT_KEYS])
        return self.in_counts(params, data.training) | dict(zip(WEIGHT_KEYS, weights, strict=True))

    def in_counts(self, params: Params, training: TrainingSet) -> Params:
        counts = {
            f"{name}_genes": gene_count(params[f"{name}_genes"], training.n_genes)
            for name in ("rfe", "ridge", "variance")
        }
        if params["ridge_rule"] == "positive":
            counts["ridge_genes"] = max(1, int(self.voters(params)["ridge"].choose(training).sum()))
        pca = PCASelector(n_components=params["pca_components"])
        return params | counts | {"pca_components": max(1, pca.component_count(training))}

    def member_outputs(self, params: Params, genes: Ints, fold: Fold) -> Floats:
        vote = self.classifier(params).learn(fold.training.columns(genes), fold.training.codes)
        return vote.member_outputs(fold.test.columns(genes))

    def _members_on(self, params: Params, fold: Fold) -> tuple[int, Floats]:
        """The panel's size and the members' outputs, which all weights share."""

        def compute() -> tuple[int, Floats]:
            genes = self.genes(params, fold.training)
            return len(genes), self.member_outputs(params, genes, fold)

        settings = sorted(item for item in params.items() if item[0] not in WEIGHT_KEYS)
        return fold.test.remembered((repr(settings), fold.training.codes.tobytes()), compute)
