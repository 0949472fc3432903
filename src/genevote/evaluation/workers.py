"""Runs studies' jobs through joblib: local processes, or whichever backend is in force."""

from collections.abc import Container, Generator, Sequence

import joblib
import psutil

from genevote.arrays import Floats, Ints
from genevote.evaluation.fitting import fit_split
from genevote.evaluation.study import Fits, Job, Study

Key = tuple[int, int]  # a study's number, and a job's number in it


def run_jobs(
    studies: Sequence[Study], n_jobs: int, done: Container[Key] = ()
) -> Generator[tuple[Key, Fits], None, None]:
    """Results as they come. All studies share one queue, so that no worker waits between them."""
    calls = [
        joblib.delayed(_fit)((i, j), study.cohort.values, study.cohort.units, job)
        for i, study in enumerate(studies)
        for j, job in enumerate(study.jobs)
        if (i, j) not in done
    ]
    return joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1)(calls)


def affordable_workers(studies: Sequence[Study]) -> int:
    """Every core, or fewer where memory or work would not last."""
    affordable = psutil.virtual_memory().available // max(map(_bytes_per_worker, studies))
    return int(max(1, min(joblib.cpu_count(), affordable, sum(len(s.jobs) for s in studies))))


def _bytes_per_worker(study: Study) -> float:
    inner_folds, values = study.plan.cv.inner_folds, study.cohort.values
    matrices = values.nbytes * (1.5 * inner_folds + 4)
    kernels = 8 * len(values) ** 2 * (inner_folds + 4)
    libraries = 300e6
    return matrices + kernels + libraries


def _fit(key: Key, X: Floats, units: Ints, job: Job) -> tuple[Key, Fits]:
    return key, fit_split(X, job.codes, units, job.split, job.plan)
