"""From out-of-fold predictions to estimates with intervals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from genevote.arrays import Ints
from genevote.evaluation import intervals, metrics
from genevote.evaluation.intervals import Difference, Estimate
from genevote.evaluation.splits import independent_counts


@dataclass(frozen=True, eq=False)
class Scored:
    """One arm's predictions, in the columns of predictions.csv, and what they are worth."""

    predictions: pd.DataFrame
    classes: list[str]
    positive: str | None
    units: Ints  # the independent unit of each row

    @cached_property
    def per_fold(self) -> pd.DataFrame:
        return self._scores_by(["repeat", "fold"])

    @cached_property
    def values(self) -> dict[str, float]:
        """Each repeat's pooled score, averaged. AUC is averaged over folds, whose scales differ."""
        pooled = self._scores_by(["repeat"]).mean().to_dict()
        return pooled | {"roc_auc": self.per_fold["roc_auc"].mean()}

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {
            metric: intervals.wilson(
                float(value),
                self._variance(self.per_fold[metric]),
                self._size(metric),
                intervals.metric_range(metric, len(self.classes)),
            )
            for metric, value in self.values.items()
            if not np.isnan(value)
        }

    def minus(self, other: "Scored", metric: str, comparisons: int = 1) -> Difference:
        """The paired difference from another arm that was scored on the same folds."""
        return intervals.paired_difference(
            float(self.values[metric] - other.values[metric]),
            self._variance(self.per_fold[metric] - other.per_fold[metric]),
            len(self.per_fold) - 1,
            self._size(metric),
            comparisons,
        )

    @cached_property
    def codes(self) -> Ints:
        return pd.Index(self.classes).get_indexer(self.predictions["label"])

    @cached_property
    def calls(self) -> Ints:
        return pd.Index(self.classes).get_indexer(self.predictions["predicted"])

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.predictions[[f"p_{name}" for name in self.classes]].to_numpy()

    @property
    def positive_code(self) -> int | None:
        return None if self.positive is None else self.classes.index(self.positive)

    def _scores_by(self, keys: list[str]) -> pd.DataFrame:
        codes, calls, probabilities = self.codes, self.calls, self.probabilities
        return pd.DataFrame(
            metrics.score(codes[rows], calls[rows], probabilities[rows], self.positive_code)
            for rows in self.predictions.groupby(keys).indices.values()
        )

    def _variance(self, fold_scores: pd.Series) -> float:
        folds = len(self.per_fold) / self.predictions["repeat"].nunique()
        return intervals.corrected_variance(fold_scores.to_numpy(), 1 / max(folds - 1, 1))

    def _size(self, metric: str) -> float:
        counts = independent_counts(self.codes, self.units, len(self.classes))
        total = len(np.unique(self.units))
        return intervals.independent_size(metric, counts, total, self.positive_code)
