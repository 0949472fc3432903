"""`genevote ui`."""

import os

from pydantic import Field

from genevote.keys import Strict, checked, key_help
from genevote.tracking.connection import open_store
from genevote.tracking.store import UI_PORT
from genevote.workflows.ui import ENVIRONMENT, ui_of


class Keys(Strict):
    port: int = Field(default=UI_PORT, ge=1, le=65535, description="on the loopback address")


def describe_keys() -> str:
    return key_help(Keys)


def execute(typed: dict[str, str]) -> None:
    port = checked(Keys, typed).port
    with open_store() as store:
        ui = ui_of(store, port)
    print(f"Runs:     {ui.runs_link}\nRegistry: {ui.registry_link}", flush=True)
    if ui.command:
        print("The links work in a few seconds. Ctrl-C stops the UI.", flush=True)
        os.execve(ui.command[0], ui.command, os.environ | ENVIRONMENT)
