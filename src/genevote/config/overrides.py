"""Keys and values, as typed on a command line or passed from Python."""

import glob
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf

from genevote.errors import InputError
from genevote.io.folder import is_one_cohort
from genevote.io.options import CohortOptions
from genevote.keys import dotted, unquoted

TEXT_KEYS = {
    "experiment",
    "arms",
    "studies",
    "sheets",
    "challenger",
    "name",
    "cv.split",
    "compute.address",
    *CohortOptions.model_fields,
} - {"transform"}


def typed_values(key: str, text: str) -> list[Any]:
    """The one value of a key on the command line, or the several of a sweep."""
    if key in TEXT_KEYS:
        return [text]
    if key == "dataset":
        return datasets(text)
    try:
        parser = OverridesParser.create()
        override = parser.parse_override(f"key={text}")
        if not override.is_sweep_override():
            return [override.value()]
        return [parser.parse_override(f"key={v}").value() for v in override.sweep_string_iterator()]
    except HydraException as error:
        raise InputError(
            f"Cannot read {key}={text}. Write one value, a list as [a,b], or a sweep as a,b."
        ) from error


def datasets(text: str) -> list[str]:
    """One name or path, several with commas, or the cohorts that a glob matches."""
    if unquoted(text) != text or os.path.exists(os.path.expanduser(text)):  # noqa: PTH110, PTH111
        return [text]
    if "," in text:
        return [found for part in text.split(",") for found in datasets(part.strip())]
    if not glob.has_magic(text):
        return [text]
    if paths := sorted(glob.glob(str(Path(text).expanduser()), recursive=True)):  # noqa: PTH207
        return [text] if is_one_cohort(paths) else paths
    raise InputError(f"No file matches dataset={text}. Relative paths start from {Path.cwd()}.")


def plain(value: Any) -> Any:
    """A Python value as YAML could hold it. It may come from a user's own Hydra config."""
    if OmegaConf.is_config(value):
        return OmegaConf.to_container(value, resolve=True)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, np.generic) or hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def nested(values: Mapping[str, Any]) -> DictConfig:
    """Dotted keys as a config. `compute=dask` names a file of that group, and is left out."""
    config = OmegaConf.create()
    for key, value in dotted(values):
        if key != "compute":
            OmegaConf.update(config, key, value)
    return config
