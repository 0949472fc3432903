"""Where a version came from and how it scored, for those who do not have the store."""

from contextlib import suppress
from datetime import UTC, datetime

from mlflow.entities.model_registry import ModelVersion

from genevote.reporting.numbers import Scores
from genevote.tracking.evidence import UNREADABLE
from genevote.tracking.store import Store
from genevote.tracking.validation_records import records_of_arm
from genevote.tracking.versions import ADAPTED_FROM, ORIGINAL


def facts_of(store: Store, version: ModelVersion) -> dict[str, str]:
    tags, made = version.tags, datetime.fromtimestamp(version.creation_timestamp / 1000, UTC)
    facts = {
        "Model": f"{version.name} version {version.version} ({tags['arm']})",
        "Registered": f"{made:%Y-%m-%d}, from run {version.run_id}",
    }
    if ADAPTED_FROM in tags:
        facts["Adapted"] = f"From {tags[ADAPTED_FROM]}, on {tags['adapted_on']}"
    with suppress(*UNREADABLE):  # the trained version's run may be gone
        trained = store.client.get_run(tags.get(ORIGINAL + "run", str(version.run_id)))
        inputs = trained.inputs.dataset_inputs if trained.inputs else []
        facts["Trained on"] = ", ".join(used.dataset.name for used in inputs)
        if caveats := trained.data.tags.get("caveats"):
            facts["Warning"] = caveats
    return facts


def cross_validation_of(store: Store, version: ModelVersion) -> list[Scores]:
    """For an adapted version, that of the one that was trained, unless its run is gone."""
    before = ", before adapting" if ADAPTED_FROM in version.tags else ""
    try:
        run = store.client.get_run(version.tags.get(ORIGINAL + "run", str(version.run_id)))
    except UNREADABLE:
        return []
    return [Scores(f"Nested cross-validation{before}", run.data.metrics)]


def scores_of(store: Store, version: ModelVersion) -> list[Scores]:
    """Its cross-validation, and each of its validations, the failed ones too."""
    evidence = cross_validation_of(store, version)
    for record in reversed(records_of_arm(store, version)):
        if record.arm_run_id != version.run_id:
            continue
        title, metrics = f"Validation on {record.cohort}, {record.n_independent:,} patients", {}
        with suppress(*UNREADABLE):
            logged = store.client.get_run(record.run_id).data
            metrics = logged.metrics
            if caveats := logged.tags.get("caveats"):
                title += f" ({caveats})"
        failure = f". FAILED: {record.failure}" if record.failure else ""
        evidence.append(Scores(title + failure, metrics))
    return evidence
