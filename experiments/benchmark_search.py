"""`genevote run arms=efsm_tuned` beside a plain script: same folds, same trials, one core each.

The script would take hours, so the first of its trials are timed and the rest is extrapolated.
Its start-up, its refits and the dearer trials of TPE are left out, which flatters it.

    python experiments/benchmark_search.py [DATASET ...]
"""

import sys
import time
import warnings

import optuna
from plain_script import pipeline
from sklearn.model_selection import cross_val_score
from threadpoolctl import threadpool_limits
from timing import timed

from genevote import load_cohort
from genevote.config.compose import compose_run
from genevote.evaluation.search import search_space
from genevote.evaluation.splits import inner_folds, outer_splits

SECONDS_TO_SAMPLE = 15


def plain_script_seconds(dataset):
    cohort = load_cohort(dataset)
    plan = compose_run({"dataset": dataset, "arms": ["efsm_tuned"]}).plan()
    splits, space = (
        outer_splits(cohort, plan.cv, plan.seed),
        search_space(plan.arms[0], cohort.X.shape[1]),
    )
    rows = splits[0].train
    X, y = cohort.values[rows], cohort.codes[rows]
    folds = inner_folds(y, cohort.units[rows], plan.cv.inner_folds, splits[0].seed(plan.seed))
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    start, trials = time.perf_counter(), 0
    with threadpool_limits(1):
        while trials < plan.search.trials and time.perf_counter() - start < SECONDS_TO_SAMPLE:
            trial = study.ask(space)
            scores = cross_val_score(pipeline(trial.params), X, y, cv=folds, error_score="raise")
            study.tell(trial, scores.mean())
            trials += 1
    all_trials = plan.search.trials * (len(splits) + 1)
    return (time.perf_counter() - start) / trials * all_trials, trials * len(folds)


if __name__ == "__main__":
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.filterwarnings("ignore", "k=.* is greater than n_features")
    for dataset in sys.argv[1:] or ["colon", "leukemia", "chowdary"]:
        plain, fits = plain_script_seconds(dataset)
        ours = timed(
            "run", f"dataset={dataset}", "arms=efsm_tuned", "n_jobs=1", one_core=True
        ).seconds
        print(
            f"{dataset}: plain {plain:,.0f} s (from {fits} fits), ours {ours:.1f} s, "
            f"{plain / ours:.0f}×",
            flush=True,
        )
