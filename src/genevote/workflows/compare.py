"""A nested comparison from Python, without MLflow."""

from typing import Any

from genevote.cohort.cohort import Cohort
from genevote.config.compose import compose_run
from genevote.evaluation.nested_cv import NestedCV
from genevote.evaluation.preflight import check_plan
from genevote.evaluation.results import Comparison
from genevote.evaluation.workers import run_jobs
from genevote.io.load import read_cohort
from genevote.workflows.compute import workers


def compare(cohort: Cohort | str, **keys: Any) -> Comparison:
    """Score arms on the same outer folds. The keys are those of `genevote run`.

    The result's `table` has one row an arm, and each of its `arms` has the DataFrames
    `predictions`, `genes` and `trials`.

    >>> result = compare("colon", arms=["svm_all_genes"], cv={"repeats": 1}, n_jobs=1)
    >>> result.arms["svm_all_genes"].predictions.shape
    (62, 7)
    """
    config = compose_run({"dataset": cohort.name if isinstance(cohort, Cohort) else cohort, **keys})
    cohort = read_cohort(cohort, config, config.cv.split)
    plan = config.plan()
    check_plan(plan)
    nested_cvs = [NestedCV.of(cohort, plan)]
    with workers(config, nested_cvs) as n_jobs:
        fits = dict(run_jobs(nested_cvs, n_jobs))
    return nested_cvs[0].comparison([fits[key] for key in sorted(fits)])
