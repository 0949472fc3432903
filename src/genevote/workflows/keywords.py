"""From the parameters of a Python call to the keys of the command line."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

from genevote.errors import InputError
from genevote.io.memory import Source, as_source
from genevote.keys import dotted

Transform: TypeAlias = Literal["auto", "none", "log2", "log_cpm"]

NO_KEYS = ("keys", "tracking_uri", "experiment_name")  # the last two say where MLflow is


def keys_of(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that a call gives, from its `locals()`. A named parameter at None gives none.

    >>> keys_of({"data": "colon", "seed": 1, "label": None, "keys": {"cv.folds": 3}})
    {'seed': 1, 'dataset': 'colon', 'cv.folds': 3}
    """
    named = {k: v for k, v in parameters.items() if v is not None and k not in NO_KEYS}
    if "data" in named:
        named["dataset"] = named.pop("data")
    others = parameters.get("keys", {})
    counts = Counter(key for keys in (named, others) for key, _ in dotted(keys))
    for key, count in counts.items():
        if count > 1:
            raise InputError(f"{key} is given twice. Keep one.")
    return named | others


def take_source(keys: dict[str, Any]) -> Source:
    """The data, which are taken out of the keys."""
    data = keys.pop("dataset", None)
    if data is None:
        raise InputError(
            "data is needed: a catalogue name, a path, a DataFrame, an AnnData or a Cohort."
        )
    return as_source(data)


def refuse_idle(keys: Mapping[str, Any], idle: Iterable[str], reason: str) -> None:
    for key in idle:
        if keys.get(key) is not None:
            raise InputError(f"{key}= would have no effect, as {reason}.")
