"""Frozen dataclasses of numbers and names, as JSON and arrays."""

import pickle
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

import numpy as np

from genevote.errors import InputError
from genevote.models.own_code import pickled_with_code

_KINDS: dict[str, type["PlainData"]] = {}


@dataclass(frozen=True, eq=False)
class PlainData:
    """A part of a stored model.

    Its `kind`, `version` and fields are the stored format, and its class and module are not. Every
    constant that it applies is a field. If the fields or their meaning change, raise `version`
    and convert the old one in `decoded`.
    """

    kind: ClassVar[str]
    version: ClassVar[int] = 1

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            _KINDS[cls.kind] = cls


@dataclass(frozen=True)
class Opaque:
    """An estimator that has no plain form."""

    estimator: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (pickled_with_code(self.estimator),)


def _unpickled(content: bytes) -> Opaque:
    return Opaque(pickle.loads(content))


@dataclass
class Attachments:
    """What JSON cannot hold, under the names by which the JSON refers to it."""

    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    estimators: dict[str, Any] = field(default_factory=dict)


def encoded(value: Any, attachments: Attachments, name: str) -> Any:
    if isinstance(value, PlainData):
        constants = {
            part.name: encoded(getattr(value, part.name), attachments, f"{name}.{part.name}")
            for part in fields(value)
        }
        return {"kind": value.kind, "version": value.version, **constants}
    if isinstance(value, np.ndarray):
        attachments.arrays[name] = value
        return {"array": name}
    if isinstance(value, Opaque):
        attachments.estimators[name] = value.estimator
        return {"estimator": name}
    if isinstance(value, list | tuple):
        return [encoded(item, attachments, f"{name}.{place}") for place, item in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def decoded(content: Any, attachments: Attachments) -> Any:
    if isinstance(content, list):
        return [decoded(item, attachments) for item in content]
    if not isinstance(content, dict):
        return content
    if "kind" in content:
        constants = dict(content)
        kind, version = constants.pop("kind"), constants.pop("version")
        if kind not in _KINDS or version > _KINDS[kind].version:
            raise InputError(f"This model has a newer kind of step, '{kind}'. Upgrade genevote.")
        return _KINDS[kind](**{key: decoded(c, attachments) for key, c in constants.items()})
    if "array" in content:
        return attachments.arrays[content["array"]]
    return Opaque(attachments.estimators[content["estimator"]])
