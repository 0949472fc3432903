"""Where the folds are fitted: local processes, or a Dask cluster."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import joblib

from genevote import __version__
from genevote.commands.run_config import RunConfig
from genevote.errors import InputError
from genevote.evaluation.study import Study
from genevote.evaluation.workers import affordable_workers

SECONDS_TO_CONNECT, SECONDS_FOR_A_WORKER = 10, 120


@contextmanager
def workers(config: RunConfig, studies: Sequence[Study]) -> Iterator[int]:
    """Put joblib's backend in force, and give its `n_jobs`."""
    n_jobs = config.n_jobs or affordable_workers(studies)
    if not config.compute.dask:
        yield n_jobs
        return
    with ExitStack() as stack:
        client = _connect(config.compute.address, n_jobs, stack)
        matrices = {id(study.cohort.values): study.cohort.values for study in studies}
        # Scattered, so that each worker gets each matrix once and not with every fold.
        with joblib.parallel_config("dask", client=client, scatter=list(matrices.values())):
            yield -1


def _connect(address: str | None, n_workers: int, stack: ExitStack) -> Any:
    try:
        from distributed import Client, LocalCluster
    except ImportError as error:
        raise InputError(
            'compute=dask needs an extra: pip install ".[dask]" in the clone.'
        ) from error
    cluster = address or stack.enter_context(
        LocalCluster(
            n_workers=n_workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        )
    )
    try:
        client = stack.enter_context(Client(cluster, timeout=SECONDS_TO_CONNECT))
        client.wait_for_workers(1, timeout=SECONDS_FOR_A_WORKER)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler with a worker answers at {address}. Start them with `dask "
            "scheduler` and `dask worker`, or leave out compute.address."
        ) from error
    # Plain eval, as a function of ours could not be unpickled where genevote is missing.
    found = client.run(eval, "__import__('genevote').__version__", on_error="return")
    if wrong := [worker for worker, version in found.items() if version != __version__]:
        raise InputError(f"The worker {wrong[0]} lacks genevote {__version__}. Install it there.")
    return client
