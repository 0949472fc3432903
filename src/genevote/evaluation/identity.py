"""Recognises data that were saved again, in another format or order."""

import hashlib
from dataclasses import dataclass
from typing import Self

import numpy as np

from genevote.cohort.cohort import Cohort
from genevote.evaluation.scoring import Scored
from genevote.models.model import Model

KEPT_GENES = 100  # their means must fit in one tag of 5,000 characters
# In standard deviations. Rounding moves a gene's mean by less, and other samples move it by more.
SAME_MEAN = 0.01
ENOUGH_GENES = 5  # fewer means may agree by luck


@dataclass(frozen=True)
class TrainingData:
    """What tells one training cohort from another. It holds no sample's id or values."""

    samples: str  # a hash of the ids with their labels
    class_sizes: list[int]
    means: dict[str, float]  # by a hash of the gene's name

    @classmethod
    def of(cls, model: Model, cross_validation: Scored) -> Self:
        samples = cross_validation.predictions.drop_duplicates("sample")
        means = sorted(_gene_statistics(model).items())[:KEPT_GENES]
        return cls(
            samples=_hash(sorted(zip(samples["sample"], samples["label"], strict=True)), 32),
            class_sizes=[int((samples["label"] == name).sum()) for name in model.classes],
            means={gene: float(f"{mean:.7g}") for gene, (mean, _) in means},
        )

    def trained(self, model: Model, cross_validation: Scored) -> bool:
        """Whether this other model was trained on the same data."""
        other, telling = self.of(model, cross_validation), 0
        for gene, (mean, spread) in _gene_statistics(model).items():
            if gene not in self.means:
                continue
            if abs(mean - self.means[gene]) > SAME_MEAN * spread:
                return False
            telling += abs(mean) > SAME_MEAN * spread  # centred data all have means of 0
        same_values = telling >= ENOUGH_GENES and other.class_sizes == self.class_sizes
        return same_values or other.samples == self.samples


def content_digest(cohort: Cohort) -> str:
    """A hash of the values and labels, whatever the samples' ids and either axis's order."""
    genes = np.argsort(cohort.X.columns.astype(str))
    rows = (np.nan_to_num(row[genes]).astype(np.float32) + 0.0 for row in cohort.raw)
    hashes = [hashlib.sha256(row.tobytes()).hexdigest() for row in rows]
    return _hash(sorted(zip(hashes, cohort.labels, strict=True)), 32)


def classes_digest(classes: list[str]) -> str:
    """Of a fixed length, however many classes there are."""
    return _hash(classes, 16)


def _gene_statistics(model: Model) -> dict[str, tuple[float, float]]:
    """The training mean and standard deviation of the sentinel genes."""
    genes, scaling = model.training.sentinels, model.training.scaling
    return {
        _hash(gene, 10): (float(mean), float(spread))
        for gene, mean, spread in zip(genes, scaling.offset, scaling.spread, strict=True)
    }


def _hash(value: object, length: int) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:length]
