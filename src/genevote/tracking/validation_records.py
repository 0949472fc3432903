"""The memory of validations.

Each record is a tag of the registered model, which outlives the run and the version, and a tag of
the run, which outlives the registered model. 0.1.0 wrote neither: its records are made from its
runs when they are first needed.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

import numpy as np
from mlflow.entities import Run, ViewType
from mlflow.entities.model_registry import ModelVersion
from mlflow.exceptions import MlflowException

from genevote.evaluation.failure import why_failed
from genevote.evaluation.identity import TrainingData, classes_digest
from genevote.evaluation.promotion import METRIC, ValidationRecord
from genevote.evaluation.scoring import Scored
from genevote.tracking.evidence import UNREADABLE, read_scored
from genevote.tracking.store import Store, all_pages
from genevote.tracking.versions import ADAPTED_FROM, ORIGINAL, all_versions, logged_model

PREFIX = "validation."  # of a version's tags, which name the runs
RUN_TAG = "mlflow.genevote.validation"  # the UI hides tags that start so, and a record is long
LONGEST_NAME = 100  # of a cohort, so that a record fits in a tag


def blank_record(
    store: Store, run_id: str, run_tags: Mapping[str, str], version_tags: Mapping[str, str]
) -> ValidationRecord:
    """Which version was validated on which cohort, still without the result."""
    arm_run_id, training_data = run_tags["validates"], None
    if ADAPTED_FROM not in version_tags:  # else its failure is not the trained model's
        with suppress(*UNREADABLE):
            cross_validation = read_scored(store, arm_run_id, version_tags)
            training_data = TrainingData.of(logged_model(store, arm_run_id), cross_validation)
    return ValidationRecord(
        run_id=run_id,
        model=run_tags["model"],
        version=run_tags["model_version"],
        arm_run_id=arm_run_id,
        arm=version_tags["arm"],
        classes=classes_digest(json.loads(version_tags["classes"])),
        training_digest=version_tags["data_digest"],
        training_data=training_data,
        cohort=run_tags["cohort"][:LONGEST_NAME],
        cohort_digest=run_tags["data_digest"],
        cohort_content=None,
        n_independent=0,
        failure=None,
    )


def with_result(
    record: ValidationRecord, scored: Scored, version_tags: Mapping[str, str]
) -> ValidationRecord:
    tag = ORIGINAL + METRIC if ADAPTED_FROM in version_tags else METRIC
    failure = why_failed(scored, cross_validated=float(version_tags[tag]))
    return replace(record, n_independent=len(np.unique(scored.units)), failure=failure)


def save_record(store: Store, record: ValidationRecord) -> None:
    text = json.dumps(asdict(record), ensure_ascii=False, separators=(",", ":"))
    store.client.set_registered_model_tag(record.model, f"{RUN_TAG}.{record.run_id}", text)
    store.client.set_tag(record.run_id, RUN_TAG, text)


def records_of_arm(store: Store, version: ModelVersion) -> list[ValidationRecord]:
    """Every validation of a model with this version's arm and classes, newest first."""
    runs = {run.info.run_id: run for run in _validation_runs(store)}
    texts = [run.data.tags[RUN_TAG] for run in runs.values() if RUN_TAG in run.data.tags]
    for model in all_pages(store.client.search_registered_models):
        texts += [text for key, text in model.tags.items() if key.startswith(RUN_TAG)]
    records = {record.run_id: record for record in map(_parsed, texts)}

    arm, classes = version.tags["arm"], classes_digest(json.loads(version.tags["classes"]))
    for run_id, run_tags, version_tags in _unrecorded(store, runs, set(records)):
        if version_tags.get("arm") == arm:
            records[run_id] = _recovered(store, run_id, run_tags, version_tags)
    started = {run_id: run.info.start_time for run_id, run in runs.items()}
    found = [r for r in records.values() if (r.arm, r.classes) == (arm, classes)]
    return sorted(found, key=lambda record: started.get(record.run_id, 0), reverse=True)


def _parsed(text: str) -> ValidationRecord:
    fields = json.loads(text)
    if fields["training_data"]:
        fields["training_data"] = TrainingData(**fields["training_data"])
    return ValidationRecord(**fields)


def _validation_runs(store: Store) -> list[Run]:
    """Also the deleted ones, and those in deleted experiments."""
    experiments = all_pages(partial(store.client.search_experiments, ViewType.ALL))
    ids = [experiment.experiment_id for experiment in experiments]
    query = "tags.validates != '' and attributes.status = 'FINISHED'"
    return all_pages(partial(store.client.search_runs, ids, query, ViewType.ALL))


def _unrecorded(
    store: Store, runs: dict[str, Run], recorded: set[str]
) -> Iterator[tuple[str, Mapping[str, str], Mapping[str, str]]]:
    """Each validation by 0.1.0: its run's id and tags, and its version's tags."""
    versions = all_versions(store)
    tags_by_run = {version.run_id: version.tags for version in versions}
    for run_id, run in runs.items():
        if run_id not in recorded:
            arm_run_id = run.data.tags["validates"]
            yield run_id, run.data.tags, tags_by_run.get(arm_run_id) or _arm_tags(store, arm_run_id)
    # Of a run that `mlflow gc` erased, only the link from its version is left.
    for version in versions:
        for key, run_id in version.tags.items():
            if key.startswith(PREFIX) and run_id not in recorded and run_id not in runs:
                run_tags = {
                    "validates": str(version.run_id),
                    "model": version.name,
                    "model_version": str(version.version),
                    "cohort": "an unknown cohort",
                    "data_digest": key.removeprefix(PREFIX),
                }
                yield run_id, run_tags, version.tags


def _arm_tags(store: Store, arm_run_id: str) -> dict[str, str]:
    """A deleted version's tags, from its run. Empty if that is gone too."""
    try:
        data = store.client.get_run(arm_run_id).data
    except MlflowException:
        return {}
    return data.tags | {METRIC: str(data.metrics[METRIC])}


def _recovered(
    store: Store, run_id: str, run_tags: Mapping[str, str], version_tags: Mapping[str, str]
) -> ValidationRecord:
    record = blank_record(store, run_id, run_tags, version_tags)
    try:
        record = with_result(record, read_scored(store, run_id, version_tags), version_tags)
    except UNREADABLE:
        return record  # not saved, as the files may only be out of reach
    with suppress(MlflowException):  # the run or its model is deleted, or we may not write
        save_record(store, record)
    return record
