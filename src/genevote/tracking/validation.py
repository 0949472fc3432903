"""What a validation leaves in MLflow."""

import shutil
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
from mlflow.entities.model_registry import ModelVersion

from genevote.cohort.cohort import Cohort, Finding, caveats_of
from genevote.evaluation.clinical_use import use_estimates
from genevote.evaluation.identity import content_digest
from genevote.evaluation.metrics import confusion
from genevote.evaluation.new_samples import Validation
from genevote.evaluation.promotion import ValidationRecord
from genevote.evaluation.results import flattened
from genevote.evaluation.scoring import Scored
from genevote.models.assumptions import describe_probabilities
from genevote.models.model import Model
from genevote.reporting.classes import failing_classes
from genevote.reporting.clinical_text import missed_targets, predictive_values
from genevote.reporting.model_card import summary_description, with_validation
from genevote.reporting.notebook import Summary, warnings_of
from genevote.reporting.numbers import Scores
from genevote.reporting.validation_report import write_validation_report
from genevote.spreadsheet import write_csv
from genevote.tracking.comparison import log_dataset
from genevote.tracking.evidence import write_curves, write_predictions
from genevote.tracking.runs import Run, open_run
from genevote.tracking.store import Store, version_page
from genevote.tracking.validation_records import PREFIX, blank_record, save_record, with_result
from genevote.tracking.version_evidence import cross_validation_of, facts_of


@dataclass(frozen=True, eq=False, repr=False)
class LoggedValidation:
    """A version's scores on an independent cohort. A notebook shows it as a table.

    Attributes
    ----------
    metrics : dict of str to float
        As they are logged: each score with `_ci_low` and `_ci_high`, and `n_samples`.
    predictions : DataFrame
        `sample`, `label`, `predicted`, `p_<class>` and `warning` of each sample that was scored.
    findings : list of Finding
        What was decided about the data, and which samples were left out and why.
    failure : str or None
        Why the validation failed, if it did. `promote` holds that against the version.
    run_id : str
        Its MLflow run.
    link : str
        The run's page.
    report : str
        Where its report.html is.

    Examples
    --------
    >>> result = gv.validate("er", "other.csv", label="type")  # doctest: +SKIP
    >>> result.metrics["balanced_accuracy"], result.failure  # doctest: +SKIP
    """

    record: ValidationRecord
    scored: Scored
    metrics: dict[str, float]
    findings: list[Finding]
    link: str
    report: str
    model: Model

    @property
    def predictions(self) -> pd.DataFrame:
        return self.scored.predictions

    @property
    def failure(self) -> str | None:
        return self.record.failure

    @property
    def run_id(self) -> str:
        return self.record.run_id

    def describe_failure(self) -> str:
        return f"Failed: {self.failure}. `promote` will hold this against the model."

    def notes(self) -> list[str]:
        texts = failing_classes(self.scored, "The model") + missed_targets(self.metrics, self.model)
        failing = [f"Warning: {text}" for text in texts]
        meaning = predictive_values(self.metrics, self.model)
        return [*meaning, describe_probabilities(self.model), *failing]

    def summary(self) -> Summary:
        record, scored = self.record, self.scored
        positive = f"; positive class: {scored.positive}" if scored.positive else ""
        title = (
            f"{record.model} version {record.version} on {record.cohort}: "
            f"{len(scored.predictions):,} samples scored{positive}"
        )
        lines = warnings_of(self.findings) + self.notes()
        if self.failure:
            lines.append(self.describe_failure())
        return Summary(
            title, [_score_table(self.metrics), confusion_table(scored)], lines, self.link
        )

    def __repr__(self) -> str:
        return self.summary().text()

    def _repr_html_(self) -> str:
        return self.summary().html()


def log_validation(
    store: Store,
    version: ModelVersion,
    model: Model,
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
    with open_run(store, f"validate on {cohort.name} · {title}") as run:
        record = with_result(blank_record(store, run.id, tags, version.tags), scored, version.tags)
        record = replace(record, cohort_content=content_digest(cohort))
        save_record(store, record)  # before any score can be seen
        estimates = scored.estimates | use_estimates(scored, model)
        metrics = flattened(estimates) | {"n_samples": len(scored.predictions)}
        if caveats := caveats_of(result.findings):
            tags["caveats"] = " ".join(caveats)
        run.log(params=params, metrics=metrics, tags=tags)
        log_dataset(run, cohort)
        report = f"{run.artifact_location}/report.html"
        logged = LoggedValidation(record, scored, metrics, result.findings, run.link, report, model)
        _link_to_version(run, version, cohort, logged)
        with run.artifacts() as folder:
            _write_tables(result, model, folder)
            facts = {"Date": f"{datetime.now(UTC):%Y-%m-%d}", "Run": run.id}
            facts |= {k: v for k, v in facts_of(store, version).items() if k != "Registered"}
            evidence = [Scores("This validation", metrics), *cross_validation_of(store, version)]
            heading = f"{title} on {cohort.name}"
            write_validation_report(result, model, evidence, record.failure, heading, facts, folder)
            for figure in ("confusion.png", "roc.png"):  # where 0.1.0 put them
                if (folder / "figures" / figure).exists():
                    shutil.copy(folder / "figures" / figure, folder)
    return logged


def _link_to_version(
    run: Run, version: ModelVersion, cohort: Cohort, logged: LoggedValidation
) -> None:
    """So that someone who promotes in the UI sees it too."""
    client, name, number = run.store.client, version.name, str(version.version)
    client.set_model_version_tag(name, number, PREFIX + cohort.digest[:8], run.id)
    with run.store.lock():
        description = with_validation(
            client.get_model_version(name, number).description or "",
            logged.record.cohort,
            logged.metrics,
            has_failed=bool(logged.failure),
            page=run.page,
            remark=" ".join(missed_targets(logged.metrics, logged.model)),
        )
        client.update_model_version(name, number, description)
    links = {"The report": run.report_page, f"{name} version {number}": version_page(name, number)}
    run.describe(summary_description(logged.summary(), links))


def _score_table(metrics: dict[str, float]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "metric": name,
            "score": f"{value:.3f}",
            "95% interval": f"{metrics[name + '_ci_low']:.3f} to {metrics[name + '_ci_high']:.3f}",
        }
        for name, value in metrics.items()
        if name + "_ci_low" in metrics
    )


def confusion_table(scored: Scored) -> pd.DataFrame:
    matrix = confusion(scored.codes, scored.calls, len(scored.classes))
    table = pd.DataFrame(matrix, scored.classes, [f"called {name}" for name in scored.classes])
    return table.reset_index(names="true")


def _write_tables(result: Validation, model: Model, folder: Path) -> None:
    scored, findings = result.scored, "".join(f"{finding}\n" for finding in result.findings)
    write_predictions(scored, folder)
    write_curves(scored, model, folder)
    write_csv(confusion_table(scored), folder / "confusion.csv")
    (folder / "findings.txt").write_text(findings, encoding="utf-8")
