"""An open MLflow run."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import mlflow
from mlflow.entities import Metric, Param, RunTag
from mlflow.exceptions import MlflowException

from genevote.errors import InputError
from genevote.tracking.failures import cannot_reach, reason
from genevote.tracking.interrupts import interrupts_deferred
from genevote.tracking.store import SERVER_SCHEMES, Store, is_local_path, run_page

DESCRIPTION = "mlflow.note.content"


@dataclass(frozen=True)
class Run:
    store: Store
    experiment_id: str
    id: str
    end_time: int | None = None  # in milliseconds, if it is not when the run is finished

    @property
    def link(self) -> str:
        return self.store.run_link(self.experiment_id, self.id)

    @property
    def page(self) -> str:
        return run_page(self.experiment_id, self.id)

    @property
    def report_page(self) -> str:
        return run_page(self.experiment_id, self.id, "report.html")

    @property
    def artifact_location(self) -> str:
        return self.store.artifact_location(self.id)

    @property
    def is_remote(self) -> bool:
        """Whether what is logged may leave this machine."""
        return self.store.is_remote or not is_local_path(self.artifact_location)

    def log(
        self,
        *,
        params: Mapping[str, object] | None = None,
        metrics: Mapping[str, float] | None = None,
        tags: Mapping[str, object] | None = None,
    ) -> None:
        # `mlflow run` has logged its -P values in its own spelling, and a param cannot change.
        logged = self.store.client.get_run(self.id).data.params if params else {}
        now = int(time.time() * 1000)
        self.store.client.log_batch(
            self.id,
            metrics=[Metric(key, float(value), now, 0) for key, value in (metrics or {}).items()],
            params=[Param(k, str(value)) for k, value in (params or {}).items() if k not in logged],
            tags=[RunTag(key, str(value)) for key, value in (tags or {}).items()],
        )

    def log_steps(self, key: str, values: Sequence[float]) -> None:
        """A metric that the UI plots, from step 1 on."""
        now = int(time.time() * 1000)
        steps = [Metric(key, value, now, step) for step, value in enumerate(values, 1)]
        self.store.client.log_batch(self.id, metrics=steps)

    def describe(self, markdown: str) -> None:
        self.store.client.set_tag(self.id, DESCRIPTION, markdown)

    def finish(self) -> None:
        self.store.client.set_terminated(self.id, "FINISHED", self.end_time)

    @contextmanager
    def artifacts(self) -> Iterator[Path]:
        """A folder whose files become the run's artifacts."""
        with TemporaryDirectory() as folder:
            yield Path(folder)
            location, is_server = self.artifact_location, self.store.is_server
            try:
                self.store.client.log_artifacts(self.id, folder)
            except Exception as error:  # each kind of artifact store has errors of its own
                raise cannot_reach("write to", location, error, is_server=is_server) from error


@contextmanager
def open_run(
    store: Store,
    name: str,
    parent: Run | None = None,
    reopen: str | None = None,
    span: tuple[int, int] | None = None,
) -> Iterator[Run]:
    """A run that ends as FINISHED, FAILED or KILLED.

    Without a parent, it is the child of the caller's active run, if there is one. On the command
    line, it is the run that `mlflow run` made, if it made one. A child whose work is done already
    gives its start and end as `span`, in milliseconds.
    """
    store.check_writable()
    run = None
    try:
        with interrupts_deferred():  # else a run could be made, and its id never learned
            run = _started(store, name, parent, reopen, *(span or (None, None)))
        yield run
        run.finish()
    except BaseException as error:
        status = "KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED"
        if run:
            with suppress(MlflowException):  # the store itself may be what failed
                store.client.set_terminated(run.id, status)
        has_server = store.is_server or store.registry_uri.startswith(SERVER_SCHEMES)
        if isinstance(error, MlflowException) and has_server:
            raise InputError(f"The MLflow server failed or went away: {reason(error)}") from error
        raise


def _started(
    store: Store,
    name: str,
    parent: Run | None,
    reopen: str | None,
    start: int | None,
    end: int | None,
) -> Run:
    client = store.client
    adopted = os.environ.get("MLFLOW_RUN_ID") if store.adopts_run and not parent else None
    if given := reopen or adopted:
        info = store.find_run(given).info
        client.update_run(given, status="RUNNING", name=name)
    elif parent := parent or _callers_run(store):
        tags = {"mlflow.parentRunId": parent.id}
        info = client.create_run(parent.experiment_id, start, tags, name).info
    else:
        info = client.create_run(store.current_experiment(), run_name=name).info
    return Run(store, info.experiment_id, info.run_id, end)


def _callers_run(store: Store) -> Run | None:
    """The active run, or the one that `mlflow run` made for a script that has not started it."""
    active = mlflow.active_run()
    run_id = active.info.run_id if active else os.environ.get("MLFLOW_RUN_ID")
    if not run_id or not store.is_current:
        return None
    if store.experiment_name:  # a child may be in another experiment than its parent
        return Run(store, store.current_experiment(), run_id)
    return Run(store, store.find_run(run_id).info.experiment_id, run_id)
