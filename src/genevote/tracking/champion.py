"""Moves of the alias `champion`, and their record."""

import getpass
import json
from datetime import UTC, datetime

from mlflow.entities.model_registry import RegisteredModel

from genevote.errors import InputError
from genevote.tracking.store import Store
from genevote.tracking.versions import all_versions, existing_model

ALIAS, HISTORY = "champion", "champion_history"
LONGEST_HISTORY = 500  # a tag holds 5,000 characters or more


def current_champion(model: RegisteredModel) -> str | None:
    return str(model.aliases[ALIAS]) if ALIAS in model.aliases else None


def promote(
    store: Store, name: str, version: str, compared_with: str | None, overridden: list[str]
) -> None:
    with store.lock():
        model = existing_model(store, name)
        if current_champion(model) != compared_with:
            raise InputError(f"The champion of {name} has just changed. Promote again to compare.")
        details = {"force": bool(overridden), "overrode": "; ".join(overridden)[:2000]}
        _move(store, model, [*_history(model), version], "promote", details)


def roll_back(store: Store, name: str) -> tuple[str | None, str]:
    """The champion that was, and the one that now is again."""
    with store.lock():
        model = existing_model(store, name)
        current = current_champion(model)
        existing = {str(v.version) for v in all_versions(store) if v.name == name}
        history = [version for version in _history(model) if version in existing]
        while history and history[-1] == current:
            history.pop()
        if not history:
            raise InputError(f"{name} has had no earlier champion to go back to.")
        _move(store, model, history, "rollback", {})
    return current, history[-1]


def _history(model: RegisteredModel) -> list[str]:
    """The champions in order. The alias is the truth, also where it was moved in the UI."""
    history, current = json.loads(model.tags.get(HISTORY, "[]")), current_champion(model)
    return history if current is None or history[-1:] == [current] else [*history, current]


def _move(
    store: Store,
    model: RegisteredModel,
    history: list[str],
    action: str,
    details: dict[str, object],
) -> None:
    old, new, now = current_champion(model), history[-1], datetime.now(UTC)
    record = {"action": action, "by": getpass.getuser(), "at": now.isoformat(timespec="seconds")}
    record_text = json.dumps(record | {"from": old, "to": new} | details)
    client = store.client
    client.set_registered_model_alias(model.name, ALIAS, new)
    client.set_registered_model_tag(model.name, HISTORY, json.dumps(history[-LONGEST_HISTORY:]))
    for version in filter(None, (old, new)):
        client.set_model_version_tag(
            model.name, version, f"move.{now:%Y%m%dT%H%M%S.%f}", record_text
        )
