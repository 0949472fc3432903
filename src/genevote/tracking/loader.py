"""The module through which MLflow loads a stored model. It ships inside every artifact."""

import logging
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from mlflow.exceptions import MlflowException

from genevote.errors import InputError
from genevote.models.predictor import Predictor
from genevote.models.storage import load_predictor


@dataclass(frozen=True)
class ServedModel:
    predictor: Predictor

    def predict(self, samples: pd.DataFrame) -> pd.DataFrame:
        try:
            calls = self.predictor.predict(samples)
        except InputError as error:  # the server passes on only its own kind of error
            raise MlflowException.invalid_parameter_value(str(error)) from error
        if calls["predicted"].notna().all():
            return calls
        return calls.astype(object).where(calls.notna(), None)  # JSON has null, but no NaN


def _load_pyfunc(path: str) -> ServedModel:
    # Unused genes are the normal case, and MLflow would name each one of them on every call.
    logging.getLogger("mlflow.models.utils").addFilter(_is_not_about_unused_genes)
    return ServedModel(load_predictor(Path(path)))


def _is_not_about_unused_genes(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith("Found extra inputs")
