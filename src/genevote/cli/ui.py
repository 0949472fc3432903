"""`genevote ui`."""

import os
import socket
import sys

from pydantic import Field

from genevote.errors import InputError
from genevote.keys import Strict, checked, key_help
from genevote.tracking.store import UI_HOST, UI_PORT, Store


class Keys(Strict):
    port: int = Field(default=UI_PORT, ge=1, le=65535, description="on the loopback address")


def describe_keys() -> str:
    return key_help(Keys)


def execute(typed: dict[str, str]) -> None:
    port, store = checked(Keys, typed).port, Store()
    if not store.is_server:
        try:
            socket.create_server((UI_HOST, port)).close()
        except OSError as error:
            raise InputError(
                f"Port {port} is taken. Choose another, as in port={port + 1}."
            ) from error
    try:
        runs = f"experiments/{store.current_experiment()}/runs?workflowType=machine_learning"
    except InputError:  # a deleted experiment is no reason to hide the others
        runs = "experiments"
    print(f"Runs:     {store.link(runs, port)}\nRegistry: {store.link('models', port)}", flush=True)
    if store.is_server:
        return
    print("The links work in a few seconds. Ctrl-C stops the UI.", flush=True)
    # One worker and no job runners: 0.5 GB in place of several.
    options = [
        "--backend-store-uri",
        store.client.tracking_uri,
        "--host",
        UI_HOST,
        "--port",
        str(port),
        "--workers",
        "1",
    ]
    options += ["--uvicorn-opts", "--log-level warning"]
    environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    os.execve(sys.executable, [sys.executable, "-m", "mlflow", "ui", *options], environment)
