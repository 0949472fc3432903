"""A decision tree: the correlation paper's classifier, and a member of the vote."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from genevote.arrays import Floats, Ints
from genevote.estimators.classifier import Classifier, ClassWeight, unless_equal
from genevote.models.tree import Tree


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

    def learn(self, X: Floats, codes: Ints) -> Tree:
        return self.learn_weighted(X, codes, self._sample_weights(codes, self.class_weight))

    def learn_weighted(self, X: Floats, codes: Ints, weights: Floats) -> Tree:
        estimator = DecisionTreeClassifier(
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            criterion=self.criterion,
            random_state=self.random_state,
        )
        estimator.fit(X.astype(np.float32), codes, unless_equal(weights), check_input=False)
        nodes = estimator.tree_
        links = nodes.children_left, nodes.children_right
        return Tree(*links, nodes.feature, nodes.threshold, nodes.value[:, 0])
