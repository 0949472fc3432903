"""The weighted vote of an SVM, nearest neighbours and a tree."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genevote.arrays import Floats, Ints, squared_distances, squared_norms
from genevote.estimators import svm
from genevote.estimators.classifier import Classifier, ClassWeight
from genevote.estimators.gene_counts import highest
from genevote.estimators.split_genes import is_worth_screening, split_genes
from genevote.estimators.target_correlation import label_correlations
from genevote.estimators.tree import TreeClassifier
from genevote.models.tree import LEAF, Tree
from genevote.models.vote import MEMBERS, Vote


class WeightedVoteClassifier(Classifier):
    """An RBF SVM, k nearest neighbours and a decision tree vote on the class.

    From "Cancer Classification Utilizing Voting Classifier with Ensemble Feature Selection Method
    and Transcriptomic Data". The SVM and the neighbours share one distance matrix, so a fitted
    classifier keeps its training values.

    Parameters
    ----------
    weights : three numbers, default=(1.0, 1.0, 1.0)
        The weights of the SVM, the neighbours and the tree.
    voting : "hard" or "soft", default="hard"
        Hard sums the members' calls: `predict_proba` gives vote shares, and a tie goes to the
        first class. Soft averages their probabilities, and fits the SVM one class against the rest.
    C : float, default=1.0
        The SVM's penalty.
    gamma_factor : float, default=1.0
        The SVM's gamma, as a multiple of scikit-learn's "scale".
    n_neighbors : int, default=3
        Neighbours to ask, or all training samples if there are fewer.
    max_depth : int or None, default=2
        The tree's depth.
    tree_genes : int or None, default=None
        The tree splits only on so many genes, those that correlate most with the label.
    class_weight : None, "balanced" or dict, default=None
        The classes' weights, in all three members.
    random_state : int or None, default=0
        The tree's seed.

    Attributes
    ----------
    classes_ : array
        The classes, sorted.
    scorer_ : Vote
        The fitted members, as plain data.
    n_features_in_, feature_names_in_
        As for any scikit-learn estimator.

    Examples
    --------
    >>> X, y = [[0.0], [0.1], [0.2], [0.8], [0.9], [1.0]], ["normal"] * 3 + ["tumor"] * 3
    >>> WeightedVoteClassifier(weights=(3, 2, 1)).fit(X, y).predict([[0.7]]).tolist()
    ['tumor']
    """

    keeps_samples = True

    def __init__(
        self,
        *,
        weights: Sequence[float] = (1.0, 1.0, 1.0),
        voting: str = "hard",
        C: float = 1.0,
        gamma_factor: float = 1.0,
        n_neighbors: int = 3,
        max_depth: int | None = 2,
        tree_genes: int | None = None,
        class_weight: ClassWeight = None,
        random_state: int | None = 0,
    ) -> None:
        self.weights = weights
        self.voting = voting
        self.C = C
        self.gamma_factor = gamma_factor
        self.n_neighbors = n_neighbors
        self.max_depth = max_depth
        self.tree_genes = tree_genes
        self.class_weight = class_weight
        self.random_state = random_state

    def learn(self, X: Floats, codes: Ints) -> Vote:
        self.check_parameters()
        centre = X.mean(axis=0)
        samples = X - centre
        norms = squared_norms(samples)
        variance = norms.sum() / X.size + centre.var()
        gamma = self.gamma_factor / (X.shape[1] * variance) if variance > 0 else 1.0

        weights = self._sample_weights(codes, self.class_weight)
        kernel = squared_distances(samples, samples, norms)
        np.exp(np.multiply(kernel, -gamma, out=kernel), out=kernel)
        fit_svm = svm.fit_pairs if self.voting == "hard" else svm.fit_against_rest
        dual_coefficients, intercepts = fit_svm(kernel, codes, self.C, weights)
        return Vote(
            weights=list(self.weights),
            is_soft=self.voting == "soft",
            centre=centre,
            samples=samples,
            gamma=gamma,
            dual_coefficients=dual_coefficients,
            intercepts=intercepts,
            slope=svm.MARGIN_SLOPE,
            n_neighbors=self.n_neighbors,
            ballots=np.eye(codes.max() + 1)[codes] * weights[:, None],
            tree=self._tree(X, codes, weights),
        )

    def _tree(self, X: Floats, codes: Ints, weights: Floats) -> Tree:
        learner = TreeClassifier(max_depth=self.max_depth, random_state=self.random_state)
        if (genes := self._genes_for_tree(X, codes)) is None:
            return learner.learn_weighted(X, codes, weights)
        tree = learner.learn_weighted(X[:, genes], codes, weights)
        splits = tree.left != LEAF
        in_panel = tree.genes.copy()
        in_panel[splits] = genes[tree.genes[splits]]
        return replace(tree, genes=in_panel)

    def _genes_for_tree(self, X: Floats, codes: Ints) -> Ints | None:
        """None stands for all."""
        if self.tree_genes is not None and self.tree_genes < X.shape[1]:
            return np.flatnonzero(highest(label_correlations(X, codes), self.tree_genes))
        if self.class_weight is None and self.max_depth and is_worth_screening(X, self.max_depth):
            return split_genes(X, codes, self.max_depth)
        return None

    def check_parameters(self) -> None:
        if self.voting not in ("hard", "soft"):
            raise ValueError(f"voting must be 'hard' or 'soft', not {self.voting!r}.")
        if len(self.weights) != len(MEMBERS) or min(self.weights) < 0 or sum(self.weights) <= 0:
            raise ValueError("weights must be three numbers, none negative and not all zero.")
        if self.n_neighbors < 1 or self.gamma_factor <= 0:
            raise ValueError("n_neighbors and gamma_factor must be positive.")


def weights_by_rank(accuracies: Floats, weights: Sequence[float]) -> list[float]:
    """Hand out the weights so that the most accurate member gets the largest.

    Of two equally accurate members, the later one gets more.

    >>> weights_by_rank(np.array([0.9, 0.7, 0.8]), [1, 2, 3])
    [3, 1, 2]
    """
    ranks = np.argsort(np.argsort(accuracies, kind="stable"))
    return [sorted(weights)[rank] for rank in ranks]
