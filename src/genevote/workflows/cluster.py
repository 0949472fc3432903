"""Fitting on a Dask cluster.

Dask is called directly. joblib's Dask backend fits in the calling process if the cluster has one
thread, and waits for ever for a job that Dask has given up.
"""

import logging
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from genevote.errors import InputError
from genevote.evaluation.nested_cv import Fits
from genevote.evaluation.workers import Key, Task, fit_task
from genevote.workflows.checkpoint import code_version

SECONDS_TO_CONNECT, SECONDS_FOR_A_WORKER = 10, 120


@dataclass(frozen=True)
class DaskCluster:
    client: Any

    def fit(self, tasks: Sequence[Task]) -> Generator[tuple[Key, Fits], None, None]:
        from distributed import KilledWorker, as_completed

        try:
            for future in as_completed(self._submit(tasks)):
                if future.status == "error":
                    self.check_workers()  # other code fails in any way, and is the true cause
                yield future.result()
        except KilledWorker as error:
            raise InputError(
                "Dask gave up on a fold, as each worker that tried it died, most likely for lack "
                "of memory. Give each worker more memory, or use fewer on a machine."
            ) from error
        except (CancelledError, OSError) as error:
            raise InputError(
                "Dask lost its scheduler, or every worker that held the data; workers most often "
                "die for lack of memory. Start them again, or use compute=local."
            ) from error
        except ImportError as error:
            raise InputError(f"A Dask worker lacks {error.name}. Install it there.") from error

    def check_workers(self) -> None:
        # Plain eval, as a function of ours could not be unpickled where genevote is missing.
        name = f"{code_version.__module__}:{code_version.__name__}"
        question = f"__import__('pkgutil').resolve_name('{name}')()"
        for worker, answer in self.client.run(eval, question, on_error="return").items():
            if isinstance(answer, OSError):  # it has just died, and fits nothing more
                continue
            if answer != code_version():
                found = answer if isinstance(answer, str) else f"no such genevote ({answer})"
                raise _other_code(f"The Dask worker {worker}", found, code_version())

    def _submit(self, tasks: Sequence[Task]) -> list[Any]:
        # Scattered, so that each worker gets each matrix once and not with every fold.
        sent = {}
        for _, samples, _ in tasks:
            if id(samples) not in sent:
                sent[id(samples)] = self.client.scatter(samples, broadcast=True, hash=False)
        return [
            self.client.submit(
                _fit_with_same_code,
                code_version(),
                key,
                sent[id(samples)],
                job,
                pure=False,
                priority=-place,  # in the given order, which starts with the longest
            )
            for place, (key, samples, job) in enumerate(tasks)
        ]


@contextmanager
def dask_cluster(address: str | None, n_workers: int) -> Iterator[DaskCluster]:
    """The cluster at the address, or one of its own on this machine."""
    try:
        from distributed import Client, LocalCluster
    except ImportError as error:
        raise InputError(
            'compute=dask needs an extra: pip install ".[dask]" in the clone.'
        ) from error
    with ExitStack() as stack:
        scheduler = address or stack.enter_context(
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
            client = stack.enter_context(Client(scheduler, timeout=SECONDS_TO_CONNECT))
            client.wait_for_workers(1, timeout=SECONDS_FOR_A_WORKER)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler with a worker answers at {address}. Start them with `dask "
                "scheduler` and `dask worker`, or leave out compute.address."
            ) from error
        cluster = DaskCluster(client)
        cluster.check_workers()
        yield cluster


def _fit_with_same_code(expected: str, *task: Any) -> tuple[Key, Fits]:
    """Checked for each fold, as a worker can join at any time."""
    if code_version() != expected:
        raise _other_code("A Dask worker", code_version(), expected)
    return fit_task(*task)


def _other_code(worker: str, found: str, expected: str) -> InputError:
    return InputError(
        f"{worker} has {found}, but this run has {expected}. Its results could differ. Install the "
        "same code and libraries there, and restart it."
    )
