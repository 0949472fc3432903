"""Validates a registered version, and logs the result."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from mlflow.entities.model_registry import ModelVersion

from genevote.cohort.cohort import Cohort, Finding
from genevote.evaluation.identity import content_digest
from genevote.evaluation.metrics import confusion
from genevote.evaluation.new_samples import Validation, validate
from genevote.evaluation.promotion import ValidationRecord
from genevote.evaluation.results import flattened
from genevote.evaluation.scoring import Scored
from genevote.io.load import read_labelled
from genevote.io.options import CohortOptions, LabelOptions, ValidationOptions
from genevote.reporting.score_figures import confusion_figure, roc_figure
from genevote.spreadsheet import write_csv
from genevote.tracking.evidence import write_predictions
from genevote.tracking.patients import training_patients
from genevote.tracking.runs import open_run
from genevote.tracking.store import Store
from genevote.tracking.validation_records import PREFIX, blank_record, save_record, with_result
from genevote.tracking.versions import find_version, model_of


@dataclass(frozen=True)
class LoggedValidation:
    record: ValidationRecord
    scored: Scored
    findings: list[Finding]
    link: str  # to its run


def validate_version(
    store: Store, reference: str, dataset: str, options: ValidationOptions
) -> LoggedValidation:
    """Score a version on a labelled file. A name alone means its challenger."""
    version = find_version(store, reference, "challenger")
    model = model_of(store, version)
    reading = CohortOptions(**options.model_dump(include=set(LabelOptions.model_fields)))
    cohort = read_labelled(dataset, reading, known_genes=model.genes)
    training = training_patients(store, str(version.run_id))
    positive = version.tags.get("positive")
    result = validate(model, cohort, positive, training, options.same_patients)
    params = {"model": reference, "dataset": dataset} | options.model_dump(exclude_none=True)
    return log_validation(store, version, cohort, result, params)


def log_validation(
    store: Store,
    version: ModelVersion,
    cohort: Cohort,
    result: Validation,
    params: dict[str, object],
) -> LoggedValidation:
    scored, title = result.scored, f"{version.name} version {version.version}"
    tags = {
        "validates": str(version.run_id),
        "model": version.name,
        "model_version": str(version.version),
        "cohort": cohort.name,
        "data_digest": cohort.digest,
    }
    with open_run(store, f"validate {title}") as run:
        record = with_result(blank_record(store, run.id, tags, version.tags), scored, version.tags)
        record = replace(record, cohort_content=content_digest(cohort))
        save_record(store, record)  # before any score can be seen
        metrics = flattened(scored.estimates) | {"n_samples": len(scored.predictions)}
        run.log(params=params, metrics=metrics, tags=tags)
        with run.artifacts() as folder:
            _write_artifacts(result, title, folder)
        link = PREFIX + cohort.digest[:8]
        store.client.set_model_version_tag(version.name, version.version, link, run.id)
    return LoggedValidation(record, scored, result.findings, run.link)


def confusion_table(scored: Scored) -> pd.DataFrame:
    matrix = confusion(scored.codes, scored.calls, len(scored.classes))
    table = pd.DataFrame(matrix, scored.classes, [f"called {name}" for name in scored.classes])
    return table.reset_index(names="true")


def _write_artifacts(result: Validation, title: str, folder: Path) -> None:
    scored, findings = result.scored, "".join(f"{finding}\n" for finding in result.findings)
    write_predictions(scored, folder)
    write_csv(confusion_table(scored), folder / "confusion.csv")
    (folder / "findings.txt").write_text(findings, encoding="utf-8")
    confusion_figure({title: scored}).savefig(folder / "confusion.png")
    if "roc_auc" in scored.estimates:
        roc_figure({title: scored}).savefig(folder / "roc.png")
