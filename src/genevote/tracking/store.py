"""The connection to MLflow's store."""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

import mlflow
from filelock import FileLock
from mlflow import MlflowClient
from mlflow.entities import Run
from mlflow.exceptions import MlflowException

from genevote.errors import InputError

UI_HOST, UI_PORT = "127.0.0.1", 5000


class Store:
    """An embedded SQLite store, or whatever `MLFLOW_TRACKING_URI` names."""

    def __init__(self) -> None:
        self.uri = mlflow.get_tracking_uri()
        try:
            with self.lock():  # processes that create a database together break it for good
                self.client = MlflowClient()
                self.client.search_registered_models(max_results=1)
        except (MlflowException, OSError) as error:
            raise InputError(
                f"Cannot open the MLflow store at {self.shown_uri}. Check MLFLOW_TRACKING_URI, and "
                "that the server is up or the folder can be written."
            ) from error

    @property
    def is_server(self) -> bool:
        return self.uri.startswith(("http://", "https://"))

    @property
    def shown_uri(self) -> str:
        return re.sub(r"//[^/@]*@", "//", self.uri).rstrip("/")  # without a password

    def lock(self) -> AbstractContextManager[object]:
        """Keeps other genevote processes out of an SQLite store. A server guards itself."""
        if not self.uri.startswith("sqlite:///"):
            return nullcontext()
        database = Path(unquote(self.uri.removeprefix("sqlite:///").split("?")[0]))
        return FileLock(f"{database}.lock")

    def current_experiment(self) -> str:
        name = os.environ.get("MLFLOW_EXPERIMENT_NAME")
        if not name:
            return os.environ.get("MLFLOW_EXPERIMENT_ID", "0")
        with self.lock():
            experiment = self.client.get_experiment_by_name(name)
            if experiment is None:
                return self.client.create_experiment(name)
        if experiment.lifecycle_stage != "active":
            raise InputError(f"The experiment '{name}' was deleted. Restore it, or name another.")
        return experiment.experiment_id

    def find_run(self, run_id: str) -> Run:
        try:
            run = self.client.get_run(run_id)
        except MlflowException as error:
            raise InputError(f"There is no run {run_id} in {self.shown_uri}.") from error
        if run.info.lifecycle_stage != "active":
            raise InputError(f"Run {run_id} was deleted. Restore it first.")
        return run

    def finished_runs(self, query: str) -> list[Run]:
        """The runs of every experiment that match, newest first."""
        experiments = [experiment.experiment_id for experiment in self.client.search_experiments()]
        return self.client.search_runs(experiments, f"{query} and attributes.status = 'FINISHED'")

    @contextmanager
    def downloaded(self, run_id: str, artifact: str) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            yield Path(self.client.download_artifacts(run_id, artifact, folder))

    def link(self, page: str, port: int = UI_PORT) -> str:
        address = self.shown_uri if self.is_server else f"http://{UI_HOST}:{port}"
        return f"{address}/#/{page}"

    def run_link(self, experiment_id: str, run_id: str) -> str:
        return self.link(f"experiments/{experiment_id}/runs/{run_id}?workflowType=machine_learning")

    def ui_command(self) -> str | None:
        if self.is_server:
            return None
        if unquote(self.uri) in ("sqlite:///mlflow.db", f"sqlite:///{Path.cwd() / 'mlflow.db'}"):
            return "genevote ui"
        return f"MLFLOW_TRACKING_URI={shlex.quote(self.shown_uri)} genevote ui"


def all_pages(search: Callable[..., Any]) -> list[Any]:
    found = list(page := search())
    while page.token:
        found += (page := search(page_token=page.token))
    return found
