"""Scores where each outer fold is a study: one for each, and their mean."""

from functools import cached_property

import numpy as np
import pandas as pd

from genevote.arrays import Ints
from genevote.cohort.studies import STUDY
from genevote.evaluation import intervals, metrics
from genevote.evaluation.intervals import Estimate
from genevote.evaluation.scoring import Scored


class ScoredByStudy(Scored):
    """Each study weighs the same, so that a large one cannot hide another's failure."""

    @cached_property
    def studies(self) -> dict[str, Scored]:
        scored = {}
        for name, rows in self.predictions.groupby(STUDY).indices.items():
            predictions = self.predictions.iloc[rows].reset_index(drop=True)
            scored[str(name)] = Scored(predictions, self.classes, self.positive, self.units[rows])
        return scored

    @cached_property
    def values(self) -> dict[str, float]:
        """The mean over the studies that define a score, or where none does, the pooled one."""
        means = pd.DataFrame(study.values for study in self.studies.values()).mean()
        # Class by class, so that studies of one class count too, and guessing scores 1/K.
        recalls = pd.DataFrame(self._recalls(study) for study in self.studies.values())
        balanced = {"balanced_accuracy": float(recalls.mean().mean())}
        return self._pooled.values | means.to_dict() | balanced

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {metric: self._mean(metric, value) for metric, value in self.values.items()}

    @cached_property
    def sensitivities(self) -> dict[str, Estimate]:
        means = {}
        for name, pooled in self._pooled.sensitivities.items():
            rates = (study.sensitivities for study in self.studies.values())
            parts = [rate[name] for rate in rates if name in rate]
            value = float(np.mean([part.value for part in parts]))
            means[name] = _mean_of(parts, value, (0, 1)) if len(parts) > 1 else pooled
        return means

    @cached_property
    def worst(self) -> tuple[str, float]:
        """The study with the lowest mean recall of the classes that it has, and that recall."""
        scores = {name: float(np.nanmean(self._recalls(s))) for name, s in self.studies.items()}
        return min(scores.items(), key=lambda pair: pair[1])

    @cached_property
    def _pooled(self) -> Scored:
        return Scored(self.predictions, self.classes, self.positive, self.units)

    def _recalls(self, study: Scored) -> np.ndarray:
        matrix = metrics.confusion(study.codes, study.calls, len(self.classes))
        return metrics.class_scores(matrix)[0]

    def _mean(self, metric: str, value: float) -> Estimate:
        parts = [s.estimates[metric] for s in self.studies.values() if metric in s.estimates]
        if len(parts) < 2:
            whole = self._pooled.estimates[metric]
            return intervals.around(value, whole.low, whole.high)
        return _mean_of(parts, value, metrics.bounds(metric, len(self.classes)))


def _mean_of(parts: list[Estimate], value: float, bounds: tuple[float, float]) -> Estimate:
    """The studies' own doubts combined, or the spread between them if that is wider."""
    scores, lows, highs = np.array([(p.value, p.low, p.high) for p in parts]).T
    low = value - np.linalg.norm(scores - lows) / len(parts)
    high = value + np.linalg.norm(highs - scores) / len(parts)
    floor, top = bounds
    variance = intervals.corrected_variance(scores, 1 / (len(parts) - 1)) / (top - floor) ** 2
    between = intervals.wilson((value - floor) / (top - floor), variance, np.inf)
    low = min(max(low, floor), floor + (top - floor) * between.low)
    high = max(min(high, top), floor + (top - floor) * between.high)
    return intervals.around(value, low, high)


def scored_by_folds(
    predictions: pd.DataFrame, classes: list[str], positive: str | None, units: Ints
) -> Scored:
    kind = ScoredByStudy if STUDY in predictions else Scored
    return kind(predictions, classes, positive, units)
