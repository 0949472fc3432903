"""Logs an adapted model, and registers it as a version that says what it came from."""

import hashlib
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass

import pandas as pd
from mlflow.entities.model_registry import ModelVersion

from genevote.cohort.cohort import Cohort, Finding
from genevote.errors import InputError
from genevote.evaluation.known_patients import patient_table
from genevote.evaluation.promotion import METRIC
from genevote.io.catalogue import CATALOGUE
from genevote.models.adaptation import Adaptation
from genevote.models.model import Model
from genevote.models.stock import Stock, Transformer
from genevote.models.vote import Vote
from genevote.reporting.model_card import adapted_model_card
from genevote.reporting.notebook import Summary, warnings_of
from genevote.spreadsheet import write_csv
from genevote.tracking import patients, registry
from genevote.tracking.comparison import ROWS_TO_TRY
from genevote.tracking.packaging import list_model, save_model
from genevote.tracking.runs import Run, open_run
from genevote.tracking.store import Store
from genevote.tracking.validation_records import LONGEST_NAME
from genevote.tracking.versions import ADAPTED_FROM, ORIGINAL


@dataclass(frozen=True, repr=False)
class LoggedAdaptation:
    """An adapted model, and the version that it became.

    Attributes
    ----------
    model : Model
        The adapted model.
    model_name, version : str
        Where it is registered, with the alias `challenger`.
    adapted_from : str
        The version that was trained, as "NAME/NUMBER".
    findings : list of Finding
        What was decided about the data, and which genes the laboratory lacks.
    run_id, link : str
        Its MLflow run, and the run's page.

    Examples
    --------
    >>> result = gv.adapt("er", "b.csv", name="er-lab-b")  # doctest: +SKIP
    >>> result.model.predict(frame)  # doctest: +SKIP
    """

    model: Model
    model_name: str
    version: str
    adapted_from: str
    findings: list[Finding]
    run_id: str
    link: str
    adaptation: Adaptation

    def summary(self) -> Summary:
        title = (
            f"{self.model_name} version {self.version} is {self.adapted_from}, adapted on "
            f"{self.adaptation.describe_samples()}. It is {self.model_name}@challenger, and has "
            "no score until it is validated."
        )
        shares = [f"{share:.0%}" for share in self.adaptation.shares]
        table = pd.DataFrame({"class": self.model.classes, "estimated share": shares})
        return Summary(title, [table], warnings_of(self.findings), self.link)

    def __repr__(self) -> str:
        return self.summary().text()

    def _repr_html_(self) -> str:
        return self.summary().html()


def log_adaptation(
    store: Store,
    source: ModelVersion,
    model: Model,
    adaptation: Adaptation,
    cohort: Cohort,
    name: str,
    params: Mapping[str, object],
    *,
    store_samples: bool | None,
) -> LoggedAdaptation:
    """`cohort` holds the samples that the model was adapted on, in that order."""
    registry.check_classes(store, [(name, model.classes)])
    tags, findings = _tags(source, model, cohort), list(cohort.findings)
    with (
        open_run(store, f"adapt {tags[ADAPTED_FROM]} to {cohort.name}") as run,
        ExitStack() as undo,
    ):
        registry.check_reach(run)
        _check_samples_may_go(run, source, model, store_samples)
        counts = {
            "n_samples": len(cohort.X),
            "n_labelled": int(adaptation.labelled.sum()),
            "panel_size": len(model.panel),
        }
        run.log(params=params, metrics=counts, tags=tags | {"model": name, "dataset": cohort.name})
        with run.artifacts() as folder:
            text = "".join(f"{finding}\n" for finding in findings)
            (folder / "findings.txt").write_text(text, encoding="utf-8")
            trained_on = patients.training_patients(store, str(source.run_id))
            write_csv(trained_on, folder / patients.FILE)
            write_csv(patient_table(cohort)[adaptation.labelled], folder / patients.ADAPTED_FILE)
            samples = cohort.X[:ROWS_TO_TRY].assign(**dict.fromkeys(model.covariates))
            save_model(model, folder / "model", samples)
            list_model(run, folder / "model")
        card = adapted_model_card(tags["arm"], model, adaptation, tags[ADAPTED_FROM], cohort.name)
        run.describe(card)
        candidate = registry.Candidate(tags["arm"], run.id, tags, card)
        versions = registry.register(store, name, [candidate], {"challenger": candidate.arm}, undo)
        run.finish()
        undo.pop_all()
    version, origin = versions[candidate.arm], tags[ADAPTED_FROM]
    return LoggedAdaptation(model, name, version, origin, findings, run.id, run.link, adaptation)


def _tags(source: ModelVersion, model: Model, cohort: Cohort) -> dict[str, str]:
    """What it knows of the trained version stands under other names than a version's own."""
    if ADAPTED_FROM in source.tags:
        origin = {k: v for k, v in source.tags.items() if k.startswith((ADAPTED_FROM, ORIGINAL))}
    else:
        origin = {
            ADAPTED_FROM: f"{source.name}/{source.version}",
            ORIGINAL + "run": str(source.run_id),
            **{ORIGINAL + key: source.tags[key] for key in (METRIC, "data_digest")},
        }
    both = origin[ORIGINAL + "data_digest"] + cohort.digest
    shared = {k: v for k, v in source.tags.items() if k in ("arm", "classes", "positive")}
    return (
        origin
        | shared
        | {
            "adapted_on": cohort.name[:LONGEST_NAME],
            "data_digest": hashlib.sha256(both.encode()).hexdigest()[: len(cohort.digest)],
            "panel_size": str(len(model.panel)),
        }
    )


def _check_samples_may_go(
    run: Run, source: ModelVersion, model: Model, store_samples: bool | None
) -> None:
    """The rule of `run`, for the training samples that the new version would hold again."""
    if store_samples or not _keeps_samples(model):
        return
    trained = run.store.find_run(source.tags.get(ORIGINAL + "run", str(source.run_id)))
    inputs = trained.inputs.dataset_inputs if trained.inputs else []
    is_public = any(used.dataset.name in CATALOGUE for used in inputs)
    if store_samples is False or (run.is_remote and not is_public):
        raise InputError(
            f"A model of the arm {source.tags['arm']} holds each training patient's values, and "
            "so would the adapted one. store_samples=true allows that."
        )


def _keeps_samples(model: Model) -> bool:
    if isinstance(model.scorer, Vote):
        return True
    fitted = [step.fitted for step in model.steps if isinstance(step, Stock | Transformer)]
    if not fitted:
        return False
    from genevote.estimators.pipeline import may_keep_samples  # with it comes scikit-learn

    return any(may_keep_samples(f.estimator) for f in fitted)
