"""From out-of-fold predictions to estimates with intervals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from genevote.arrays import Ints
from genevote.evaluation import intervals, metrics
from genevote.evaluation.intervals import Difference, Estimate
from genevote.evaluation.sampling import Sampling
from genevote.evaluation.splits import independent_counts

# Among samples of one class no call can be a false positive, so precision and F1 say nothing.
NEED_TWO_CLASSES = ["balanced_accuracy", "roc_auc", "mcc", "precision", "f1"]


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
        """Each repeat's pooled score, averaged. AUC is averaged over folds, whose scales differ.

        A score that these samples cannot define is left out.
        """
        scores = self._scores_by(["repeat"]).mean()
        scores["roc_auc"] = self.per_fold["roc_auc"].mean()
        if len(np.unique(self.codes)) < 2:
            scores = scores.drop(NEED_TWO_CLASSES)
        return scores.dropna().to_dict()

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {metric: self._estimate(metric, value) for metric, value in self.values.items()}

    @cached_property
    def sensitivities(self) -> dict[str, Estimate]:
        """Of each class that these samples have."""
        found = {}
        for code in np.unique(self.codes):
            actual = (self.codes == code)[:, None]
            hits = actual & (self.calls == code)[:, None]
            (low,), (high,) = self._sampling.rate_limits(hits, actual)
            found[self.classes[code]] = intervals.around(hits.sum() / actual.sum(), low, high)
        return found

    def minus(self, other: "Scored", metric: str, comparisons: int = 1) -> Difference:
        """The paired difference from another arm that was scored on the same folds."""
        return intervals.paired_difference(
            float(self.values[metric] - other.values[metric]),
            self._sampling.fold_variance(
                (self.per_fold[metric] - other.per_fold[metric]).to_numpy()
            ),
            len(self.per_fold) - 1,
            self._paired_size(metric),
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

    @cached_property
    def _sampling(self) -> Sampling:
        repeats, folds = (self.predictions[key].to_numpy() for key in ("repeat", "fold"))
        return Sampling(repeats, folds, self.units)

    def _paired_size(self, metric: str) -> float:
        total = len(np.unique(self.units))
        if metric in ("accuracy", "brier"):
            return total
        counts = independent_counts(self.codes, self.units)
        present = counts[counts > 0]
        return min(total, len(present) ** 2 / (1 / present).sum())  # as for a mean of class rates

    def _estimate(self, metric: str, value: float) -> Estimate:
        if metric == "accuracy":
            return self._accuracy(value)
        if metric == "roc_auc":
            return self._auc(value)
        if metric == "mcc":
            return self._mcc(value)
        if metric == "brier":
            return self._brier(value)
        return self._mean_of_classes(metric, value)

    def _accuracy(self, value: float) -> Estimate:
        if len(self.per_fold) > 1:
            variance = self._sampling.fold_variance(self.per_fold["accuracy"].to_numpy())
            return intervals.wilson(value, variance, len(np.unique(self.units)))
        right = (self.codes == self.calls)[:, None]
        low, high = self._sampling.rate_limits(right, np.ones_like(right))
        return intervals.around(value, low.mean(), high.mean())

    def _mean_of_classes(self, metric: str, value: float) -> Estimate:
        """Recall rests on a class's samples, precision on its calls, and F1 on both."""
        if self.positive_code is None or metric == "balanced_accuracy":
            counted = np.unique(self.codes)
        elif metric == "specificity":
            counted = np.array([1 - self.positive_code])
        else:
            counted = np.array([self.positive_code])
        actual, called = self.codes[:, None] == counted, self.calls[:, None] == counted
        if metric == "f1":
            # F1 is 2J / (1 + J) of Jaccard's index. A wrong call lowers that of two classes.
            overlap = min(len(counted), 2)
            low, high = self._sampling.rate_limits(actual & called, actual | called, overlap)
            lowest, highest = (float(np.mean(2 * end / (1 + end))) for end in (low, high))
            return intervals.around(value, lowest, highest)
        trials = called if metric == "precision" else actual
        low, high = self._sampling.rate_limits(actual & called, trials)
        return intervals.around(value, low.mean(), high.mean())

    def _auc(self, value: float) -> Estimate:
        """DeLong's variance, on the folds that have an AUC."""
        fold_aucs = self.per_fold["roc_auc"].to_numpy()
        rows = ~np.isnan(fold_aucs)[self._sampling.folds]
        sampling, codes = self._sampling.of(rows), self.codes[rows]
        influence = metrics.auc_influence(codes, self.probabilities[rows])
        variance = max(
            sampling.unit_variance(influence, codes), self._sampling.fold_variance(fold_aucs)
        )
        return intervals.padded_beta(value, variance, sampling.rarest_class_size(codes))

    def _mcc(self, value: float) -> Estimate:
        matrix = metrics.confusion(self.codes, self.calls, len(self.classes))
        influence = metrics.mcc_slopes(matrix.astype(float))[1][self.codes, self.calls]
        kept = self._sampling.effective_size(influence) / len(influence)
        return intervals.around(value, *intervals.mcc_limits(kept * matrix))

    def _brier(self, value: float) -> Estimate:
        losses = metrics.brier_losses(self.codes, self.probabilities)
        variance = self._sampling.variance((losses - value) / len(losses))
        size = self._sampling.size(np.ones(len(losses), bool))
        return intervals.padded_beta(value, variance, size, 2 if len(self.classes) > 2 else 1)
