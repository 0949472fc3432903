"""What the registry offers in place of a version that cannot call a file."""

from dataclasses import dataclass
from typing import Self

from mlflow.entities.model_registry import ModelVersion

from genevote.models.model import Model
from genevote.tracking.registry import find_model
from genevote.tracking.store import Store
from genevote.tracking.versions import trained_name


@dataclass(frozen=True)
class Alternatives:
    to_adapt: str | None  # None for a model that cannot be adapted
    name: str  # of the model that was trained
    has_portable: bool
    positive: str | None

    @classmethod
    def of(cls, store: Store, version: ModelVersion, model: Model, reference: str) -> Self:
        name = trained_name(version)
        registered = find_model(store, name)
        # A name alone does not mean the same version to every command.
        exact = f"{version.name}/{version.version}" if reference == version.name else reference
        has_portable = registered is not None and "portable" in registered.aliases
        return cls(exact if model.class_summary else None, name, has_portable, model.positive)
