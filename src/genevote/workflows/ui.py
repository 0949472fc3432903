"""Where MLflow's UI shows a store, and how to start it."""

import socket
import sys
from dataclasses import dataclass

from genevote.errors import InputError
from genevote.tracking.store import UI_HOST, Store


@dataclass(frozen=True)
class UI:
    runs_link: str
    registry_link: str
    command: list[str] | None  # None for a server, which has a UI of its own


# With one worker and no job runners, the UI takes 0.5 GB in place of several.
ENVIRONMENT = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}


def ui_of(store: Store, port: int) -> UI:
    command = None if store.is_server else _command(store, port)
    try:
        runs = f"experiments/{store.current_experiment()}/runs?workflowType=machine_learning"
    except InputError:  # a deleted experiment is no reason to hide the others
        runs = "experiments"
    return UI(store.link(runs, port), store.link("models", port), command)


def _command(store: Store, port: int) -> list[str]:
    try:
        socket.create_server((UI_HOST, port)).close()
    except OSError as error:
        raise InputError(f"Port {port} is taken. Choose another, as in port={port + 1}.") from error
    return [
        *(sys.executable, "-m", "mlflow", "ui"),
        *("--backend-store-uri", store.client.tracking_uri),
        *("--host", UI_HOST, "--port", str(port)),
        *("--workers", "1", "--uvicorn-opts", "--log-level warning"),
    ]
