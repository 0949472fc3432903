"""The connection to MLflow's store."""

import os
import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, unquote, urlparse

import mlflow
from filelock import FileLock
from mlflow import MlflowClient
from mlflow.artifacts import download_artifacts
from mlflow.entities import Experiment, Run
from mlflow.exceptions import MlflowException

from genevote.errors import InputError, is_disk_full
from genevote.tracking.failures import cannot_open, cannot_reach, without_password
from genevote.tracking.relocation import mend, stale_paths

UI_HOST, UI_PORT = "127.0.0.1", 5000
SERVER_SCHEMES = ("http://", "https://")


class Store:
    """The store at a URI, or else the one that MLflow is set to: by default an SQLite file."""

    def __init__(
        self,
        uri: str | None = None,
        experiment_name: str | None = None,
        *,
        adopts_run: bool = False,
    ) -> None:
        current, registry = mlflow.get_tracking_uri(), mlflow.get_registry_uri()
        self.uri = str(uri or current)
        self.registry_uri = self.uri if registry == current else registry
        self.experiment_name, self.adopts_run = experiment_name, adopts_run
        # The active run and the set experiment belong to the store that MLflow is set to.
        self.is_current = (sqlite_file(self.uri) or self.uri) == (sqlite_file(current) or current)
        self.database = sqlite_file(self.uri)
        self.is_read_only = self.database is not None and _is_read_only(self.database)
        setting = "tracking_uri=" if uri else "MLFLOW_TRACKING_URI"
        # Processes that create a database together break it for good.
        lock = nullcontext() if self.is_read_only else self.lock()
        with _opening(self.uri, setting), lock:
            with _removed_if_half_made(self.database):
                self._connect(self.uri)
            self._follow_move()

    def _connect(self, uri: str) -> None:
        self.client = MlflowClient(uri)
        self.client.search_experiments(max_results=1)
        variable = "MLFLOW_TRACKING_URI" if self.registry_uri == self.uri else "MLFLOW_REGISTRY_URI"
        with _opening(self.registry_uri, variable):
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
        return self.uri.startswith(SERVER_SCHEMES)

    @property
    def is_remote(self) -> bool:
        """A server, or any database but SQLite."""
        return self.database is None and not is_local_path(self.uri)

    @property
    def shown_uri(self) -> str:
        return without_password(self.uri).rstrip("/")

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
        # `mlflow.set_experiment` sets the number, and beats a name in the environment.
        number = os.environ.get("MLFLOW_EXPERIMENT_ID") if self.is_current else None
        name = None if number else os.environ.get("MLFLOW_EXPERIMENT_NAME")
        if name := self.experiment_name or name:
            with self.lock():
                experiment = self.client.get_experiment_by_name(name)
                if experiment is None:
                    return self.client.create_experiment(name)
        else:
            experiment = self._experiment(number or "0")
        if experiment.lifecycle_stage != "active":
            raise InputError(
                f"The experiment '{experiment.name}' was deleted. Name another with "
                "--experiment-name, or restore it: mlflow experiments restore --experiment-id "
                f"{experiment.experiment_id}"
            )
        return experiment.experiment_id

    def _experiment(self, number: str) -> Experiment:
        try:
            return self.client.get_experiment(number)
        except MlflowException as error:
            raise InputError(
                f"There is no experiment {number} in {self.shown_uri}. Name one with "
                "--experiment-name."
            ) from error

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
            # By its address, as MLflow would look the run up three more times by its id.
            place = f"{self.artifact_location(run_id)}/{artifact}"
            try:
                path = download_artifacts(place, dst_path=folder, tracking_uri=self.uri)
            except Exception as error:  # each kind of artifact store has errors of its own
                if is_disk_full(error):  # the temporary folder's
                    raise
                raise cannot_reach("read", place, error, is_server=self.is_server) from error
            yield Path(path)

    def artifact_location(self, run_id: str) -> str:
        try:
            return self.client.get_run(run_id).info.artifact_uri
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            raise InputError(
                f"Run {run_id}, which holds the files, is not in {self.shown_uri}. Set "
                "MLFLOW_TRACKING_URI to the store in which it was made."
            ) from error

    def link(self, page: str, port: int = UI_PORT) -> str:
        address = self.shown_uri if self.is_server else f"http://{UI_HOST}:{port}"
        return f"{address}/#/{page}"

    def run_link(self, experiment_id: str, run_id: str) -> str:
        return self.link(run_page(experiment_id, run_id))

    def ui_command(self) -> str | None:
        if self.is_server:
            return None
        if unquote(self.uri) in ("sqlite:///mlflow.db", f"sqlite:///{Path.cwd() / 'mlflow.db'}"):
            return "genevote ui"
        return f"MLFLOW_TRACKING_URI={shlex.quote(self.shown_uri)} genevote ui"


@contextmanager
def _opening(uri: str, variable: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each database's driver has errors of its own
        raise cannot_open(uri, variable, error) from error


@contextmanager
def _removed_if_half_made(database: Path | None) -> Iterator[None]:
    """MLflow can never open a database whose making was cut short, as by a full disk."""
    if database is None or database.exists():
        yield
        return
    try:
        yield
    except BaseException:
        database.unlink(missing_ok=True)
        raise


def run_page(experiment_id: str, run_id: str, artifact: str = "") -> str:
    """In the UI's view of machine learning, as its other one hides runs."""
    part = f"/artifacts/{artifact}" if artifact else ""
    return f"experiments/{experiment_id}/runs/{run_id}{part}?workflowType=machine_learning"


def version_page(name: str, version: str) -> str:
    return f"models/{quote(name, safe='')}/versions/{version}"


def is_local_path(uri: str) -> bool:
    """
    >>> [is_local_path(uri) for uri in ("/a", "file:///a", "C:/a", "s3://a", "mlflow-artifacts:/0")]
    [True, True, True, False, False]
    """
    parts = urlparse(uri)
    is_drive = len(parts.scheme) == 1
    return is_drive or (parts.scheme in ("", "file") and parts.netloc in ("", "localhost"))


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
