"""An experiment's file, read as Hydra reads it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from omegaconf import DictConfig, OmegaConf

from genevote.config.overrides import nested
from genevote.config.search_path import config_errors, own_folder, shipped_folder
from genevote.errors import InputError, unknown

NODE = "genevote_experiment"  # Hydra gets it under this name, as its own may be `config`


@dataclass(frozen=True)
class Experiment:
    path: Path
    content: DictConfig

    @classmethod
    def named(cls, name: str) -> Self:
        files = {path.stem: path for f in _folders()[::-1] for path in sorted(f.glob("*.yaml"))}
        path = Path(name).expanduser()
        if not path.is_file():
            if name not in files:
                known = unknown("experiment", name, files)
                raise InputError(f"{known} Or give the path of a YAML file, from {Path.cwd()}.")
            path = files[name]
        with config_errors(path):
            return cls(path, _content(path))

    @property
    def folders(self) -> list[Path]:
        """Where the experiments in its `defaults:` may be."""
        return [self.path.resolve().parent, *_folders()]


def _folders() -> list[Path]:
    return [Path.cwd() / "experiments", own_folder() / "experiment", shipped_folder("experiments")]


def _content(path: Path) -> DictConfig:
    keys: Any = OmegaConf.to_container(OmegaConf.load(path))
    if not isinstance(keys, dict) or not isinstance(keys.get("sweep", {}), dict):
        raise InputError(f"{path} must hold lines of `key: value`, and so must its `sweep:`.")
    if "arm" in keys and isinstance(keys.get("auto"), dict):  # as a run of 0.1.0 logged it
        keys["auto"].pop("logistic_c", None)
    defaults = keys.pop("defaults", [])
    if isinstance(keys.get("compute"), str):
        defaults.append({"override /compute": keys["compute"]})
    if "_self_" not in defaults:  # its own keys beat its defaults, and Hydra wants overrides last
        overrides = [entry for entry in defaults if str(next(iter(entry))).startswith("override ")]
        defaults = [*(entry for entry in defaults if entry not in overrides), "_self_", *overrides]
    content = nested(keys)
    content.defaults = defaults
    return content
