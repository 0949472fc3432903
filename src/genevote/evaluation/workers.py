"""Runs studies' jobs in local processes through joblib, or on a cluster."""

from collections.abc import Container, Generator, Sequence
from typing import Protocol

import joblib
import psutil

from genevote.arrays import Floats, Ints
from genevote.evaluation.fitting import fit_split
from genevote.evaluation.nested_cv import Fits, Job, Study

Key = tuple[int, int]  # a study's number, and a job's number in it
Task = tuple[Key, Floats, Ints, Job]  # the arguments of `fit_task`


class Cluster(Protocol):
    def fit(self, tasks: Sequence[Task]) -> Generator[tuple[Key, Fits], None, None]:
        """The results of `fit_task`, in any order."""


Workers = int | Cluster  # a number is joblib's `n_jobs`


def run_jobs(
    studies: Sequence[Study], workers: Workers, done: Container[Key] = ()
) -> Generator[tuple[Key, Fits], None, None]:
    """Results as they come. All studies share one queue, so that no worker waits between them."""
    tasks = [
        ((i, j), study.cohort.values, study.cohort.units, job)
        for i, study in enumerate(studies)
        for j, job in enumerate(study.jobs)
        if (i, j) not in done
    ]
    if not isinstance(workers, int):
        return workers.fit(tasks)
    calls = [joblib.delayed(fit_task)(*task) for task in tasks]
    return joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)(calls)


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


def fit_task(key: Key, X: Floats, units: Ints, job: Job) -> tuple[Key, Fits]:
    return key, fit_split(X, job.codes, units, job.split, job.plan)
