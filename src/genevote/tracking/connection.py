"""A store for the length of one call, which leaves the caller's MLflow as it was."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

from genevote.errors import machine_failures
from genevote.mlflow_settings import mlflow_settings, without_autologging
from genevote.tracking.store import Store


@contextmanager
def open_store(
    uri: str | None = None, experiment_name: str | None = None, *, adopts_run: bool = False
) -> Iterator[Store]:
    """`adopts_run` is for the command line, whose run is the one that `mlflow run` made."""
    with machine_failures(), mlflow_settings(), without_autologging(), _quiet_logs():
        yield Store(uri, experiment_name, adopts_run=adopts_run)


@contextmanager
def _quiet_logs() -> Iterator[None]:
    everything, database = logging.getLogger("mlflow"), logging.getLogger("mlflow.store.db.utils")
    pool = logging.getLogger("sqlalchemy.pool")  # logs a traceback if an interrupt meets a query
    level, pool_level = everything.level, pool.level
    pool.setLevel(logging.CRITICAL)
    if "MLFLOW_LOGGING_LEVEL" not in os.environ:
        everything.setLevel(max(level, logging.WARNING))
    database.addFilter(_has_no_traceback)
    try:
        yield
    finally:
        database.removeFilter(_has_no_traceback)
        everything.setLevel(level)
        pool.setLevel(pool_level)


def _has_no_traceback(record: logging.LogRecord) -> bool:
    """MLflow logs a database's error with its traceback, and then raises it too."""
    return not record.exc_info
