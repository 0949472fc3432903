"""The record of whom a model was trained on."""

from pathlib import Path

import pandas as pd

from genevote.cohort.cohort import Cohort
from genevote.evaluation.known_patients import patient_table
from genevote.spreadsheet import read_csv, write_csv
from genevote.tracking.store import Store

FILE = "patients.csv"
ADAPTED_FILE = "adapted_patients.csv"  # whose labels were used to adapt it


def write_patients(cohort: Cohort, folder: Path) -> None:
    write_csv(patient_table(cohort), folder / FILE)


def training_patients(store: Store, run_id: str) -> pd.DataFrame:
    """The `patient_table` of an arm's run."""
    if any(artifact.path == FILE for artifact in store.client.list_artifacts(run_id)):
        return _read(store, run_id, FILE)
    # The first run layout has only the samples' ids. Without groups, a group's number is its row.
    labels = _read(store, run_id, "predictions.csv")[["sample", "label"]].drop_duplicates()
    table = labels.merge(_read(store, run_id, "groups.csv")).assign(patient="")
    return table.rename(columns={"group": "row"}) if table["group"].is_unique else table


def adapting_patients(store: Store, run_id: str) -> pd.DataFrame:
    """The `patient_table` of the samples whose labels were used in an adaptation's run."""
    return _read(store, run_id, ADAPTED_FILE)


def _read(store: Store, run_id: str, name: str) -> pd.DataFrame:
    with store.downloaded(run_id, name) as path:
        return read_csv(path)
