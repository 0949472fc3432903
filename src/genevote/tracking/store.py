"""The connection to MLflow's store."""

import os
import re
import shlex
import shutil
import sqlite3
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
from genevote.tracking.relocation import mend, stale_paths

UI_HOST, UI_PORT = "127.0.0.1", 5000


class Store:
    """An embedded SQLite store, or whatever `MLFLOW_TRACKING_URI` names."""

    def __init__(self) -> None:
        self.uri = mlflow.get_tracking_uri()
        self.database = sqlite_file(self.uri)
        self.is_read_only = self.database is not None and _is_read_only(self.database)
        try:
            # Processes that create a database together break it for good.
            with nullcontext() if self.is_read_only else self.lock():
                self._connect(self.uri)
                self._follow_move()
        except (MlflowException, OSError, sqlite3.Error) as error:
            raise InputError(
                f"Cannot open the MLflow store at {self.shown_uri}. Check MLFLOW_TRACKING_URI, and "
                "that the server is up or the folder can be written."
            ) from error

    def _connect(self, uri: str) -> None:
        self.client = MlflowClient(uri)
        self.client.search_registered_models(max_results=1)

    def _follow_move(self) -> None:
        if self.database is None or not (changes := stale_paths(self.database)):
            return
        if not self.is_read_only:
            mend(self.database, changes)
            return
        self._scratch = TemporaryDirectory()  # it lasts as long as this object
        snapshot = Path(shutil.copyfile(self.database, Path(self._scratch.name, "mlflow.db")))
        mend(snapshot, changes)
        snapshot.chmod(0o400)  # what was written to it would be lost
        self._connect(f"sqlite:///{snapshot}")

    @property
    def is_server(self) -> bool:
        return self.uri.startswith(("http://", "https://"))

    @property
    def shown_uri(self) -> str:
        return re.sub(r"//[^/@]*@", "//", self.uri).rstrip("/")  # without a password

    def lock(self) -> AbstractContextManager[object]:
        """Keeps other genevote processes out of an SQLite store. A server guards itself."""
        self.check_writable()
        return nullcontext() if self.database is None else FileLock(f"{self.database}.lock")

    def check_writable(self) -> None:
        if self.is_read_only:
            raise InputError(
                f"The store {self.database} is read-only. Make it and its folder writable, or work "
                "in a copy of the folder."
            )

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


def sqlite_file(uri: str) -> Path | None:
    if not uri.startswith("sqlite:///"):
        return None
    path = Path(unquote(uri.removeprefix("sqlite:///").split("?")[0]))
    return path.parent.resolve() / path.name


def _is_read_only(database: Path) -> bool:
    """SQLite writes its journal beside the database, so the folder counts too."""
    writable = os.access(database, os.W_OK) and os.access(database.parent, os.W_OK)
    return os.access(database, os.F_OK) and not writable


def all_pages(search: Callable[..., Any]) -> list[Any]:
    found = list(page := search())
    while page.token:
        found += (page := search(page_token=page.token))
    return found
