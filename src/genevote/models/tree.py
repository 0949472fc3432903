"""A decision tree as arrays of nodes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints
from genevote.models.steps import Scorer

LEAF = -1


@dataclass(frozen=True, eq=False)
class Tree(Scorer):
    """From node 0, a sample goes left where its value of the node's gene is at most the cut."""

    kind = "tree"
    left: Ints  # LEAF for a leaf
    right: Ints
    genes: Ints
    cuts: Floats
    shares: Floats  # nodes × classes

    def apply(self, X: Floats) -> Floats:
        rows, nodes = np.arange(len(X)), np.zeros(len(X), dtype=int)
        while len(rows := rows[self.left[nodes[rows]] != LEAF]):
            forks = nodes[rows]
            # Single precision, in which scikit-learn placed the cuts.
            goes_left = X[rows, self.genes[forks]].astype(np.float32) <= self.cuts[forks]
            nodes[rows] = np.where(goes_left, self.left[forks], self.right[forks])
        return self.shares[nodes]

    def rules(self) -> "Tree":
        return self

    @property
    def split_genes(self) -> Ints:
        """The root's first."""
        return pd.unique(self.genes[self.left != LEAF])

    def depth(self, node: int = 0) -> int:
        if self.left[node] == LEAF:
            return 0
        return 1 + max(self.depth(self.left[node]), self.depth(self.right[node]))
