"""The module through which MLflow loads a stored model. It ships in every artifact, by itself.

MLflow puts an artifact's code first on the path. The part of genevote that a model carries is
therefore kept out of that folder, where it would hide the rest of an installed genevote.
"""

import logging
import sys
from pathlib import Path
from typing import Any

import pandas as pd
from mlflow.exceptions import MlflowException

RUNTIME_FOLDER = "runtime"


class ServedModel:
    def __init__(self, model: Any) -> None:
        self.model = model

    def predict(self, samples: pd.DataFrame) -> pd.DataFrame:
        try:
            calls = self.model.predict(samples)
        except ValueError as error:  # the server passes on only its own kind of error
            raise MlflowException.invalid_parameter_value(str(error)) from error
        if calls["predicted"].notna().all():
            return calls
        return calls.astype(object).where(calls.notna(), None)  # JSON has null, but no NaN


def _load_pyfunc(path: str) -> ServedModel:
    sys.path.append(str(Path(path, RUNTIME_FOLDER)))  # last, so that an installed genevote wins
    import genevote  # by a public name, as modules may move

    # Unused genes are the normal case, and MLflow would name each one of them on every call.
    logging.getLogger("mlflow.models.utils").addFilter(_is_not_about_unused_genes)
    return ServedModel(genevote.read_model(path))


def _is_not_about_unused_genes(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith("Found extra inputs")
