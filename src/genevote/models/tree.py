"""A decision tree: the correlation paper's classifier, and a member of the vote."""

from typing import Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from genevote.arrays import Floats, Ints
from genevote.models.base import Classifier, ClassWeight


class TreeClassifier(Classifier):
    """scikit-learn's `DecisionTreeClassifier`, whose parameters these are."""

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        criterion: str = "gini",
        class_weight: ClassWeight = None,
        random_state: int | None = 0,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.criterion = criterion
        self.class_weight = class_weight
        self.random_state = random_state

    def learn(self, X: Floats, codes: Ints) -> Self:
        return self.learn_weighted(X, codes, self._sample_weights(codes, self.class_weight))

    def learn_weighted(self, X: Floats, codes: Ints, weights: Floats) -> Self:
        self.tree_ = DecisionTreeClassifier(
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            criterion=self.criterion,
            random_state=self.random_state,
        )
        self.tree_.fit(X.astype(np.float32), codes, sample_weight=weights, check_input=False)
        return self

    def probabilities(self, X: Floats) -> Floats:
        return self.tree_.predict_proba(X.astype(np.float32), check_input=False)
