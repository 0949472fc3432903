"""A version's scored predictions: written by `run` and `validate`, read by `promote`."""

import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from mlflow.exceptions import MlflowException

from genevote.errors import InputError
from genevote.evaluation.by_study import scored_by_folds
from genevote.evaluation.clinical_use import calibration_curve, decision_curve
from genevote.evaluation.scoring import Scored
from genevote.models.model import Model
from genevote.spreadsheet import read_csv, write_csv
from genevote.tracking.store import Store

# What reading a run's files raises when they are gone, out of reach or in a newer format.
UNREADABLE = (MlflowException, OSError, InputError)


def write_predictions(scored: Scored, folder: Path) -> None:
    write_csv(scored.predictions, folder / "predictions.csv")
    groups = pd.DataFrame({"sample": scored.predictions["sample"], "group": scored.units})
    write_csv(groups.drop_duplicates(), folder / "groups.csv")


def write_curves(scored: Scored, model: Model, folder: Path) -> None:
    write_csv(calibration_curve(scored, model), folder / "calibration_curve.csv")
    if (net_benefit := decision_curve(scored, model)) is not None:
        write_csv(net_benefit, folder / "decision_curve.csv")


def read_scored(store: Store, run_id: str, tags: Mapping[str, str]) -> Scored:
    """A run's predictions. `tags` are those of the version that made them, or of its run."""
    classes, positive = json.loads(tags["classes"]), tags.get("positive")
    with store.downloaded(run_id, "predictions.csv") as path:
        kinds = {"repeat": int, "fold": int} | {f"p_{name}": float for name in classes}
        predictions = read_csv(path).astype(kinds)
    with store.downloaded(run_id, "groups.csv") as path:
        groups = read_csv(path).set_index("sample")["group"].astype(int)
    return scored_by_folds(predictions, classes, positive, groups[predictions["sample"]].to_numpy())
