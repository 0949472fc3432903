"""Cohorts whose truth is known: noise, the intervals' coverage, and planted genes.

python experiments/simulations.py
"""

import joblib
import numpy as np
import pandas as pd

from genevote import Cohort, compare

PLANTED, SAMPLES, NEW_SAMPLES = 20, 60, 2000
CHEAP_ARMS = ["auto", "efsm_paper", "pcc_tuned", "svm_all_genes"]


def world(seed, n_samples, n_genes, shift):
    """Two equal classes. The first 20 genes differ by `shift` SD, half upwards and half down."""
    rng, codes = np.random.default_rng(seed), np.arange(n_samples) % 2
    values = rng.normal(8, 1, (n_samples, n_genes))
    values[:, :PLANTED] += shift * np.outer(codes, np.resize([1, -1], PLANTED))
    return pd.DataFrame(values).add_prefix("g"), pd.Series(codes)


def noise(seed):
    result = compare(Cohort(*world(seed, SAMPLES, 5000, 0)), arms=["auto"], n_jobs=1)
    return [{"arm": "auto", "accuracy": result.challenger.metrics["accuracy"]}]


def coverage(seed):
    """Does the interval hold the final model's accuracy on 2,000 new samples?"""
    X, y = world(seed, SAMPLES + NEW_SAMPLES, 300, shift=[0.4, 0.7, 1.0][seed % 3])
    keys = {"arms": CHEAP_ARMS, "search": {"trials": 8}, "n_jobs": 1}
    rows = []
    for name, arm in compare(Cohort(X[:SAMPLES], y[:SAMPLES]), **keys).arms.items():
        calls = arm.model.predict(X[SAMPLES:])["predicted"]
        truth, estimate = (
            np.mean(calls == y[SAMPLES:].astype(str)),
            arm.scored.estimates["accuracy"],
        )
        covered = estimate.low <= truth <= estimate.high
        rows.append({"arm": name, "covered": covered, "estimate - truth": estimate.value - truth})
    return rows


def planted(seed):
    arm = compare(Cohort(*world(seed, 100, 5000, 1.0)), arms=["auto"], n_jobs=1).challenger
    panel = np.array([int(gene.removeprefix("g")) for gene in arm.model.panel])
    return [{"arm": "auto", "panel": len(panel), "share planted": np.mean(panel < PLANTED)}]


if __name__ == "__main__":
    for simulation, cohorts in ((noise, 10), (coverage, 60), (planted, 10)):
        results = joblib.Parallel(-1)(joblib.delayed(simulation)(seed) for seed in range(cohorts))
        table = pd.DataFrame(row for rows in results for row in rows).groupby("arm").mean()
        print(f"{simulation.__name__}, mean of {cohorts} cohorts\n{table.round(3)}\n", flush=True)
