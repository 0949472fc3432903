"""Arms that are a scikit-learn estimator, from a file in conf/arm/ or from Python."""

import re
import sys
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hydra.errors import InstantiationException
from hydra.utils import instantiate
from omegaconf import OmegaConf
from pydantic import Field

from genevote.config.search_path import (
    composed,
    config_errors,
    escaped,
    group_files,
    refuse_hidden_file,
    shipped_folder,
)
from genevote.errors import InputError, unknown
from genevote.evaluation.settings import ArmConfig, Parameter
from genevote.keys import Strict, checked
from genevote.models.plain_data import Opaque

NEEDED_METHODS = ("fit", "predict", "get_params")
FIXED = "_fixed"
RECIPE = "genevote.arms.pipeline.PipelineRecipe"
FROM_PYTHON = "from_python"  # in a logged config, where the estimator's description would be


@dataclass(frozen=True)
class Arm:
    """Any scikit-learn classifier or pipeline, as an arm of `compare` or `run`.

    Parameters
    ----------
    name : str
        Letters, digits and _. `NAME_fixed`, listed beside it in `arms`, is its twin with every
        `value` fixed.
    estimator : estimator
        Unfitted. Each fold fits a clone on an array without gaps, with the classes numbered as
        they sort. A `random_state` of None becomes 0.
    space : dict, optional
        For each parameter to search, named as in `set_params`: a list of choices, or a dict with
        `low`, `high` and optionally `log`, `whole` and `value`. Without it, nothing is searched.
    summary : str, optional
        What the report's methods say of it, as in "is a lasso on all genes".
    doubling_cost : float, default=0
        What twice the genes must gain in the inner Brier score.

    Examples
    --------
    >>> from sklearn.feature_selection import SelectKBest
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn.pipeline import make_pipeline
    >>> import genevote as gv
    >>> arm = gv.Arm("bayes", make_pipeline(SelectKBest(), GaussianNB()), {"selectkbest__k": [5]})
    >>> len(gv.compare("colon", arms=[arm], cv={"repeats": 1}, n_jobs=1).challenger.model.genes)
    5
    """

    name: str
    estimator: Any
    space: Mapping[str, Any] = field(default_factory=dict)
    summary: str = ""
    doubling_cost: float = 0.0


class Definition(Strict):
    """An arm's file."""

    estimator: dict[str, Any] = Field(description="a _target_ and its arguments")
    space: dict[str, Any] | None = Field(default=None, description="the ranges to search")
    summary: str = Field(default="", description="for the report's methods")
    doubling_cost: float = Field(default=0.0, ge=0, description="the cost of twice the genes")


def recipe_files() -> list[str]:
    """The files in conf/arm/ that define built-in recipes, which every config holds."""
    shipped = shipped_folder("conf") / "arm"
    return [path.stem for path in sorted(shipped.glob("*.yaml")) if not _is_estimator(path)]


def estimator_files() -> dict[str, Path]:
    """The others, each named after its arm. One is read only if its arm is asked for."""
    recipes = recipe_files()
    return {name: path for name, path in group_files("arm").items() if name not in recipes}


def _is_estimator(path: Path) -> bool:
    return not path.read_bytes().startswith(b"# @package _global_")


def without_objects(keys: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keys with each `Arm` as its name and definition, and the estimators by name."""
    listed = keys.get("arms")
    listed = [listed] if isinstance(listed, Arm) else listed
    if not isinstance(listed, list | tuple):
        return dict(keys), {}
    arms = {arm.name: arm for arm in listed if isinstance(arm, Arm)}
    if len(arms) < sum(isinstance(arm, Arm) for arm in listed):
        raise InputError("Two arms have one name. Give each its own.")
    result = {**keys, "arms": [_name_of(arm) for arm in listed]}
    for name, arm in arms.items():
        result[f"arm.{name}"] = {
            "estimator": {FROM_PYTHON: _described(arm.estimator)},
            "space": arm.space,
            "summary": arm.summary,
            "doubling_cost": arm.doubling_cost,
        }
    return result, {name: arm.estimator for name, arm in arms.items()}


def _name_of(arm: object) -> str:
    name = arm.name if isinstance(arm, Arm) else arm
    if not isinstance(name, str):
        raise InputError(f"arms= takes names and Arms, not {arm!r}. Write Arm(NAME, estimator).")
    if isinstance(arm, Arm) and not re.fullmatch(r"\w+", name):
        raise InputError(f"An arm's name has letters, digits and _, unlike '{name}'.")
    return name


def add_definitions(config: Any, arms: list[str], other_keys: Container[str]) -> None:
    """Put the files of the arms that are asked for under `arm`, below any keys that change them."""
    for stem in recipe_files():
        if any(arm == stem or config.arm.get(arm, {}).get("params") == stem for arm in arms):
            refuse_hidden_file("arm", stem)
    files = estimator_files()
    for name in dict.fromkeys(arm if arm in files else arm.removesuffix(FIXED) for arm in arms):
        given = config.arm.get(name, {})
        if "recipe" in given and (name in files or "estimator" in given):
            raise InputError(f"'{name}' is a built-in arm. Give yours another name.")
        if name in files and "estimator" not in given:
            refuse_hidden_file("arm", name)
            with config_errors(files[name]):
                config.arm[name] = OmegaConf.merge(composed([{"arm@_global_": name}]), given)
        is_own = "estimator" in config.arm.get(name, {})
        if is_own and name in config and name not in other_keys:  # NAME.PARAMETER=, as for efsm
            config.arm[name] = OmegaConf.merge(config.arm[name], {"space": config.pop(name)})


def load(name: str, base: str, settings: Mapping[str, Any], given: Any | None) -> ArmConfig:
    """The arm `name`, which is `base` or its fixed twin. `given` is the estimator from Python."""
    path = None if given is not None else estimator_files().get(base)
    source = f"Arm('{base}')" if given is not None else str(path or f"arm.{base}")
    try:
        definition = checked(Definition, settings)
        estimator = _built(definition.estimator) if given is None else given
        params = _parameters(definition.space or {}, estimator)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    tuned = name == base and any(p.choices or p.low is not None for p in params.values())
    return ArmConfig(
        name=name,
        recipe=RECIPE,
        estimator=Opaque(estimator),
        summary=definition.summary or f"is {_described(estimator)}",
        params=params,
        params_key=base,
        source=source,
        tuned=tuned,
        twin=base + FIXED if tuned else None,
        sorted_classes=True,
        doubling_cost=definition.doubling_cost,
    )


def _built(description: dict[str, Any]) -> Any:
    if FROM_PYTHON in description:
        raise InputError("Its estimator came from Python. Pass that Arm again, from Python.")
    if "_target_" not in description:
        raise InputError("estimator needs a _target_, such as sklearn.pipeline.make_pipeline.")
    folder = str(Path.cwd())
    if folder not in sys.path:  # a user's module is beside their conf/, as for `python script.py`
        sys.path.append(folder)
    try:
        return instantiate({"estimator": escaped(description)}, _convert_="all")["estimator"]
    except InstantiationException as error:
        text, _, key = str(error).partition("\nfull_key: ")
        cause = error.__cause__ or text
        reason = str(cause).strip().splitlines()
        raise InputError(f"{key or 'estimator'} cannot be built: {' '.join(reason)}") from error


def _parameters(space: Mapping[str, Any], estimator: Any) -> dict[str, Parameter]:
    if isinstance(estimator, type) or not all(hasattr(estimator, m) for m in NEEDED_METHODS):
        raise InputError(
            f"estimator must be a classifier, or a pipeline that ends in one: {estimator!r}"
        )
    _refuse_usual_slips(estimator)
    own = estimator.get_params()
    params = {}
    for key, setting in space.items():
        if key not in own:
            raise unknown("parameter in space", key, [name for name in own if _is_value(own[name])])
        if not isinstance(setting, dict):
            setting = {"choices": setting} if isinstance(setting, list) else {"value": setting}
        start = {"value": own[key]} if _is_value(own[key]) else {}
        for name in setting.keys() - Parameter.model_fields.keys():
            raise unknown(f"key in space.{key}", name, Parameter.model_fields)
        has_whole_ends = all(type(setting.get(end)) is int for end in ("low", "high"))
        is_whole = has_whole_ends and (own[key] is None or type(own[key]) is int)
        params[key] = checked(Parameter, start | {"whole": is_whole} | setting, f"space.{key}.")
    return params


def _refuse_usual_slips(estimator: Any) -> None:
    from sklearn.base import is_regressor
    from sklearn.pipeline import Pipeline

    if hasattr(estimator, "__sklearn_tags__") and is_regressor(estimator):
        raise InputError("estimator is a regressor. It must be a classifier, or end in one.")
    steps = estimator.steps if type(estimator) is Pipeline else []
    if any(hasattr(step, "fit_resample") for _, step in steps):
        raise InputError("A pipeline that resamples must be imblearn.pipeline's.")


def _is_value(setting: object) -> bool:
    return setting is None or isinstance(setting, int | float | str)


def _described(estimator: Any) -> str:
    """As it prints, without the addresses that differ from one process to the next."""
    return re.sub(r" at 0x\w+", "", " ".join(repr(estimator).split()))
