"""`genevote run arms=auto` beside nestkit, on the same 15 outer folds and one core each.

uv run --with nestkit==0.3.0 python experiments/benchmark_auto.py [DATASET ...]
"""

import sys
import time
import warnings

from nestkit import NestedCVClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from timing import timed

from genevote import load_cohort
from genevote.config.compose import compose_run
from genevote.evaluation.splits import outer_splits

GRID = {"selectkbest__k": [5, 10, 25, 50, 100, 200], "logisticregression__C": [0.01, 0.1, 1, 10]}


def nestkit_seconds_and_accuracy(dataset):
    """Its fit alone: no start-up, no reading, no final model."""
    cohort, plan = load_cohort(dataset), compose_run({"dataset": dataset}).plan()
    folds = [(split.train, split.test) for split in outer_splits(cohort, plan.cv, plan.seed)]
    steps = make_pipeline(StandardScaler(), SelectKBest(), LogisticRegression(max_iter=1000))
    nested = NestedCVClassifier(steps, GRID, outer_cv=folds, inner_cv=plan.cv.inner_folds)
    start = time.perf_counter()
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        nested.fit(cohort.values, cohort.codes)
    matrix = nested.results_.confusion_matrix_aggregate_default_
    return time.perf_counter() - start, matrix.trace() / matrix.sum()


if __name__ == "__main__":
    for dataset in sys.argv[1:] or ["leukemia", "prostate"]:
        seconds, accuracy = nestkit_seconds_and_accuracy(dataset)
        ours = timed("run", f"dataset={dataset}", "arms=auto", "n_jobs=1", one_core=True)
        print(
            f"{dataset}: nestkit {seconds:.1f} s, {accuracy:.1%}; ours {ours.seconds:.1f} s, "
            f"{ours.table['accuracy'][0]:.1%}; {seconds / ours.seconds:.1f}×",
            flush=True,
        )
