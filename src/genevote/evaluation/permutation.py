"""A label-permutation test of the whole nested procedure."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genevote.arrays import Ints
from genevote.cohort.cohort import Cohort
from genevote.errors import InputError
from genevote.evaluation.settings import Plan
from genevote.evaluation.splits import Split, derived_seed, outer_splits

METRIC = "balanced_accuracy"
MOST_DRAWS = 100


@dataclass(frozen=True)
class PermutationTest:
    observed: float
    permuted: list[float]

    @property
    def as_good(self) -> int:
        return sum(score >= self.observed - 1e-12 for score in self.permuted)

    @property
    def p_value(self) -> float:
        return (self.as_good + 1) / (len(self.permuted) + 1)


def permuted_codes(codes: Ints, units: Ints, rng: np.random.Generator) -> Ints:
    """Groups with one label swap it among themselves; any other group shuffles its own."""
    permuted = codes.copy()
    groups = list(pd.Series(codes).groupby(units).indices.values())
    pure = [rows for rows in groups if np.ptp(codes[rows]) == 0]
    for rows, code in zip(pure, rng.permutation([codes[rows[0]] for rows in pure]), strict=True):
        permuted[rows] = code
    for rows in (rows for rows in groups if np.ptp(codes[rows]) > 0):
        permuted[rows] = rng.permutation(codes[rows])
    return permuted


def permutation(cohort: Cohort, plan: Plan, number: int) -> tuple[Cohort, list[Split]]:
    """The samples under permuted labels, without their values, and folds stratified by those."""
    rng = np.random.default_rng(derived_seed(plan.seed, number, 0, 0, 2))
    samples = cohort.X.iloc[:, :0]
    for _ in range(MOST_DRAWS):
        labels = np.array(cohort.classes)[permuted_codes(cohort.codes, cohort.units, rng)]
        permuted = Cohort(
            samples,
            pd.Series(labels, samples.index),
            cohort.groups,
            folds=cohort.folds,
            transform="none",
        )
        with suppress(InputError):  # given folds can be left without a class to train on
            return permuted, outer_splits(permuted, plan.cv, plan.seed)
    raise InputError("Permuted labels keep leaving a fold without a class. Set permutations=0.")
