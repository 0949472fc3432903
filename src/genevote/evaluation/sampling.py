"""How much independent evidence lies in predictions that share patients, folds and repeats."""

import numpy as np

from genevote.arrays import Floats, Ints, Mask
from genevote.evaluation import intervals

NO_VARIANCE = 1e-20  # what rounding leaves of the variance of a perfect score


class Sampling:
    """The repeat, fold and independent unit of each row of predictions.

    An `influence` is each row's part in the error of a score that is pooled over all rows.
    """

    def __init__(self, repeats: Ints, folds: Ints, units: Ints) -> None:
        self.repeats = _numbered(repeats)
        self.folds = _numbered(self.repeats * len(folds) + _numbered(folds))
        self.units = _numbered(self.repeats * len(units) + _numbered(units))
        self.n_repeats, self.n_folds = self.repeats.max() + 1, self.folds.max() + 1

    def of(self, rows: Mask) -> "Sampling":
        return Sampling(self.repeats[rows], self.folds[rows], self.units[rows])

    def size(self, rows: Mask) -> float:
        """The independent samples among `rows`, in one repeat.

        This is Kish's effective size: the number of units, or less if some outweigh the others.
        """
        weights = np.bincount(self.units[rows])
        return float(weights.sum() ** 2 / max(weights @ weights, 1) / self.n_repeats)

    def rarest_class_size(self, codes: Ints) -> float:
        """What a contrast of classes rests on. Among more than two, each class weighs less."""
        sizes = [self.size(codes == code) for code in np.unique(codes)]
        return min(sizes) * len(sizes) / 2

    def fold_variance(self, fold_scores: Floats) -> float:
        """Nadeau and Bengio's variance. It is 0 for a validation, which has one fold."""
        test_to_train = 1 / max(self.n_folds / self.n_repeats - 1, 1)
        return intervals.corrected_variance(fold_scores, test_to_train)

    def unit_variance(self, influence: Floats, strata: Ints) -> float:
        """The variance between units, with Bessel's correction in each stratum."""
        sizes = np.array([self.size(strata == stratum) for stratum in range(strata.max() + 1)])
        corrected = influence * np.sqrt(sizes / np.maximum(sizes - 1, 1))[strata]
        return float(np.square(np.bincount(self.units, corrected)).sum() * self.n_repeats)

    def variance(self, influence: Floats) -> float:
        """The variance between units or that between folds, whichever is larger."""
        one_stratum = np.zeros(len(influence), int)
        return max(self.unit_variance(influence, one_stratum), self._between_folds(influence))

    def effective_size(self, influence: Floats) -> float:
        """How many independent samples would give this variance, and at most those there are."""
        most, variance = self.size(np.ones(len(influence), bool)), self.variance(influence)
        if variance < NO_VARIANCE:
            return most
        return min(most, len(influence) * float(influence @ influence) / variance)

    def rate_limits(self, hits: Mask, trials: Mask, overlap: int = 1) -> tuple[Floats, Floats]:
        """The ends of the interval of a mean of rates: a column's hits among its trials.

        `overlap` is the number of columns that one sample's outcome can move.
        """
        totals = np.maximum(trials.sum(axis=0), 1)
        rates = hits.sum(axis=0) / totals
        influence = ((hits - rates * trials) / totals).mean(axis=1)
        sizes = np.array([self.size(column) for column in trials.T]) / overlap
        independent = self.size(trials.sum(axis=1) > 0)
        if sizes.sum() > independent:  # a patient has samples in several classes
            sizes *= independent / sizes.sum()
        return intervals.rate_limits(rates, sizes, self._between_folds(influence))

    def _between_folds(self, influence: Floats) -> float:
        # Unlike a fold's own score, its influence is defined even if it lacks a class or a call.
        return self.fold_variance(np.bincount(self.folds, influence) * self.n_folds)


def _numbered(labels: Ints) -> Ints:
    return np.unique(labels, return_inverse=True)[1]
