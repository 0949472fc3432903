"""A user's files in conf/dataset/, for the steps that compose no run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel


def with_named_data(keys: Mapping[str, Any], schema: type[BaseModel]) -> dict[str, Any]:
    """The keys, above those of the data set that they name. A `schema` takes only its own."""
    name = keys.get("dataset")
    files = {path.stem: path for path in Path("conf", "dataset").glob("*.yaml")}
    if not isinstance(name, str) or name not in files:
        return dict(keys)
    # Only now, as Hydra would slow the start of every prediction.
    from genevote.config.overrides import plain
    from genevote.config.search_path import composed, config_errors

    with config_errors(files[name]):
        named = plain(composed([f"dataset/{name}@_global_"]))
    taken = {key: value for key, value in named.items() if key in schema.model_fields}
    taken.pop("name", None)  # that of the model that is trained on it
    return taken | dict(keys) | {"dataset": named.get("dataset", name)}
