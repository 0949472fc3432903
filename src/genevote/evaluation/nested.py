"""Nested cross-validation of several arms on the same folds."""

from collections.abc import Callable

import joblib
import psutil

from genevote.arrays import Floats, Ints
from genevote.data.cohort import Cohort
from genevote.evaluation.fitting import ArmFit, fit_split
from genevote.evaluation.results import Comparison, summarise
from genevote.evaluation.settings import Plan
from genevote.evaluation.splits import Split, final_split


def run_nested(
    cohort: Cohort,
    plan: Plan,
    splits: list[Split],
    n_jobs: int | None = None,
    on_fold: Callable[[], object] = lambda: None,
) -> Comparison:
    """Score the arms on these outer folds, and fit each once more on all samples."""
    work = [final_split(cohort), *splits]  # the longest job goes first
    parallel = joblib.Parallel(
        n_jobs=min(n_jobs or affordable_workers(cohort, plan), len(work)),
        return_as="generator_unordered",
        batch_size=1,
    )
    jobs = (
        joblib.delayed(_numbered_fit)(
            number, cohort.values, cohort.codes, cohort.units, split, plan
        )
        for number, split in enumerate(work)
    )
    fits = {}
    for number, fit in parallel(jobs):
        fits[number] = fit
        on_fold()
    return summarise(cohort, plan, splits, [fits[i] for i in range(1, len(work))], fits[0])


def affordable_workers(cohort: Cohort, plan: Plan) -> int:
    """Every core, or fewer where memory would not last."""
    n_samples = len(cohort.X)
    matrices = cohort.values.nbytes * (1.5 * plan.cv.inner_folds + 4)
    kernels = 8 * n_samples**2 * (plan.cv.inner_folds + 4)
    libraries = 300e6
    affordable = psutil.virtual_memory().available // (matrices + kernels + libraries)
    return int(max(1, min(joblib.cpu_count(), affordable)))


def _numbered_fit(
    number: int, X: Floats, codes: Ints, units: Ints, split: Split, plan: Plan
) -> tuple[int, dict[str, ArmFit]]:
    return number, fit_split(X, codes, units, split, plan)
