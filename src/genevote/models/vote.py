"""The weighted vote of an RBF SVM, nearest neighbours and a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import softmax

from genevote.arrays import Floats, Ints, squared_distances, squared_norms
from genevote.models.linear import both_classes
from genevote.models.steps import Scorer
from genevote.models.tree import Tree

MEMBERS = ("svm", "knn", "tree")


@dataclass(frozen=True, eq=False)
class Vote(Scorer):
    """A hard vote's SVM has a margin for each pair of classes, and a soft one's for each class."""

    kind = "vote"
    weights: list[float]  # of the MEMBERS
    is_soft: bool
    centre: Floats
    samples: Floats  # centred, as distances from dot products lose digits far from the origin
    gamma: float
    dual_coefficients: Floats  # samples × margins
    intercepts: Floats
    slope: float  # from a margin to a probability
    n_neighbors: int
    ballots: Floats  # each sample's weight, in the column of its class
    tree: Tree

    def apply(self, X: Floats) -> Floats:
        return weighted_vote(self.member_outputs(X), self.weights)

    def member_outputs(self, X: Floats) -> Floats:
        """Members × samples × classes: one-hot calls in a hard vote, else probabilities."""
        distances = squared_distances(X - self.centre, self.samples, self._squared_norms)
        margins = np.exp(-self.gamma * distances) @ self.dual_coefficients + self.intercepts
        nearest = _nearest(distances, self.n_neighbors)
        neighbours, leaves = self.ballots[nearest].sum(axis=1), self.tree.apply(X)
        if self.is_soft:
            neighbours /= neighbours.sum(axis=1, keepdims=True)
            svm = softmax(self.slope * both_classes(margins), axis=1)
            return np.stack([svm, neighbours, leaves])
        n_classes = self.ballots.shape[1]
        calls = [_pair_winners(margins, n_classes), neighbours.argmax(1), leaves.argmax(1)]
        return np.eye(n_classes)[np.stack(calls)]

    @property
    def gives_vote_shares(self) -> bool:
        return not self.is_soft

    def rules(self) -> Tree:
        return self.tree

    @cached_property
    def _squared_norms(self) -> Floats:
        return squared_norms(self.samples)


def weighted_vote(member_outputs: Floats, weights: Sequence[float]) -> Floats:
    """Each class's share of the members' weighted outputs."""
    return (member_outputs * np.reshape(weights, (-1, 1, 1))).sum(axis=0) / sum(weights)


def _nearest(distances: Floats, count: int) -> Ints:
    """Of equally near samples, the earlier. It uses up the distances."""
    nearest = np.empty((len(distances), min(count, distances.shape[1])), dtype=int)
    for column in nearest.T:  # a few passes take less than a stable sort
        column[:] = distances.argmin(axis=1)
        distances[np.arange(len(distances)), column] = np.inf
    return nearest


def _pair_winners(margins: Floats, n_classes: int) -> Ints:
    """The class that wins most of its pairs. A positive margin speaks for a pair's first."""
    first, second = np.array(list(combinations(range(n_classes), 2))).T
    winners: Ints = np.asarray(np.where(margins > 0, first, second))
    return (winners[:, :, None] == np.arange(n_classes)).sum(axis=1).argmax(axis=1)
