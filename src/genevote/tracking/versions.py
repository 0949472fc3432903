"""Finds model versions, and reads back what was stored with them."""

import re

from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException

from genevote.errors import InputError, first_few
from genevote.models.model import Model
from genevote.models.storage import read_model
from genevote.tracking.champion import notice_champion
from genevote.tracking.registry import find_model
from genevote.tracking.store import Store, all_pages

# Tags of an adapted version: the trained one as NAME/NUMBER, and the prefix of what that had.
ADAPTED_FROM, ORIGINAL = "adapted_from", "original_"


def existing_model(store: Store, name: str) -> RegisteredModel:
    model = find_model(store, name)
    if model is None:
        known = first_few((model.name for model in store.client.search_registered_models()), 20)
        raise InputError(
            f"There is no model '{name}' in {store.shown_uri}. "
            + (
                f"It has: {known}."
                if known
                else "Run from the folder of your runs, or set MLFLOW_TRACKING_URI."
            )
        )
    return model


def split_reference(reference: str) -> tuple[str, str | None]:
    """The name, and the alias or number.

    >>> split_reference("colon@champion"), split_reference("models:/colon/3")
    (('colon', 'champion'), ('colon', '3'))
    """
    name, *which = re.split(r"[@/:]", reference.removeprefix("models:/"), maxsplit=1)
    return name, which[0] if which else None


def find_version(store: Store, reference: str, *default_aliases: str) -> ModelVersion:
    """A name alone means the first of these aliases that the model has."""
    name, which = split_reference(reference)
    model = existing_model(store, name)
    notice_champion(store, model)
    aliases = model.aliases
    which = which or next((a for a in default_aliases if a in aliases), default_aliases[0])
    if not which.isdigit() and which not in aliases:
        others = "".join(f"{name}@{alias}, " for alias in aliases)
        raise InputError(f"No version of {name} is '{which}'. Name one as {others}{name}/NUMBER.")
    try:
        version = store.client.get_model_version(name, str(aliases.get(which, which)))
    except MlflowException as error:
        raise InputError(f"{name} has no version {which}. `genevote models` lists them.") from error
    if "classes" not in version.tags:
        raise InputError(f"Version {version.version} of {name} was not registered by genevote.")
    return version


def all_versions(store: Store) -> list[ModelVersion]:
    """Filtered by the caller, so that no user's text goes into a query."""
    return all_pages(store.client.search_model_versions)


def trained_name(version: ModelVersion) -> str:
    """Its model's name, or if it was adapted, that of the model that was trained."""
    return split_reference(version.tags.get(ADAPTED_FROM, version.name))[0]


def model_of(store: Store, version: ModelVersion) -> Model:
    return logged_model(store, str(version.run_id))


def logged_model(store: Store, run_id: str) -> Model:
    with store.downloaded(run_id, "model/data/predictor") as folder:
        return read_model(folder)
