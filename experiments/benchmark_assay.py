"""Operating points and covariates on simulated cohorts, and reference genes on real counts.

GENEVOTE_TEST_STUDIES=FOLDER python experiments/benchmark_assay.py [targets covariates references]
"""

import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from simulations import world

import genevote as gv

COHORTS, SAMPLES, NEW_SAMPLES, GENES = 30, 200, 6000, 500
SHIFTS = {"weak": 0.3, "fair": 0.5, "strong": 0.8}
QUICK = {"cv": {"repeats": 1}, "n_jobs": 1}


def targets():
    """sensitivity=0.9 and prevalence=0.05, judged on new samples."""
    rows = []
    for signal, shift in SHIFTS.items():
        new, truth = world(COHORTS, NEW_SAMPLES, GENES, shift)
        for seed in range(COHORTS):
            cohort = gv.Cohort(*world(seed, SAMPLES, GENES, shift))
            keys = {"sensitivity": 0.9, "prevalence": 0.05, "arms": ["auto"]}
            arm = gv.compare(cohort, **keys, **QUICK).challenger
            calls = arm.model.predict(new)
            right = (calls["predicted"] == truth.astype(str)).groupby(truth).mean()
            ppv = 0.05 * right[1] / (0.05 * right[1] + 0.95 * (1 - right[0]))
            rows.append(
                {
                    "signal": signal,
                    "sensitivity": right[1],
                    "specificity": right[0],
                    "mean probability": calls["p_1"].groupby(truth).mean() @ [0.95, 0.05],
                    "PPV covered": arm.metrics["ppv_ci_low"] <= ppv <= arm.metrics["ppv_ci_high"],
                }
            )
    table = pd.DataFrame(rows).groupby("signal", sort=False)
    ends = table[["sensitivity", "mean probability"]].quantile([0.1, 0.9]).unstack()
    return pd.concat([table.mean(), ends.set_axis(ends.columns.to_flat_index(), axis=1)], axis=1)


def covariates():
    """Genes of pure noise beside a covariate that differs by one standard deviation."""
    rows = []
    for seed in range(COHORTS):
        X, y = world(seed, SAMPLES, GENES, shift=0)
        age = pd.DataFrame(
            {"age": 60 + 9 * (y + np.random.default_rng([1, seed]).normal(size=len(y)))}
        )
        result = gv.compare(gv.Cohort(X, y, covariates=age), arms=["clinical"], **QUICK)
        both = result.arms["auto_clinical"].metrics
        rows.append(
            {
                "AUC of age": result.arms["clinical"].metrics["roc_auc"],
                "gain": both["roc_auc_gain"],
                "claims a gain": both["roc_auc_gain_ci_low"] > 0,
            }
        )
    return pd.DataFrame(rows).mean()


def references():
    """The same folds with reference genes, and with each sample's own total."""
    rows = []
    for task in ("breast_er", "colorectal_msi"):
        path = Path(os.environ["GENEVOTE_TEST_STUDIES"], task, "tcga_counts.csv.gz")
        cohort = gv.load_cohort(path, label="label")
        for name, data in {
            "references": cohort,
            "log CPM": replace(cohort, references=None),
        }.items():
            arm = gv.compare(data, arms=["auto"], cv={"repeats": 10}).challenger
            score = 100 * arm.metrics["balanced_accuracy"]
            rows.append(
                {"task": task, "by": name, "balanced": score, "needs": len(arm.model.genes)}
            )
    return pd.DataFrame(rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (targets, covariates, references)}
    for name in sys.argv[1:] or parts:
        print(name, parts[name]().round(3).to_string(), sep="\n", end="\n\n", flush=True)
