"""What a validation leaves in MLflow."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from mlflow.entities.model_registry import ModelVersion

from genevote.cohort.cohort import Cohort, Finding
from genevote.evaluation.clinical_use import use_estimates
from genevote.evaluation.identity import content_digest
from genevote.evaluation.metrics import confusion
from genevote.evaluation.new_samples import Validation
from genevote.evaluation.promotion import ValidationRecord
from genevote.evaluation.results import flattened
from genevote.evaluation.scoring import Scored
from genevote.models.model import Model
from genevote.reporting.notebook import Summary, warnings_of
from genevote.reporting.score_figures import confusion_figure, roc_figure
from genevote.spreadsheet import write_csv
from genevote.tracking.evidence import write_curves, write_predictions
from genevote.tracking.runs import open_run
from genevote.tracking.store import Store
from genevote.tracking.validation_records import PREFIX, blank_record, save_record, with_result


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

    def summary(self) -> Summary:
        record, scored = self.record, self.scored
        positive = f"; positive class: {scored.positive}" if scored.positive else ""
        title = (
            f"{record.model} version {record.version} on {record.cohort}: "
            f"{len(scored.predictions):,} samples scored{positive}"
        )
        lines = warnings_of(self.findings)
        if self.failure:
            lines.append(self.describe_failure())
        return Summary(title, [_score_table(scored), confusion_table(scored)], lines, self.link)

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
    with open_run(store, f"validate {title}") as run:
        record = with_result(blank_record(store, run.id, tags, version.tags), scored, version.tags)
        record = replace(record, cohort_content=content_digest(cohort))
        save_record(store, record)  # before any score can be seen
        estimates = scored.estimates | use_estimates(scored, model)
        metrics = flattened(estimates) | {"n_samples": len(scored.predictions)}
        run.log(params=params, metrics=metrics, tags=tags)
        with run.artifacts() as folder:
            _write_artifacts(result, title, folder)
            write_curves(scored, model, folder)
        link = PREFIX + cohort.digest[:8]
        store.client.set_model_version_tag(version.name, version.version, link, run.id)
    return LoggedValidation(record, scored, metrics, result.findings, run.link)


def _score_table(scored: Scored) -> pd.DataFrame:
    return pd.DataFrame(
        {"metric": name, "score": f"{e.value:.3f}", "95% interval": f"{e.low:.3f} to {e.high:.3f}"}
        for name, e in scored.estimates.items()
    )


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
