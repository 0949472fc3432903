"""How often the verdict across data sets claims a difference, on scores whose truth is known.

python experiments/simulate_verdicts.py
"""

import numpy as np
import pandas as pd

from genevote.evaluation.sweep_scores import SweepScores
from genevote.evaluation.verdict import Verdict

SWEEPS = 500
NOISE = 0.03  # the SD of an arm's score about its data set's level
REAL_GAIN = 0.05


def independent(rng, n_datasets, n_arms):
    return rng.uniform(0.6, 0.9, (n_datasets, 1)) + rng.normal(0, NOISE, (n_datasets, n_arms))


def tied(rng, n_datasets, n_arms):
    """Shares of 20 samples, on data so easy that many arms get all of them right."""
    return rng.binomial(20, rng.uniform(0.9, 1, (n_datasets, 1)), (n_datasets, n_arms)) / 20


def correlated(rng, n_datasets, n_arms):
    """Two kinds of arm, whose members move together; data sets differ in how noisy they are."""
    kinds = rng.standard_t(3, (n_datasets, 2))[:, np.arange(n_arms) % 2]
    own = rng.normal(0, 0.3, (n_datasets, n_arms))
    return 0.75 + rng.uniform(0.2, 1, (n_datasets, 1)) * NOISE * (kinds + own)


def skewed(rng, n_datasets, n_arms):
    """Equal means, but the first arm wins a little on most data sets and loses much on a few."""
    scores = 0.75 + rng.normal(0, NOISE / 3, (n_datasets, n_arms))
    scores[:, 0] += NOISE * (1 - rng.exponential(1, n_datasets))
    return scores


def verdict_of(scores):
    """From data sets by arms. As in the ablation, every later arm is a tuned twin of 0 or 1."""
    rows = [
        (f"set{row}", f"arm{column}", f"arm{column % 2}" if column > 1 else None, score, 100, "")
        for (row, column), score in np.ndenumerate(scores)
    ]
    columns = ["dataset", "arm", "twin", "balanced_accuracy", "independent_samples", "caveats"]
    return Verdict.of(SweepScores(pd.DataFrame(rows, columns=columns), {}))


def false_claims(world, n_datasets, n_arms, sweeps):
    """The share of sweeps in which equally good arms are said to differ."""
    rng = np.random.default_rng(0)
    verdicts = (verdict_of(world(rng, n_datasets, n_arms)) for _ in range(sweeps))
    return np.mean([len(verdict.differences) > 0 for verdict in verdicts])


def found(n_datasets, n_arms, sweeps):
    """The share of sweeps in which the last arm, which is better, is said to beat its twin."""
    rng, hits = np.random.default_rng(0), []
    for _ in range(sweeps):
        scores = independent(rng, n_datasets, n_arms)
        scores[:, -1] += REAL_GAIN
        twins = verdict_of(scores).pairs.query("is_twin").set_index("arm")
        hits.append(twins.loc[f"arm{n_arms - 1}", "verdict"] == "better")
    return np.mean(hits)


if __name__ == "__main__":
    for n_datasets, n_arms in ((8, 2), (30, 2), (18, 9)):
        print(f"{n_datasets} data sets, {n_arms} arms, {SWEEPS} sweeps")
        for world in (independent, tied, correlated, skewed):
            share = false_claims(world, n_datasets, n_arms, SWEEPS)
            print(f"  {world.__name__}: a difference is claimed in {share:.1%}", flush=True)
        if n_arms > 2:
            share = found(n_datasets, n_arms, SWEEPS)
            print(f"  a gain of {100 * REAL_GAIN:.0f} points is found in {share:.1%}", flush=True)
