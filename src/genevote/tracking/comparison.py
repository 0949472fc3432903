"""What a comparison leaves in MLflow."""

import json
import platform
from collections.abc import Container, Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import pandas as pd
from mlflow.entities import Dataset, DatasetInput

from genevote import __version__
from genevote.cohort.cohort import Cohort
from genevote.evaluation.insight import suspect_labels
from genevote.evaluation.results import PROGRESS, ArmResult, Comparison
from genevote.models.whole_file import with_notes
from genevote.reporting.console import describe_cohort
from genevote.reporting.model_card import model_card, run_description
from genevote.reporting.report import write_report
from genevote.spreadsheet import write_csv
from genevote.tracking.evidence import write_curves, write_predictions
from genevote.tracking.packaging import SERVING_PACKAGES, list_model, save_model
from genevote.tracking.patients import write_patients
from genevote.tracking.registry import VERSION_SCORES, Candidate
from genevote.tracking.runs import DESCRIPTION, Run, open_run
from genevote.tracking.store import version_page
from genevote.tracking.versions import all_versions

FITTING_PACKAGES = ("scikit-learn", "skops", "optuna", "hydra-core")
ROWS_TO_TRY = 20


def run_name(cohort: Cohort, seed: int, model_name: str) -> str:
    """What tells one run from the next in a list."""
    model = "" if model_name == cohort.name else f" · {model_name}"
    return f"{cohort.name} · seed {seed}{model}"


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
    log_dataset(run, cohort)
    with run.artifacts() as folder:
        (folder / "config.yaml").write_text(config, encoding="utf-8")
        findings = "\n".join(map(str, [describe_cohort(cohort), *cohort.findings]))
        (folder / "findings.txt").write_text(findings + "\n", encoding="utf-8")
        (folder / "versions.json").write_text(json.dumps(packages, indent=1), encoding="utf-8")
    with run.store.downloaded(run.id, "versions.json"):
        pass  # a model that could not be read back is not worth fitting


def log_comparison(
    run: Run, comparison: Comparison, model_name: str, withheld: Container[str]
) -> list[Candidate]:
    """Log the table and one child run an arm, without the models of the withheld arms.

    Nothing is registered yet.
    """
    with run.artifacts() as folder:
        write_csv(comparison.table, folder / "comparison.csv")
        if test := comparison.permutation_test:
            write_csv(
                pd.DataFrame({"balanced_accuracy": test.permuted}), folder / "permutations.csv"
            )
        facts = {"Date": f"{datetime.now(UTC):%Y-%m-%d}", "Run": run.id, "Model": model_name}
        write_report(comparison, folder, facts)
    run.log(tags={"seed": comparison.plan.seed, "model": model_name})
    logged = [
        _log_arm(run, comparison, result, model_name, with_model=arm not in withheld)
        for arm, result in comparison.arms.items()
    ]
    return [candidate for candidate in logged if candidate.arm not in withheld]


def describe_run(
    run: Run, comparison: Comparison, model_name: str, versions: Mapping[str, str]
) -> None:
    links, arm = {"The report": run.report_page}, comparison.plan.challenger
    if arm in versions:
        label = f"The challenger: {arm}, {model_name} version {versions[arm]}"
        links[label] = version_page(model_name, versions[arm])
    run.describe(run_description(comparison, links))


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
    parent: Run, comparison: Comparison, result: ArmResult, model_name: str, *, with_model: bool
) -> Candidate:
    cohort, arm, seed = comparison.cohort, result.arm.name, comparison.plan.seed
    tags = {"arm": arm, "data_digest": cohort.digest, "classes": json.dumps(cohort.classes)}
    if cohort.positive_class:
        tags["positive"] = cohort.positive_class
    card = model_card(cohort, result, {"The report": parent.report_page})
    run_tags = tags | {"dataset": cohort.name, "seed": seed, "model": model_name, DESCRIPTION: card}
    if cohort.caveats:
        run_tags["caveats"] = " ".join(cohort.caveats)
    name = f"{arm} · {run_name(cohort, seed, model_name)}"
    with open_run(parent.store, name, parent, span=_span(parent, comparison, result)) as run:
        metrics = {key: value for key, value in result.metrics.items() if key != PROGRESS}
        run.log(params=_shown_params(result), metrics=metrics, tags=run_tags)
        run.log_steps(PROGRESS, result.search_progress)
        log_dataset(run, cohort)
        with run.artifacts() as folder:
            write_predictions(result.scored, folder)
            write_patients(cohort, folder)
            write_csv(result.genes, folder / "genes.csv")
            write_csv(result.trials, folder / "trials.csv")
            write_csv(suspect_labels(result.scored, result.model), folder / "suspect_labels.csv")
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
                list_model(run, folder / "model")
    tags |= {name: f"{result.metrics[name]:.6f}" for name in VERSION_SCORES}
    tags["panel_size"] = str(len(result.model.panel))
    return Candidate(arm, run.id, tags, card)


def _shown_params(result: ArmResult) -> dict[str, Any]:
    """What a search drew is rounded. trials.csv has all digits."""
    fixed = result.arm.fixed_values
    return {
        key: float(f"{value:.4g}") if isinstance(value, float) and value != fixed[key] else value
        for key, value in result.params.items()
    }


def _span(parent: Run, comparison: Comparison, result: ArmResult) -> tuple[int, int]:
    """As long as its fits took. Arms start just before the parent, and in reverse order.

    A list of runs, which has the newest first, then has the parent and the arms as they were given.
    """
    start = parent.store.client.get_run(parent.id).info.start_time
    start -= 1 + list(comparison.arms).index(result.arm.name)
    return start, start + round(1000 * result.seconds)


def log_dataset(run: Run, cohort: Cohort) -> None:
    profile = json.dumps(dict(zip(("samples", "genes"), cohort.X.shape, strict=True)))
    dataset = Dataset(cohort.name, cohort.digest, "code", json.dumps({"tags": {}}), profile=profile)
    with run.store.lock():
        run.store.client.log_inputs(run.id, [DatasetInput(dataset)])
