"""A fitted arm: from the values of its genes to calls."""

from dataclasses import dataclass

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.models.base import Classifier
from genevote.models.scaling import Scaling


@dataclass(frozen=True)
class PanelModel:
    """Scaling and a classifier on a panel of genes."""

    genes: Ints  # the panel's columns in the training matrix
    scaling: Scaling
    classifier: Classifier
    class_order: Ints  # the sorted-order code of each of the classifier's own codes

    def call(self, panel_values: Floats) -> tuple[Ints, Floats]:
        """Class codes and probabilities, both in sorted class order."""
        probabilities = self.classifier.probabilities(self.scaling.apply(panel_values))
        calls = self.class_order[probabilities.argmax(axis=1)]
        return calls, probabilities[:, np.argsort(self.class_order)]

    def remoteness(self, panel_values: Floats) -> Floats:
        """Each row's distance from the training mean, in the units that the classifier sees."""
        centre = self.scaling.apply(self.scaling.fill[None])
        return np.linalg.norm(self.scaling.apply(panel_values) - centre, axis=1)
