"""What a run must have kept the same in order to go on."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from genevote.config.schema import RunConfig
from genevote.errors import InputError
from genevote.evaluation.nested_cv import NestedCV
from genevote.io.catalogue import CATALOGUE
from genevote.keys import dotted
from genevote.models.own_code import own_sources
from genevote.tracking.store import Store
from genevote.workflows.checkpoint import Checkpoint, code_version
from genevote.workflows.points import Points, prepare
from genevote.workflows.reading import Sources

FREE_TO_CHANGE = ("n_jobs", "compute", "store_samples")
PATH_KEYS = ("dataset", "sheet", "annotation", "studies", "sheets", "candidates")

Compose = Callable[[Mapping[str, Any]], list[RunConfig]]  # the given keys over a saved config


def record_start(checkpoint: Checkpoint, points: Points) -> None:
    start = {
        "version": code_version(),
        "configs": [_from_anywhere(config) for config in points.configs],
        "data": [_data_identity(nested_cv) for nested_cv in points.nested_cvs],
        "own_code": _own_code_digest(points),
    }
    checkpoint.note("start", start)


def find_checkpoint(store: Store, run_id: str) -> Checkpoint:
    """That of the run, or of the sweep that it belongs to."""
    checkpoint = Checkpoint(run_id)
    run = store.find_run(run_id)
    holder: str | None = run_id
    while holder:
        if Checkpoint(holder).recall("start"):
            return Checkpoint(holder)
        holder = store.find_run(holder).data.tags.get("mlflow.parentRunId")
    if run.info.status == "FINISHED":
        raise InputError(f"Run {run_id} has finished, so there is nothing to resume.")
    raise InputError(
        f"Run {run_id} has no saved folds in {checkpoint.folder}. Resume it where it ran, "
        "or start anew."
    )


def resumed_points(checkpoint: Checkpoint, compose: Compose, sources: Sources) -> Points:
    points = prepare(_saved_configs(checkpoint, compose), sources)
    if _own_code_digest(points) != checkpoint.recall("start")["own_code"]:
        raise InputError(
            "The code of one of your arms has changed since the run began. Start anew."
        )
    identities = checkpoint.recall("start")["data"]
    for nested_cv, identity in zip(points.nested_cvs, identities, strict=True):
        if _data_identity(nested_cv) != identity:
            raise InputError(
                f"The data of {nested_cv.cohort.name} have changed since the run began. Start anew."
            )
    return points


def _saved_configs(checkpoint: Checkpoint, compose: Compose) -> list[RunConfig]:
    """The run's own configs. Typed keys may repeat them, or change where the work is done."""
    start = checkpoint.recall("start")
    if start["version"] != code_version():
        raise InputError(
            f"The version has changed from {start['version']} to {code_version()}. Start anew."
        )
    configs = []
    for saved in start["configs"]:
        points = compose(saved)
        changes = [_changed_keys(saved, _from_anywhere(point)) for point in points]
        if all(changes):
            raise InputError(
                f"The config has changed at {changes[0][0]}. Give resume= alone, or "
                "with n_jobs=, compute= or store_samples=; or start anew."
            )
        configs.append(
            points[changes.index([])].model_copy(update={"experiment": saved["experiment"]})
        )
    return configs


def _own_code_digest(points: Points) -> str:
    arms = [arm for nested_cv in points.nested_cvs for arm in nested_cv.plan.arms]
    sources = own_sources([arm.estimator.estimator for arm in arms if arm.estimator])
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()


def _data_identity(nested_cv: NestedCV) -> list[Any]:
    folds = nested_cv.cohort.folds
    return [nested_cv.cohort.digest, None if folds is None else folds.tolist()]


def _from_anywhere(config: RunConfig) -> dict[str, Any]:
    """The config with absolute paths."""
    values = config.resolved() | {"experiment": config.experiment}
    for key in PATH_KEYS:
        if isinstance(paths := values[key], list):
            values[key] = [_absolute(path) for path in paths]
        elif paths:
            values[key] = _absolute(paths)
    return values


def _absolute(name: str) -> str:
    path = Path(name).expanduser()
    return str(path.absolute()) if name not in CATALOGUE and path.is_file() else name


def _changed_keys(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    old, new = dict(dotted(before)), dict(dotted(after))
    changed = (key for key in old | new if old.get(key) != new.get(key))
    return [key for key in changed if not key.startswith((*FREE_TO_CHANGE, "experiment"))]
