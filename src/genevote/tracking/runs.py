"""An open MLflow run."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from mlflow.entities import Metric, Param, RunTag
from mlflow.exceptions import MlflowException

from genevote.errors import InputError
from genevote.tracking.store import Store


@dataclass(frozen=True)
class Run:
    store: Store
    experiment_id: str
    id: str

    @property
    def link(self) -> str:
        return self.store.run_link(self.experiment_id, self.id)

    @property
    def artifact_location(self) -> str:
        return self.store.client.get_run(self.id).info.artifact_uri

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

    def finish(self) -> None:
        self.store.client.set_terminated(self.id, "FINISHED")

    @contextmanager
    def artifacts(self) -> Iterator[Path]:
        """A folder whose files become the run's artifacts."""
        with TemporaryDirectory() as folder:
            yield Path(folder)
            self.store.client.log_artifacts(self.id, folder)


@contextmanager
def open_run(
    store: Store, name: str, parent: Run | None = None, reopen: str | None = None
) -> Iterator[Run]:
    """A run that ends as FINISHED, FAILED or KILLED.

    Without a parent, this is the run that `mlflow run` made, if it made one.
    """
    store.check_writable()
    client = store.client
    if given := reopen or (None if parent else os.environ.get("MLFLOW_RUN_ID")):
        info = store.find_run(given).info
        client.update_run(given, status="RUNNING", name=name)
    elif parent is not None:
        tags = {"mlflow.parentRunId": parent.id}
        info = client.create_run(parent.experiment_id, run_name=name, tags=tags).info
    else:
        info = client.create_run(store.current_experiment(), run_name=name).info
    run = Run(store, info.experiment_id, info.run_id)
    try:
        yield run
        run.finish()
    except BaseException as error:
        status = "KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED"
        with suppress(MlflowException):  # the store itself may be what failed
            client.set_terminated(info.run_id, status)
        if isinstance(error, MlflowException) and store.is_server:
            reason = " ".join(str(error).split()).replace(store.uri, store.shown_uri)[:200]
            raise InputError(f"The tracking server failed or went away: {reason}") from error
        raise
