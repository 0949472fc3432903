"""Where config files are looked for, and Hydra's composition of them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import yaml
from hydra import compose, initialize_config_dir, version
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

import genevote
from genevote.errors import InputError

PRIMARY = "genevote_primary"
_hydra_lock = RLock()  # Hydra's state is the process's


def shipped_folder(name: str) -> Path:
    """conf/ or experiments/: inside an installed package, else in the checkout."""
    package = Path(genevote.__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


def own_folder() -> Path:
    """The user's conf/."""
    return Path.cwd().resolve() / "conf"


def group_files(group: str) -> dict[str, Path]:
    """The shipped files of a group and the user's, by name."""
    folders = (own_folder() / group, shipped_folder("conf") / group)
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.yaml"))}


def refuse_hidden_file(group: str, name: str) -> None:
    """Hydra takes the first file of a name, so a user's would be without effect.

    A mere copy does no harm, as when the working folder is the clone that was installed.
    """
    own, used = own_folder() / group / f"{name}.yaml", group_files(group).get(name)
    if used and own.is_file() and own.read_bytes() != used.read_bytes():
        raise InputError(
            f"{own} has the name of a file that genevote ships, and would not be read. Rename it, "
            "or change the shipped values in an experiment."
        )


def composed(
    defaults: Sequence[Any], nodes: dict[str, Any] | None = None, folders: Sequence[Path] = ()
) -> DictConfig:
    """What Hydra makes of a defaults list. It may name `nodes`, and files in further `folders`."""
    search_path = [f"file://{folder}" for folder in (own_folder(), *folders) if folder.is_dir()]
    primary = {
        "defaults": [*defaults, "_self_"],
        "hydra": {"searchpath": list(map(escaped, search_path))},
    }
    with _own_hydra():
        for name, node in {PRIMARY: primary, **(nodes or {})}.items():
            ConfigStore.instance().store(name, node, package="_global_")
        config = compose(PRIMARY)
    OmegaConf.set_struct(config, False)  # the schema judges new keys
    return config


@contextmanager
def _own_hydra() -> Iterator[None]:
    """Hydra on our conf/, also inside a user's Hydra application, which is left as it was."""
    with _hydra_lock:
        theirs, their_base = GlobalHydra.instance().hydra, version.getbase()
        GlobalHydra.instance().clear()
        try:
            with initialize_config_dir(str(shipped_folder("conf")), version_base="1.3"):
                yield
        finally:
            GlobalHydra.instance().hydra = theirs
            version.VersionBase.instance().version_base = their_base


@contextmanager
def config_errors(source: object) -> Iterator[None]:
    """One message for whatever Hydra, OmegaConf or YAML has against a file."""
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, UnicodeError) as error:
        reason = str(error).split("Config search path")[0].split("object_type=")[0]
        reason = " ".join(reason.replace("genevote_experiment", "it").split())
        raise InputError(f"{source} cannot be read: {reason.replace('full_key:', 'at')}") from error


def escaped(value: Any) -> Any:
    """A value in which OmegaConf sees no interpolation, so that users' text stays text."""
    if isinstance(value, dict):
        return {key: escaped(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [escaped(item) for item in value]
    if isinstance(value, str) and "${" in value:
        return re.sub(r"(\\*)\$\{", r"\1\1\\${", value)
    return value
