"""The environment in which MLflow is imported and called."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

SETTINGS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",  # nothing goes to an outside service
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_UV_AUTO_DETECT": "false",  # else a model takes the working folder's project along
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "3",  # else it waits four minutes for a server that is away
}


@contextmanager
def mlflow_settings() -> Iterator[None]:
    """Sets those that the user has not set, for as long as the block lasts."""
    added = {name: value for name, value in SETTINGS.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


def without_autologging() -> AbstractContextManager[None]:
    """A user's `mlflow.autolog()` would log every inner fit, some with the samples in them."""
    autologging = sys.modules.get("mlflow.utils.autologging_utils")  # not imported, not in use
    return autologging.disable_autologging() if autologging else nullcontext()
