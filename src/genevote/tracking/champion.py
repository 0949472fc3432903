"""The alias `champion`, and the record of its moves, which MLflow does not keep."""

import getpass
import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException

from genevote.tracking.store import Store

ALIAS, HISTORY, MOVE = "champion", "champion_history", "move."
LONGEST_HISTORY = 500  # a tag holds 5,000 characters or more

# The champions in order. A GAP stands where the alias was moved outside genevote: we see where it
# ended, but not how many champions there were on the way.
History = list[str | None]
GAP = None


def current_champion(model: RegisteredModel) -> str | None:
    return str(model.aliases[ALIAS]) if ALIAS in model.aliases else None


def history_of(store: Store, model: RegisteredModel) -> History:
    """The recorded history, brought up to date. The alias is the truth."""
    history, current = _recorded(model), current_champion(model)
    last = history[-1] if history else None
    if current == last:
        return history
    if current is None:  # deleting a version takes its aliases along, which is no move
        return [*history, GAP] if _exists(store, model.name, str(last)) else history
    return [*history, current] if history[-1:] == [GAP] else [*history, GAP, current]


def notice_champion(store: Store, model: RegisteredModel) -> None:
    """Record a champion that was set outside genevote, if we may write to the store."""
    if store.is_read_only or history_of(store, model) == _recorded(model):
        return
    with suppress(MlflowException), store.lock():
        model = store.client.get_registered_model(model.name)
        history, champion = history_of(store, model), current_champion(model)
        if history == _recorded(model):  # another process was first
            return
        _write_history(store, model.name, history)
        _write_move(store, model.name, [champion], {"action": "seen", "to": champion})


def move_champion(
    store: Store, model: RegisteredModel, history: History, action: str, **details: object
) -> None:
    """Make the last version of `history` the champion. The caller holds the store's lock."""
    old, new = current_champion(model), history[-1]
    store.client.set_registered_model_alias(model.name, ALIAS, str(new))
    _write_history(store, model.name, history)
    record = {"action": action, "by": getpass.getuser(), "from": old, "to": new}
    _write_move(store, model.name, [old, new], record | details)


def moves_of(version: ModelVersion) -> list[dict[str, object]]:
    """Each move of the alias to or from a version."""
    return [json.loads(text) for key, text in version.tags.items() if key.startswith(MOVE)]


def _recorded(model: RegisteredModel) -> History:
    return json.loads(model.tags.get(HISTORY, "[]"))


def _exists(store: Store, name: str, version: str) -> bool:
    try:
        store.client.get_model_version(name, version)
    except MlflowException as error:
        if error.error_code != "RESOURCE_DOES_NOT_EXIST":
            raise
        return False
    return True


def _write_history(store: Store, name: str, history: History) -> None:
    store.client.set_registered_model_tag(name, HISTORY, json.dumps(history[-LONGEST_HISTORY:]))


def _write_move(store: Store, name: str, versions: History, record: Mapping[str, object]) -> None:
    now = datetime.now(UTC)
    text = json.dumps({**record, "at": now.isoformat(timespec="seconds")})
    for version in filter(None, versions):
        store.client.set_model_version_tag(name, version, f"{MOVE}{now:%Y%m%dT%H%M%S.%f}", text)
