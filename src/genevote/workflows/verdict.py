"""The verdict of a sweep over data sets: logging it, and reading it back."""

import json
from collections.abc import Mapping, Sequence

import pandas as pd

from genevote.evaluation.results import Comparison
from genevote.evaluation.sweep_scores import NoVerdict, SweepScores, point_scores, sweep_scores
from genevote.evaluation.verdict import Verdict
from genevote.reporting.answer_page import SETTINGS
from genevote.reporting.verdict_report import SCORES_FILE, write_verdict
from genevote.spreadsheet import read_csv
from genevote.tracking.runs import Run
from genevote.tracking.store import Store

VERDICT_TAG = "across_datasets"
SCORES = {"balanced_accuracy": float, "n_genes": float}


def log_verdict(
    sweep: Run, comparisons: Sequence[Comparison], points: Sequence[Mapping[str, str]]
) -> tuple[Verdict | None, str]:
    """The verdict, or the reason why several data sets give none."""
    if len({point["dataset"] for point in points}) < 2:
        return None, ""
    try:
        verdict = Verdict.of(sweep_scores(list(map(point_scores, comparisons, points))))
    except NoVerdict as reason:
        return None, f"There is no verdict across data sets: {reason}"
    with sweep.artifacts() as folder:
        write_verdict(verdict, folder)
    sweep.log(tags={VERDICT_TAG: "true"})
    return verdict, ""


def stored_scores(store: Store, run_id: str) -> SweepScores:
    """A finished sweep's scores. One of the first run layout has them in its points alone."""
    if VERDICT_TAG in store.client.get_run(run_id).data.tags:
        with store.downloaded(run_id, SCORES_FILE) as path:
            return SweepScores(read_csv(path).astype(SCORES | {"independent_samples": int}), {})
    tables = []
    for point in reversed(store.finished_runs(f"tags.mlflow.parentRunId = '{run_id}'")):
        with store.downloaded(point.info.run_id, "comparison.csv") as path:
            table = read_csv(path).reindex(columns=["arm", "twin", *SCORES]).astype(SCORES)
        (logged,) = point.to_dictionary()["inputs"]["dataset_inputs"]
        tables.append(
            table.assign(
                dataset=point.data.params["dataset"],
                independent_samples=json.loads(logged["dataset"]["profile"])["samples"],
                content=point.data.params["data_digest"],
                **{key: point.data.params[key] for key in SETTINGS},
                caveats="",
            )
        )
    if not tables or pd.concat(tables).duplicated(["dataset", "arm", "seed"]).any():
        raise NoVerdict("the sweep varies more than the data set and the seed.")
    return sweep_scores(tables)
