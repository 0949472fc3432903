"""The voting paper: five selectors vote on genes, and three classifiers on the class."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from genevote.arms.folds import ArmData, Fold
from genevote.arms.recipe import Params, Recipe
from genevote.arrays import Floats, Ints
from genevote.estimators.ensemble import EnsembleSelector
from genevote.estimators.pca import PCASelector
from genevote.estimators.redundancy import RedundancyFilter
from genevote.estimators.ridge import RidgeSelector
from genevote.estimators.selector import Selector
from genevote.estimators.svm_rfe import SVMRFESelector
from genevote.estimators.training import TrainingSet
from genevote.estimators.variance import VarianceSelector
from genevote.estimators.vote import WeightedVoteClassifier, weights_by_rank
from genevote.models.vote import MEMBERS, Vote

WEIGHT_KEYS = [f"weight_{member}" for member in MEMBERS]
MOST_VALUES_KEPT = 4_000_000  # a fitted vote holds its samples, and each inner fold keeps one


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

    def fit(self, params: Params, training: TrainingSet) -> tuple[Ints, Vote]:
        """Trials in a row that differ only in their weights share the fitted members."""
        genes, classifier = self.genes(params, training), self.classifier(params)

        def learn() -> Vote:
            return classifier.learn(training.columns(genes), training.codes)

        if len(genes) * len(training.codes) > MOST_VALUES_KEPT:
            return genes, learn()
        classifier.check_parameters()
        key = repr({name: value for name, value in params.items() if name not in WEIGHT_KEYS})
        return genes, replace(training.latest(key, learn), weights=list(classifier.weights))

    def resolve_params(self, params: Params, data: ArmData) -> Params:
        """Rank the members on the inner folds, and turn shares into this fold's counts."""
        right = np.zeros(len(MEMBERS))
        for inner in data.inner_folds:
            genes = self.genes(params, inner.training)
            calls = self.member_outputs(params, genes, inner).argmax(axis=2)
            right += (calls == inner.test.codes).sum(axis=1)
        weights = weights_by_rank(right, [params[key] for key in WEIGHT_KEYS])
        voters = self.voters(params)
        counts = {
            f"{name}_genes": max(1, int(voters[name].choose(data.training).sum()))
            for name in ("rfe", "ridge", "variance")
        }
        pca = PCASelector(n_components=params["pca_components"])
        counts["pca_components"] = max(1, pca.component_count(data.training))
        return params | counts | dict(zip(WEIGHT_KEYS, weights, strict=True))

    def member_outputs(self, params: Params, genes: Ints, fold: Fold) -> Floats:
        vote = self.classifier(params).learn(fold.training.columns(genes), fold.training.codes)
        return vote.member_outputs(fold.test.columns(genes))
