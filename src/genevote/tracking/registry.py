"""Registered models, their versions and aliases."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from mlflow import MlflowClient
from mlflow.entities.model_registry import RegisteredModel
from mlflow.exceptions import MlflowException

from genevote.errors import InputError, first_few
from genevote.tracking.failures import without_password
from genevote.tracking.runs import Run
from genevote.tracking.store import SERVER_SCHEMES, Store, is_local_path

VERSION_SCORES = ("accuracy", "balanced_accuracy")  # their intervals stay in its run


@dataclass(frozen=True)
class Candidate:
    """A logged model that is to become a version."""

    arm: str
    run_id: str
    tags: dict[str, str]
    description: str


def find_model(store: Store, name: str) -> RegisteredModel | None:
    try:
        return store.client.get_registered_model(name)
    except MlflowException as error:
        if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
            raise
        return None


def check_classes(store: Store, runs: Sequence[tuple[str, list[str]]]) -> None:
    """Given each run's model name and classes: versions of one model must answer one question."""
    for name, classes in runs:
        model = find_model(store, name)
        versions = model.latest_versions if model else []
        stored = [json.loads(v.tags["classes"]) for v in versions if "classes" in v.tags]
        for other in (*stored, *(other for other_name, other in runs if other_name == name)):
            if other != classes:
                raise InputError(
                    f"The model '{name}' tells {first_few(other)} apart, but this run has "
                    f"{first_few(classes)}. Give it another name with name=."
                )


def check_reach(run: Run) -> None:
    """A registry server takes a model from a folder only if it knows the run that wrote it."""
    registry = run.store.registry_uri
    if not registry.startswith(SERVER_SCHEMES) or not is_local_path(run.artifact_location):
        return
    try:
        MlflowClient(registry).get_run(run.id)
    except MlflowException as error:
        raise InputError(
            f"The registry at {without_password(registry)} cannot reach this run's files in "
            f"{run.artifact_location}. Unset MLFLOW_REGISTRY_URI, or set MLFLOW_TRACKING_URI to "
            "the same server."
        ) from error


def register(
    store: Store,
    name: str,
    candidates: Sequence[Candidate],
    aliases: Mapping[str, str],
    undo: ExitStack,
) -> dict[str, str]:
    """Each arm's new version. `aliases` names the arm that gets each.

    Unwinding `undo` takes all of it back."""
    client, versions = store.client, {}
    if not candidates:
        return {}
    with store.lock():
        model = find_model(store, name)
        if model is None:
            model = client.create_registered_model(name)
            undo.callback(_delete_if_empty, store, name)
        for candidate in candidates:
            source = f"{client.get_run(candidate.run_id).info.artifact_uri}/model"
            version = client.create_model_version(
                name, source, candidate.run_id, candidate.tags, description=candidate.description
            ).version
            undo.callback(client.delete_model_version, name, version)
            versions[candidate.arm] = str(version)
        for alias, arm in aliases.items():
            if earlier := model.aliases.get(alias):
                undo.callback(client.set_registered_model_alias, name, alias, earlier)
            client.set_registered_model_alias(name, alias, versions[arm])
    return versions


def _delete_if_empty(store: Store, name: str) -> None:
    if not store.client.get_registered_model(name).latest_versions:
        store.client.delete_registered_model(name)
