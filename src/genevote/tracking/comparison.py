"""What a comparison leaves in MLflow."""

import json
import platform
from collections.abc import Container, Mapping
from importlib.metadata import version
from typing import Any

import pandas as pd
from mlflow.entities import Dataset, DatasetInput

from genevote import __version__
from genevote.cohort.cohort import Cohort
from genevote.evaluation.insight import suspect_labels
from genevote.evaluation.results import ArmResult, Comparison
from genevote.models.whole_file import with_notes
from genevote.reporting.console import describe_cohort
from genevote.reporting.model_card import model_card
from genevote.reporting.report import write_report
from genevote.spreadsheet import write_csv
from genevote.tracking.evidence import write_curves, write_predictions
from genevote.tracking.packaging import SERVING_PACKAGES, save_model
from genevote.tracking.patients import write_patients
from genevote.tracking.registry import VERSION_SCORES, Candidate
from genevote.tracking.runs import Run, open_run
from genevote.tracking.versions import all_versions

FITTING_PACKAGES = ("scikit-learn", "skops", "optuna", "hydra-core")
ROWS_TO_TRY = 20


def log_start(run: Run, cohort: Cohort, config: str, headline: Mapping[str, Any]) -> None:
    """What is known before fitting, so that a failed run has it too."""
    packages = {name: version(name) for name in (*SERVING_PACKAGES, *FITTING_PACKAGES)}
    packages |= {"genevote": __version__, "python": platform.python_version()}
    run.log(
        params=dict(headline) | {"data_digest": cohort.digest, "transform_used": cohort.transform},
        tags={
            "dataset": cohort.name,
            "data_digest": cohort.digest,
            **{f"version.{name}": number for name, number in packages.items()},
        },
    )
    _log_dataset(run, cohort)
    with run.artifacts() as folder:
        (folder / "config.yaml").write_text(config, encoding="utf-8")
        findings = "\n".join(map(str, [describe_cohort(cohort), *cohort.findings]))
        (folder / "findings.txt").write_text(findings + "\n", encoding="utf-8")
        (folder / "versions.json").write_text(json.dumps(packages, indent=1), encoding="utf-8")
    with run.store.downloaded(run.id, "versions.json"):
        pass  # a model that could not be read back is not worth fitting


def log_comparison(run: Run, comparison: Comparison, withheld: Container[str]) -> list[Candidate]:
    """Log the table and one child run an arm, without the models of the withheld arms.

    Nothing is registered yet.
    """
    with run.artifacts() as folder:
        write_csv(comparison.table, folder / "comparison.csv")
        if test := comparison.permutation_test:
            write_csv(
                pd.DataFrame({"balanced_accuracy": test.permuted}), folder / "permutations.csv"
            )
        write_report(comparison, folder)
    logged = [
        _log_arm(run, comparison, result, with_model=arm not in withheld)
        for arm, result in comparison.arms.items()
    ]
    return [candidate for candidate in logged if candidate.arm not in withheld]


def discard_arms(run: Run, model_name: str) -> None:
    """Take back what a run that was killed while logging had logged and registered."""
    client = run.store.client
    children = client.search_runs([run.experiment_id], f"tags.mlflow.parentRunId = '{run.id}'")
    arm_runs = {child.info.run_id for child in children}
    for stale in all_versions(run.store) if arm_runs else []:
        if stale.name == model_name and stale.run_id in arm_runs:
            client.delete_model_version(stale.name, stale.version)
    for run_id in arm_runs:
        client.delete_run(run_id)


def _log_arm(
    parent: Run, comparison: Comparison, result: ArmResult, *, with_model: bool
) -> Candidate:
    cohort, arm = comparison.cohort, result.arm.name
    tags = {"arm": arm, "data_digest": cohort.digest, "classes": json.dumps(cohort.classes)}
    if cohort.positive_class:
        tags["positive"] = cohort.positive_class
    with open_run(parent.store, arm, parent) as run:
        caveats = {"caveats": " ".join(cohort.caveats)} if cohort.caveats else {}
        run.log(params=result.params, metrics=result.metrics, tags=tags | caveats)
        _log_dataset(run, cohort)
        with run.artifacts() as folder:
            write_predictions(result.scored, folder)
            write_patients(cohort, folder)
            write_csv(result.genes, folder / "genes.csv")
            write_csv(result.trials, folder / "trials.csv")
            write_csv(suspect_labels(result.scored), folder / "suspect_labels.csv")
            if len(result.panel_curve):
                write_csv(result.panel_curve, folder / "panel_curve.csv")
            if (by_study := result.by_study) is not None:
                write_csv(by_study, folder / "by_study.csv")
            if (coefficients := result.coefficients) is not None:
                write_csv(coefficients, folder / "coefficients.csv")
            write_curves(result.scored, result.model, folder)
            if (references := result.references) is not None:
                write_csv(references, folder / "references.csv")
            (folder / "gene_sets.json").write_text(json.dumps(result.gene_sets), encoding="utf-8")
            if with_model:
                samples = with_notes(result.model, cohort)[:ROWS_TO_TRY]
                save_model(result.model, folder / "model", samples)
    tags |= {name: f"{result.metrics[name]:.6f}" for name in VERSION_SCORES}
    tags["panel_size"] = str(len(result.model.panel))
    return Candidate(arm, run.id, tags, model_card(cohort, result))


def _log_dataset(run: Run, cohort: Cohort) -> None:
    profile = json.dumps(dict(zip(("samples", "genes"), cohort.X.shape, strict=True)))
    dataset = Dataset(cohort.name, cohort.digest, "code", json.dumps({"tags": {}}), profile=profile)
    with run.store.lock():
        run.store.client.log_inputs(run.id, [DatasetInput(dataset)])
