"""Runs the jobs of nested cross-validations in local processes through joblib, or on a cluster."""

import ctypes
import platform
from collections.abc import Container, Generator, Sequence
from typing import Protocol

import joblib

from genevote.arms.folds import is_large
from genevote.cohort.samples import Samples
from genevote.evaluation.fitting import fit_split
from genevote.evaluation.nested_cv import Fits, Job, NestedCV

Key = tuple[int, int]  # a comparison's number, and a job's number in it
Task = tuple[Key, Samples, Job]  # the arguments of `fit_task`
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4  # as in malloc.h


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
    options = {}
    if any(is_large(samples.values) for _, samples, _ in tasks):
        # Such workers end when their work does, or they would hold gigabytes in a notebook.
        options = {"initializer": keep_freed_memory, "idle_worker_timeout": 1}
    return joblib.Parallel(workers, return_as="generator_unordered", batch_size=1, **options)(calls)


def keep_freed_memory() -> None:
    """glibc gets each large array from the system anew, which takes a seventh of a fold's time."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, -1)


def fit_task(key: Key, samples: Samples, job: Job) -> tuple[Key, Fits]:
    return key, fit_split(samples.with_codes(job.codes), job.split, job.plan)
