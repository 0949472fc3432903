"""Arms' balanced accuracy and panel sizes on the wide set, and their accuracy on six benchmarks.

GENEVOTE_TEST_STUDIES=FOLDER python experiments/benchmark_panel.py [ARM ...] [--seeds 0 1 2]
"""

import argparse
import os
from pathlib import Path

import pandas as pd

import genevote as gv

# The catalogue's smaller data sets, and the studies with 2,000 genes and 13 samples a class, but
# for singh and the leukaemias, which repeat or resemble the catalogue's.
WIDE_SET = """
colon srbct leukemia prostate lung chowdary west shipp gravier sorlie
bladder_invasion/blaveri bladder_invasion/stransky breast_er/scanb breast_er/tcga_counts
breast_er/west breast_grade/scanb breast_grade/west breast_pam50/scanb breast_pam50/tcga_log
colorectal_msi/gse24550 colorectal_msi/tcga_counts prostate_tumour/tomlins prostate_tumour/yu
"""
SIX_BENCHMARKS = ["colon", "leukemia", "prostate", "lung", "chowdary", "west"]


def scores(name, arms, seeds):
    """All arms on the same 5 folds × 2."""
    path = Path(os.environ["GENEVOTE_TEST_STUDIES"], f"{name}.csv.gz")
    keys = {"data": path, "label": "label"} if "/" in name else {"data": name}
    cohort = gv.load_cohort(**keys, accept_confounders=["depth", "missing"])
    results = [gv.compare(cohort, arms=arms, cv={"repeats": 2}, seed=s, n_jobs=1) for s in seeds]
    for seed, arm, result in ((r.plan.seed, *item) for r in results for item in r.arms.items()):
        yield {
            "cohort": name,
            "arm": arm,
            "seed": seed,
            "balanced": 100 * result.metrics["balanced_accuracy"],
            "accuracy": 100 * result.metrics["accuracy"],
            "genes": result.metrics["n_genes"],
            "genes a class": result.metrics["n_genes"] / len(cohort.classes),
            "slope": result.metrics.get("calibration_slope"),
            "stability": result.metrics["stability"],
        }


def summary(table):
    return pd.Series(
        {
            "balanced, mean": table["balanced"].mean(),
            "accuracy on the six": table["accuracy"][table["cohort"].isin(SIX_BENCHMARKS)].mean(),
            "genes, median": table["genes"].median(),
            "genes a class, median": table["genes a class"].median(),
            "genes a class, most": table["genes a class"].max(),
            "calibration slope, median": table["slope"].median(),
            "calibration slope, lowest": table["slope"].min(),
            "calibration slope, highest": table["slope"].max(),
        }
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("arms", nargs="*", default=["auto", "portable", "elastic_net_fixed"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    asked = parser.parse_args()
    table = pd.DataFrame(
        row for n in WIDE_SET.split() for row in scores(n, asked.arms, asked.seeds)
    )
    means = table.drop(columns="seed").groupby(["arm", "cohort"], sort=False).mean()
    print(means.round(2).to_string(), end="\n\n")
    print(
        table.groupby(["arm", "seed"]).apply(summary, include_groups=False).T.round(2).to_string()
    )
