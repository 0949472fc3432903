"""The weighted vote of an SVM, nearest neighbours and a tree."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.models import svm
from genevote.models.base import Classifier, ClassWeight
from genevote.models.tree import TreeClassifier

MEMBERS = ("svm", "knn", "tree")


class WeightedVoteClassifier(Classifier):
    """An RBF SVM, k nearest neighbours and a decision tree vote on the class.

    From "Cancer Classification Utilizing Voting Classifier with Ensemble Feature Selection Method
    and Transcriptomic Data". The SVM and the neighbours share one distance matrix, so a fitted
    classifier keeps its training values.

    Parameters
    ----------
    weights : three numbers
        The weights of the SVM, the neighbours and the tree.
    voting : "hard" or "soft"
        Hard sums the members' calls: `predict_proba` gives vote shares, and a tie goes to the
        first class. Soft averages their probabilities, and fits the SVM one class against the rest.
    C : float
        The SVM's penalty.
    gamma_factor : float
        The SVM's gamma, as a multiple of scikit-learn's "scale".
    n_neighbors : int
        Neighbours to ask, or all training samples if there are fewer.
    max_depth : int or None
        The tree's depth.
    class_weight : None, "balanced" or dict
        The classes' weights, in all three members.
    random_state : int or None
        The tree's seed.

    Examples
    --------
    >>> X, y = [[0.0], [0.1], [0.2], [0.8], [0.9], [1.0]], ["normal"] * 3 + ["tumor"] * 3
    >>> WeightedVoteClassifier(weights=(3, 2, 1)).fit(X, y).predict([[0.7]]).tolist()
    ['tumor']
    """

    def __init__(
        self,
        *,
        weights: Sequence[float] = (1.0, 1.0, 1.0),
        voting: str = "hard",
        C: float = 1.0,
        gamma_factor: float = 1.0,
        n_neighbors: int = 3,
        max_depth: int | None = 2,
        class_weight: ClassWeight = None,
        random_state: int | None = 0,
    ) -> None:
        self.weights = weights
        self.voting = voting
        self.C = C
        self.gamma_factor = gamma_factor
        self.n_neighbors = n_neighbors
        self.max_depth = max_depth
        self.class_weight = class_weight
        self.random_state = random_state

    @property
    def keeps_samples(self) -> bool:
        return True

    def learn(self, X: Floats, codes: Ints) -> Self:
        self._check_parameters()
        # Centred, because squared distances from dot products lose digits far from the origin.
        self.centre_ = X.mean(axis=0)
        self.samples_ = X - self.centre_
        self.squared_norms_ = np.einsum("ij,ij->i", self.samples_, self.samples_)
        variance = self.squared_norms_.sum() / X.size + self.centre_.var()
        self.gamma_ = self.gamma_factor / (X.shape[1] * variance) if variance > 0 else 1.0

        weights = self._sample_weights(codes, self.class_weight)
        self.ballots_ = np.eye(codes.max() + 1)[codes] * weights[:, None]
        kernel = np.exp(-self.gamma_ * self._squared_distances(self.samples_))
        fit_svm = svm.fit_pairs if self.voting == "hard" else svm.fit_against_rest
        self.dual_coef_, self.intercept_ = fit_svm(kernel, codes, self.C, weights)
        tree = TreeClassifier(max_depth=self.max_depth, random_state=self.random_state)
        self.tree_ = tree.learn_weighted(X, codes, weights)
        return self

    def member_outputs(self, X: Floats) -> Floats:
        """Members × samples × classes: one-hot calls in a hard vote, else probabilities."""
        distances = self._squared_distances(X - self.centre_)
        margins = np.exp(-self.gamma_ * distances) @ self.dual_coef_ + self.intercept_
        nearest = np.argsort(distances, axis=1, kind="stable")[:, : self.n_neighbors]
        neighbours = self.ballots_[nearest].sum(axis=1)
        leaves = self.tree_.probabilities(X)
        if self.voting == "soft":
            neighbours /= neighbours.sum(axis=1, keepdims=True)
            return np.stack([svm.margin_probabilities(margins), neighbours, leaves])
        n_classes = self.ballots_.shape[1]
        calls = [svm.pair_winners(margins, n_classes), neighbours.argmax(1), leaves.argmax(1)]
        return np.eye(n_classes)[np.stack(calls)]

    def probabilities(self, X: Floats) -> Floats:
        return weighted_vote(self.member_outputs(X), self.weights)

    def _squared_distances(self, centred: Floats) -> Floats:
        norms = np.einsum("ij,ij->i", centred, centred)
        return np.maximum(norms[:, None] + self.squared_norms_ - 2 * (centred @ self.samples_.T), 0)

    def _check_parameters(self) -> None:
        if self.voting not in ("hard", "soft"):
            raise ValueError(f"voting must be 'hard' or 'soft', not {self.voting!r}.")
        if len(self.weights) != len(MEMBERS) or min(self.weights) < 0 or sum(self.weights) <= 0:
            raise ValueError("weights must be three numbers, none negative and not all zero.")
        if self.n_neighbors < 1 or self.gamma_factor <= 0:
            raise ValueError("n_neighbors and gamma_factor must be positive.")


def weighted_vote(member_outputs: Floats, weights: Sequence[float]) -> Floats:
    """Each class's share of the members' weighted outputs."""
    return (member_outputs * np.reshape(weights, (-1, 1, 1))).sum(axis=0) / sum(weights)


def weights_by_rank(accuracies: Floats, weights: Sequence[float]) -> list[float]:
    """Hand out the weights so that the most accurate member gets the largest.

    Of two equally accurate members, the later one gets more.

    >>> weights_by_rank(np.array([0.9, 0.7, 0.8]), [1, 2, 3])
    [3, 1, 2]
    """
    ranks = np.argsort(np.argsort(accuracies, kind="stable"))
    return [sorted(weights)[rank] for rank in ranks]
