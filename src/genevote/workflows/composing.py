"""From Python values to configs, one for each point of a sweep."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from genevote.config.compose import compose_run, compose_runs
from genevote.config.schema import RunConfig
from genevote.keys import dotted


def compose_sweep(
    overrides: Mapping[str, Any], base: Mapping[str, Any] | None = None
) -> list[RunConfig]:
    """`sweep` holds a list for each key that varies. `base` is what a resumed run began with."""
    keys = dict(overrides)
    swept = dict(dotted(keys.pop("sweep", None) or {}))
    bases = [base or {}]
    if keys.get("experiment") and not base:
        named: dict[str, str] = {
            key: str(keys[key]) for key in ("experiment", "dataset") if key in keys
        }
        bases = [config.resolved() for config in compose_runs(named)]
    return [
        compose_run(
            {key: value for key, value in dotted(below) if not key.startswith("compute.")}
            | dict(dotted(keys))
            | dict(zip(swept, point, strict=True))
        )
        for below in bases
        for point in product(*swept.values())
    ]
