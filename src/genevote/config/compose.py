"""From keys to run configs: Hydra's groups, then an experiment's overrides, then the user's."""

from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from omegaconf import OmegaConf

import genevote
from genevote.config.schema import RunConfig
from genevote.errors import InputError, unknown
from genevote.io.options import CohortOptions
from genevote.keys import checked, dotted, unquoted

TEXT_KEYS = {
    "experiment",
    "arms",
    "challenger",
    "name",
    "cv.split",
    "compute.address",
    *CohortOptions.model_fields,
} - {"transform"}


def shipped_folder(name: str) -> Path:
    """conf/ or experiments/: inside an installed package, else in the checkout."""
    package = Path(genevote.__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


def compose_runs(keys: Mapping[str, str], base: Mapping[str, Any] | None = None) -> list[RunConfig]:
    """One config, or one for each point of a sweep. `base` is what a resumed run began with."""
    choices = {key: [value] for key, value in dotted(base or {}) if not key.startswith("compute.")}
    if keys.get("experiment"):
        choices |= _experiment(unquoted(keys["experiment"]))
    if keys.get("compute") == "local":  # the group as a whole beats a saved config's address
        choices = {key: v for key, v in choices.items() if not key.startswith("compute.")}
    for key, text in keys.items():
        choices.pop(key, None)  # so that the user's keys come last
        choices[key] = _values(key, text)
    points = product(*choices.values())
    return [compose_run(dict(zip(choices, point, strict=True))) for point in points]


def compose_run(overrides: Mapping[str, Any]) -> RunConfig:
    values = dict(dotted(overrides))
    compute = values.pop("compute", "local")
    if compute not in _options("compute"):
        raise unknown("compute", compute, _options("compute"))
    dataset = values.get("dataset") or base_config(None, compute)["dataset"]
    config = deepcopy(base_config(dataset if dataset in _options("dataset") else None, compute))
    for key, value in values.items():
        _assign(config, key, value)
    groups = dict.fromkeys(arm.get("params") for arm in config["arm"].values())
    parameters = {group: config.pop(group) for group in groups if group in config}
    return checked(RunConfig, config | {"parameters": parameters})


@cache
def base_config(dataset: str | None = None, compute: str = "local") -> Any:
    groups = [f"compute={compute}", f"+arm=[{','.join(_options('arm'))}]"]
    with initialize_config_dir(str(shipped_folder("conf")), version_base="1.3"):
        config = compose("config", groups)
        if dataset:  # composed apart, because `dataset` is also a key whose value may be a path
            config.merge_with(compose(f"dataset/{dataset}"))
    return OmegaConf.to_container(config, resolve=True)


def compose_file(name: str) -> Any:
    with initialize_config_dir(str(shipped_folder("conf")), version_base="1.3"):
        return OmegaConf.to_container(compose(name), resolve=True)


def _options(group: str) -> list[str]:
    return sorted(path.stem for path in (shipped_folder("conf") / group).glob("*.yaml"))


def _values(key: str, text: str) -> list[Any]:
    """The one value of a key, or the several of a sweep."""
    if key in TEXT_KEYS:
        return [text]
    if key == "dataset":
        is_one = unquoted(text) != text or Path(text).expanduser().exists()
        return [text] if is_one else [name.strip() for name in text.split(",")]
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


def _experiment(name: str) -> dict[str, list[Any]]:
    built_in = {path.stem: path for path in sorted(shipped_folder("experiments").glob("*.yaml"))}
    local = [Path(name).expanduser(), Path("experiments", f"{name}.yaml")]
    path = next((path for path in local if path.is_file()), built_in.get(name))
    if path is None:
        known = unknown("experiment", name, built_in)
        raise InputError(f"{known} Or give the path of a YAML file, from {Path.cwd()}.")
    try:
        content = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict) or not isinstance(content.get("sweep", {}), dict):
        raise InputError(f"{path} must hold lines of `key: value`, and so must its `sweep:`.")
    sweep = dict(dotted(content.pop("sweep", {})))
    choices = {key: [value] for key, value in dotted(content)}
    if isinstance(content.get("dataset"), str):
        choices["dataset"] = _values("dataset", content["dataset"])
    return choices | {key: v if isinstance(v, list) else [v] for key, v in sweep.items()}


def _assign(config: dict[str, Any], key: str, value: Any) -> None:
    """New leaves are left for the schema to judge, but a new parameter would be silently unused."""
    *parents, leaf = key.split(".")
    groups = {arm.get("params") for arm in config["arm"].values()}
    if parents and parents[0] in groups and (name := key.split(".")[1]) not in config[parents[0]]:
        raise unknown(f"{parents[0]} parameter", name, config[parents[0]])
    node = config
    for parent in parents:
        node = node.setdefault(parent, {})
        if not isinstance(node, dict):
            raise InputError(
                f"Unknown key '{key}': {parent} takes one value. --help lists the keys."
            )
    if isinstance(node.get(leaf), dict) and not (len(parents) == 1 and parents[0] in groups):
        raise InputError(f"{key} is a group of keys. Set one of them, as in {key}.NAME=VALUE.")
    node[leaf] = value
