"""What an adapted model remembers of the samples that it was adapted on."""

from dataclasses import dataclass

import numpy as np

from genevote.arrays import Floats, Ints, Mask
from genevote.errors import first_few
from genevote.models.plain_data import PlainData
from genevote.models.training_summary import TrainingSummary


@dataclass(frozen=True, eq=False)
class Adaptation(PlainData):
    """How a model was adapted to a laboratory.

    Attributes
    ----------
    lacking : list of str
        The genes of the original panel that the laboratory lacks.
    ignored : list of str
        Those that it has, but that did not follow the classes there and have no weight.
    shares : array
        The classes' estimated shares among its samples.
    labelled : array of bool
        Which of its samples had their labels used.
    may_be_one_class : bool
        Whether its samples seemed to be of one class.
    may_split_one_class : bool
        Whether it calls them as several classes, though they may be of one.
    """

    kind = "adaptation"
    lacking: list[str]
    ignored: list[str]
    shares: Floats
    labelled: Mask
    may_be_one_class: bool
    may_split_one_class: bool
    trained_genes: list[str]  # the original model's, of which its fingerprints are
    fingerprints: Ints  # of the laboratory's samples
    samples: TrainingSummary  # of those too

    def describe_samples(self) -> str:
        count = int(self.labelled.sum())
        labels = f"{count:,} of them with labels" if count else "without labels"
        return f"{len(self.labelled):,} samples, {labels}"

    def notes(self) -> list[str]:
        if not self.ignored:
            return []
        return [
            f"{len(self.ignored):,} of the panel's genes do not follow the classes in these "
            f"samples, and have no weight: {first_few(self.ignored, 10)}."
        ]

    def warnings(self, classes: list[str]) -> list[str]:
        texts = []
        if self.lacking:
            texts.append(
                f"The samples lack {len(self.lacking):,} of the panel's genes, and the adapted "
                f"model does without them: {first_few(self.lacking, 10)}."
            )
        if self.may_split_one_class:
            texts.append(
                "The samples seem to be of several classes, but one class that varies widely "
                "could look the same. If they are all of one class, the adapted model splits them "
                "wrongly: adapt again with their labels, or with samples of every class."
            )
        elif self.may_be_one_class:
            texts.append(
                f"The samples seem to be mostly {classes[int(np.argmax(self.shares))]}, so the "
                "alignment rests on the order of each sample's genes, which a platform can shift. "
                "Samples of every class, or labels, would make it surer."
            )
        return texts
