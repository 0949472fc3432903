"""Which arms differ across data sets: ranks and Wilcoxon's test, after Demšar (2006)."""

from dataclasses import dataclass
from itertools import combinations, count
from typing import Self

import numpy as np
import pandas as pd
import scipy

from genevote.arrays import Floats
from genevote.evaluation.intervals import ALPHA, paired_difference
from genevote.evaluation.sweep_scores import SweepScores

DECIMALS = 10  # scores that differ only by rounding error are ties

BETTER, WORSE, CANNOT_TELL, TOO_FEW = "better", "worse", "cannot tell", "too few data sets"


@dataclass(frozen=True, eq=False)
class Verdict:
    """The arms of a sweep, compared by balanced accuracy with the data set as the unit.

    Attributes
    ----------
    scores : DataFrame
        One row for each data set and arm, averaged over seeds.
    arms : DataFrame
        Each arm's `mean_score` and `mean_rank`, the best rank first.
    pairs : DataFrame
        `arm` set `against` another: `wins`, `ties`, `losses`, `mean_difference` with its
        interval, `p_value`, `p_holm` and the `verdict`. Tuned arms against their twins come first.
    repeats : dict
        The data sets that were left out, and the earlier one with the same content.
    """

    scores: pd.DataFrame
    arms: pd.DataFrame
    pairs: pd.DataFrame
    repeats: dict[str, str]

    @classmethod
    def of(cls, sweep: SweepScores) -> Self:
        scores = sweep.table
        by_arm = score_matrix(scores)
        ranks = by_arm.round(DECIMALS).rank(axis=1, ascending=False)
        arms = pd.DataFrame({"mean_score": by_arm.mean(), "mean_rank": ranks.mean()})
        arms = arms.sort_values(["mean_rank", "mean_score"], ascending=[True, False])
        with_twin = scores[scores["twin"].isin(arms.index)]
        twins = dict(zip(with_twin["arm"], with_twin["twin"], strict=True))
        samples = scores.drop_duplicates("dataset")["independent_samples"].sum()
        pairs = _pair_table(by_arm[arms.index], twins, samples)
        return cls(scores, arms.reset_index(), pairs, sweep.repeats)

    @property
    def n_datasets(self) -> int:
        return self.scores["dataset"].nunique()

    @property
    def differences(self) -> pd.DataFrame:
        """The pairs that are shown to differ."""
        return self.pairs[self.pairs["verdict"].isin([BETTER, WORSE])]

    @property
    def table(self) -> pd.DataFrame:
        """across_datasets.csv: one row an arm, and then one row a pair."""
        rows = [*self.arms.to_dict("records"), *self.pairs.to_dict("records")]
        table = pd.DataFrame(rows, columns=self.arms.columns.union(self.pairs.columns, sort=False))
        return table.assign(n_datasets=self.n_datasets).convert_dtypes()

    def groups(self) -> list[list[str]]:
        """Arms in order of rank, such that two share a group unless they are shown to differ."""
        arms = list(self.arms["arm"])
        apart = {frozenset(pair) for pair in self.differences[["arm", "against"]].to_numpy()}
        groups: list[set[str]] = []
        for pair in map(set, combinations(arms, 2)):
            if pair in apart or any(pair <= group for group in groups):
                continue
            for arm in arms:
                if not any({arm, member} in apart for member in pair):
                    pair.add(arm)
            groups.append(pair)
        return [[arm for arm in arms if arm in group] for group in groups]


def score_matrix(scores: pd.DataFrame, column: str = "balanced_accuracy") -> pd.DataFrame:
    """Data sets in rows and arms in columns, both in the sweep's order."""
    matrix = scores.pivot(index="dataset", columns="arm", values=column)
    return matrix.loc[scores["dataset"].unique(), scores["arm"].unique()]


def signed_rank_test(differences: Floats) -> tuple[float, bool]:
    """Wilcoxon's two-sided p-value, and whether the positive differences hold the higher ranks."""
    untied = differences[differences != 0]
    if len(untied) < 2:
        return 1.0, bool(untied.sum() > 0)
    signed_ranks = np.sign(untied) * scipy.stats.rankdata(np.abs(untied))
    # Where differences are of equal size, "exact" errs on the cautious side. SciPy's default
    # would permute them, which takes half a second a pair.
    test = scipy.stats.wilcoxon(untied, method="exact")
    return float(test.pvalue), bool(signed_ranks.sum() > 0)


def holm(p_values: Floats, weights: Floats) -> Floats:
    """Holm's adjusted p-values. A test's weight is its share of the chance of a false claim.

    >>> holm(np.array([0.01, 0.04, 0.03]), np.ones(3))
    array([0.03, 0.06, 0.06])
    """
    order = np.argsort(p_values / weights)
    remaining_weight = np.cumsum(weights[order][::-1])[::-1]
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate((p_values / weights)[order] * remaining_weight)
    return np.minimum(adjusted, 1)


def pair_weights(n_twins: int, n_others: int) -> Floats:
    """The twins are the question that was asked, so together they weigh as much as the rest."""
    twin_weight = max(1, n_others / n_twins) if n_twins else 1
    return np.array([twin_weight] * n_twins + [1] * n_others, dtype=float)


def datasets_needed(weights: Floats) -> list[int]:
    """For each pair, the fewest data sets that could show a difference: if no arm ever lost."""

    def is_enough(n_datasets: int, pair: int) -> bool:
        smallest_p = 2 / 2**n_datasets
        return holm(np.full(len(weights), smallest_p), weights)[pair] <= ALPHA

    return [next(n for n in count(2) if is_enough(n, pair)) for pair in range(len(weights))]


def _pair_table(by_arm: pd.DataFrame, twins: dict[str, str], samples: int) -> pd.DataFrame:
    others = [
        (arm, against)
        for arm, against in combinations(by_arm.columns, 2)
        if twins.get(arm) != against and twins.get(against) != arm
    ]
    rows, is_ahead = [], []
    for arm, against in [*twins.items(), *others]:
        gaps = (by_arm[arm] - by_arm[against]).round(DECIMALS).to_numpy()
        mean = paired_difference(gaps.mean(), gaps.var(ddof=1) / len(gaps), len(gaps) - 1, samples)
        p_value, ahead = signed_rank_test(gaps)
        counts = np.sum([gaps > 0, gaps == 0, gaps < 0], axis=1)
        is_twin = twins.get(arm) == against
        rows.append((arm, against, is_twin, *counts, mean.value, mean.low, mean.high, p_value))
        is_ahead.append(ahead)
    means = ["mean_difference", "mean_difference_ci_low", "mean_difference_ci_high"]
    pairs = pd.DataFrame(
        rows, columns=["arm", "against", "is_twin", "wins", "ties", "losses", *means, "p_value"]
    )
    weights = pair_weights(len(twins), len(others))
    pairs["p_holm"] = holm(pairs["p_value"].to_numpy(dtype=float), weights)
    pairs["datasets_needed"] = datasets_needed(weights)
    pairs["verdict"] = np.select(
        [pairs["p_holm"] <= ALPHA, pairs["datasets_needed"] > len(by_arm)],
        [np.where(is_ahead, BETTER, WORSE), TOO_FEW],
        CANNOT_TELL,
    )
    return pairs.astype({"is_twin": bool})
