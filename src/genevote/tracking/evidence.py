"""A version's scored predictions: written by `run` and `validate`, read by `promote`."""

from pathlib import Path

import pandas as pd
from mlflow.entities.model_registry import ModelVersion

from genevote.data.spreadsheet import read_csv, write_csv
from genevote.evaluation.promotion import Evidence
from genevote.evaluation.scoring import Scored
from genevote.tracking.store import Store


def write_predictions(scored: Scored, folder: Path) -> None:
    write_csv(scored.predictions, folder / "predictions.csv")
    groups = pd.DataFrame({"sample": scored.predictions["sample"], "group": scored.units})
    write_csv(groups.drop_duplicates(), folder / "groups.csv")


def evidence_of(store: Store, version: ModelVersion, classes: list[str]) -> list[Evidence]:
    """Its nested cross-validation, then the newest validation on each cohort."""
    sources = {(version.tags["data_digest"], False): ("nested cross-validation", version.run_id)}
    for run in store.finished_runs(f"tags.validates = '{version.run_id}'"):
        digest = run.data.tags["data_digest"]
        title = f"the validation on {run.data.tags['cohort']} ({digest[:6]})"
        sources.setdefault((digest, True), (title, run.info.run_id))
    positive = version.tags.get("positive")
    return [
        Evidence(title, digest, is_validation, _read_scored(store, str(run_id), classes, positive))
        for (digest, is_validation), (title, run_id) in sources.items()
    ]


def _read_scored(store: Store, run_id: str, classes: list[str], positive: str | None) -> Scored:
    with store.downloaded(run_id, "predictions.csv") as path:
        kinds = {"repeat": int, "fold": int} | {f"p_{name}": float for name in classes}
        predictions = read_csv(path).astype(kinds)
    with store.downloaded(run_id, "groups.csv") as path:
        groups = read_csv(path).set_index("sample")["group"].astype(int)
    return Scored(predictions, classes, positive, groups[predictions["sample"]].to_numpy())
