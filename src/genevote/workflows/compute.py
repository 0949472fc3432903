"""Where the folds are fitted: local processes, or a Dask cluster."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from genevote.config.schema import RunConfig
from genevote.errors import machine_failures
from genevote.evaluation.memory import affordable_workers, check_worker_memory
from genevote.evaluation.nested_cv import NestedCV
from genevote.evaluation.workers import Workers
from genevote.workflows.cluster import dask_cluster


@contextmanager
def workers(config: RunConfig, nested_cvs: Sequence[NestedCV]) -> Iterator[Workers]:
    """The workers to give to `run_jobs`."""
    if not config.compute.address:  # else the workers are on other machines
        for nested_cv in nested_cvs:
            check_worker_memory(nested_cv)
    n_jobs = config.n_jobs or affordable_workers(nested_cvs)
    with machine_failures():
        if config.compute.dask:
            with dask_cluster(config.compute.address, n_jobs) as cluster:
                yield cluster
        else:
            yield n_jobs
