"""From keys to run configs. Each layer beats those before it:

the defaults, a named data set's keys, an experiment, and the user's own keys.
"""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from genevote.config import own_arms
from genevote.config.experiments import NODE, Experiment
from genevote.config.overrides import datasets, nested, plain, typed_values
from genevote.config.schema import RunConfig, model_name
from genevote.config.search_path import (
    composed,
    config_errors,
    escaped,
    group_files,
    refuse_hidden_file,
    shipped_folder,
)
from genevote.errors import InputError, unknown
from genevote.io.catalogue import CATALOGUE
from genevote.io.memory import IN_MEMORY
from genevote.keys import as_names, checked, dotted, unquoted

Choices = dict[str, list[Any]]  # each key's one value, or the several of a sweep


def compose_runs(keys: Mapping[str, str], base: Mapping[str, Any] | None = None) -> list[RunConfig]:
    """From a command line: one config, or one for each point of a sweep.

    `base` is what a resumed run began with.
    """
    return _points({key: typed_values(key, text) for key, text in keys.items()}, base, {})


def compose_sweep(
    overrides: Mapping[str, Any], base: Mapping[str, Any] | None = None
) -> list[RunConfig]:
    """The same from Python values, where `sweep` holds a list for each key that varies."""
    keys, estimators = own_arms.without_objects(overrides)
    keys = plain(keys)
    swept = _sweep_choices(keys.pop("sweep", None) or {})
    return _points({key: [value] for key, value in dotted(keys)} | swept, base, estimators)


def compose_run(overrides: Mapping[str, Any]) -> RunConfig:
    configs = compose_sweep(overrides)
    if len(configs) > 1:
        raise InputError(f"These keys make a sweep of {len(configs)} runs. Use genevote.sweep.")
    return configs[0]


@cache
def base_config() -> Any:
    return OmegaConf.to_container(_layers(None, None))


def compose_file(name: str) -> Any:
    return OmegaConf.to_container(composed([name]), resolve=True)


def _points(
    asked: Choices, base: Mapping[str, Any] | None, estimators: Mapping[str, Any]
) -> list[RunConfig]:
    name = asked.get("experiment", [None])[0]
    experiment = Experiment.named(unquoted(name)) if name else None
    saved = {key: [value] for key, value in dotted(base or {}) if not key.startswith("compute.")}
    with config_errors(experiment.path if experiment else "The config"):
        choices = saved | _experiment_choices(experiment, asked) | asked
        points = [dict(zip(choices, point, strict=True)) for point in product(*choices.values())]
        configs = [_config(point, experiment, estimators) for point in points]
    return _with_distinct_names(configs)


def _experiment_choices(experiment: Experiment | None, asked: Choices) -> Choices:
    """Its sweep, and its data sets, which decide the layer below it."""
    if experiment is None:
        return {}
    first = {key: values[0] for key, values in asked.items() if key != "dataset"}
    config: Any = OmegaConf.merge(_layers(None, experiment), nested(escaped(first)))
    swept = {} if "dataset" in asked or config.get("studies") else {"dataset": config.dataset}
    return _sweep_choices(plain(swept) | plain(config.get("sweep") or {}))


def _sweep_choices(sweep: Mapping[str, Any]) -> Choices:
    choices = {key: v if isinstance(v, list) else [v] for key, v in dotted(sweep)}
    if "dataset" in choices:
        choices["dataset"] = [found for text in choices["dataset"] for found in datasets(str(text))]
    for key, values in choices.items():
        if not values:
            raise InputError(f"The sweep over {key} is empty. Give it values, or leave it out.")
    return choices


def _layers(dataset: str | None, experiment: Experiment | None) -> DictConfig:
    """All that is below the user's own keys."""
    defaults = ["config", *(f"arm/{name}" for name in own_arms.recipe_files())]
    if dataset:
        refuse_hidden_file("dataset", dataset)
        defaults.append(f"dataset/{dataset}@_global_")
    if experiment:
        return composed([*defaults, NODE], {NODE: experiment.content}, experiment.folders)
    if dataset and not _is_shipped(dataset):
        return composed(defaults)
    return _shipped(tuple(defaults))


@cache
def _shipped(defaults: tuple[str, ...]) -> DictConfig:
    """Composing takes longer than a small fit, and these files do not change."""
    return composed(defaults)


def _is_shipped(dataset: str) -> bool:
    return dataset in CATALOGUE and group_files("dataset")[dataset].is_relative_to(
        shipped_folder("conf")
    )


def _config(
    keys: dict[str, Any], experiment: Experiment | None, estimators: Mapping[str, Any]
) -> RunConfig:
    has_studies = keys.get("studies") or (experiment and _layers(None, experiment).get("studies"))
    dataset = keys.get("dataset") or (None if has_studies else base_config()["dataset"])
    keys = keys | {"dataset": dataset}
    named = _dataset_file(dataset)
    below = _layers(named, experiment)
    own_keys = nested(escaped(keys | _named_dataset(named, keys, below)))
    config: Any = OmegaConf.merge(below, _compute(keys.get("compute")), own_keys)
    config.pop("sweep", None)
    own_arms.add_definitions(config, _names(plain(config.arms)), RunConfig.model_fields)
    values: Any = OmegaConf.to_container(config, resolve=True)
    for name in _names(values.get("studies")):
        if name in group_files("dataset") and not _is_shipped(name):
            keys_of_file = plain(composed([f"dataset/{name}@_global_"]))
            values["study_keys"] = {name: keys_of_file} | values.get("study_keys", {})
    groups = dict.fromkeys(arm.get("params") for arm in values["arm"].values())
    parameters = {group: values.pop(group) for group in groups if group in values}
    _refuse_new_parameters(parameters)
    return checked(RunConfig, values | {"parameters": parameters, "estimators": estimators})


def _dataset_file(dataset: str | None) -> str | None:
    """The file in conf/dataset/ for it. A loaded catalogue cohort keeps the papers' values too."""
    files, loaded = group_files("dataset"), str(dataset).removesuffix(IN_MEMORY)
    if loaded in files and _is_shipped(loaded):
        return loaded
    return dataset if dataset in files else None


def _compute(name: str | None) -> DictConfig:
    """The group as a whole, which beats an experiment's address too."""
    if name is None:
        return OmegaConf.create()
    if name not in group_files("compute"):
        raise unknown("compute", name, group_files("compute"))
    return composed([f"compute/{name}"])


def _refuse_new_parameters(parameters: Mapping[str, Any]) -> None:
    """The schema cannot know them, and a new one would be silently unused."""
    for group, values in parameters.items():
        known = base_config().get(group, values)
        if not isinstance(values, dict):
            raise InputError(f"{group} is a group of keys. Set one, as in {group}.NAME=VALUE.")
        for name in values.keys() - known.keys():
            raise unknown(f"{group} parameter", name, known)


def _names(listed: Any) -> list[str]:
    """What is no list of names is left for the schema to refuse."""
    with suppress(ValueError):
        if isinstance(names := as_names(listed), list):
            return names
    return []


def _named_dataset(named: str | None, keys: Mapping[str, Any], config: Any) -> dict[str, Any]:
    """A file in conf/dataset/ that gives a path: the name then stands for that, and the model."""
    if named is None:
        return {}
    path = None if _is_shipped(named) else composed([f"dataset/{named}@_global_"]).get("dataset")
    if path is None:
        return {}
    return {"dataset": path} | ({} if "name" in {*keys, *config} else {"name": model_name(named)})


def _with_distinct_names(configs: list[RunConfig]) -> list[RunConfig]:
    """Files with one name in several folders must not register under one model."""
    paths = [Path(str(config.dataset)) for config in configs]
    namesakes = Counter(path.name for path in set(paths))
    return [
        config.model_copy(
            update={"name": model_name(f"{path.parent.name}-{path.name.split('.')[0]}")}
        )
        if namesakes[path.name] > 1 and not config.name
        else config
        for config, path in zip(configs, paths, strict=True)
    ]
