"""Runs the jobs of nested cross-validations in local processes through joblib, or on a cluster."""

from collections.abc import Container, Generator, Sequence
from typing import Protocol

import joblib

from genevote.cohort.samples import Samples
from genevote.evaluation.fitting import fit_split
from genevote.evaluation.nested_cv import Fits, Job, NestedCV

Key = tuple[int, int]  # a comparison's number, and a job's number in it
Task = tuple[Key, Samples, Job]  # the arguments of `fit_task`


class Cluster(Protocol):
    def fit(self, tasks: Sequence[Task]) -> Generator[tuple[Key, Fits], None, None]:
        """The results of `fit_task`, in any order."""


Workers = int | Cluster  # a number is joblib's `n_jobs`


def run_jobs(
    nested_cvs: Sequence[NestedCV], workers: Workers, done: Container[Key] = ()
) -> Generator[tuple[Key, Fits], None, None]:
    """Results as they come. All comparisons share one queue, so that no worker waits."""
    tasks = [
        ((i, j), nested_cv.samples, job)
        for i, nested_cv in enumerate(nested_cvs)
        for j, job in enumerate(nested_cv.jobs)
        if (i, j) not in done
    ]
    if not isinstance(workers, int):
        return workers.fit(tasks)
    calls = [joblib.delayed(fit_task)(*task) for task in tasks]
    return joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)(calls)


def fit_task(key: Key, samples: Samples, job: Job) -> tuple[Key, Fits]:
    return key, fit_split(samples.with_codes(job.codes), job.split, job.plan)
