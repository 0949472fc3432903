"""What a run must have kept the same in order to go on."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from genevote.config.compose import compose_runs
from genevote.config.schema import RunConfig
from genevote.errors import InputError
from genevote.evaluation.nested_cv import NestedCV
from genevote.io.catalogue import CATALOGUE
from genevote.keys import dotted
from genevote.tracking.store import Store
from genevote.workflows.checkpoint import Checkpoint, code_version

FREE_TO_CHANGE = ("n_jobs", "compute", "store_samples")
PATH_KEYS = ("dataset", "sheet", "annotation")


def record_start(
    checkpoint: Checkpoint, configs: Sequence[RunConfig], nested_cvs: Sequence[NestedCV]
) -> None:
    start = {
        "version": code_version(),
        "configs": [_from_anywhere(config) for config in configs],
        "data": [_data_identity(nested_cv) for nested_cv in nested_cvs],
    }
    checkpoint.note("start", start)


def find_checkpoint(store: Store, run_id: str) -> Checkpoint:
    """That of the run, or of the sweep that it belongs to."""
    checkpoint = Checkpoint(run_id)
    run = store.find_run(run_id)
    if checkpoint.recall("start"):
        return checkpoint
    if parent := run.data.tags.get("mlflow.parentRunId"):
        return find_checkpoint(store, parent)
    if run.info.status == "FINISHED":
        raise InputError(f"Run {run_id} has finished, so there is nothing to resume.")
    raise InputError(
        f"Run {run_id} has no saved folds in {checkpoint.folder}. Resume it where it ran, "
        "or start anew."
    )


def saved_configs(checkpoint: Checkpoint, keys: Mapping[str, str]) -> list[RunConfig]:
    """The run's own configs. Typed keys may repeat them, or change where the work is done."""
    start = checkpoint.recall("start")
    if start["version"] != code_version():
        raise InputError(
            f"The version has changed from {start['version']} to {code_version()}. Start anew."
        )
    configs = []
    for saved in start["configs"]:
        points = compose_runs(keys, saved)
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


def check_same_data(checkpoint: Checkpoint, nested_cvs: Sequence[NestedCV]) -> None:
    for nested_cv, identity in zip(nested_cvs, checkpoint.recall("start")["data"], strict=True):
        if _data_identity(nested_cv) != identity:
            raise InputError(
                f"The data of {nested_cv.cohort.name} have changed since the run began. Start anew."
            )


def _data_identity(nested_cv: NestedCV) -> list[Any]:
    folds = nested_cv.cohort.folds
    return [nested_cv.cohort.digest, None if folds is None else folds.tolist()]


def _from_anywhere(config: RunConfig) -> dict[str, Any]:
    """The config with absolute paths."""
    values = config.resolved() | {"experiment": config.experiment}
    paths = {key: values[key] for key in PATH_KEYS if values[key] and values[key] not in CATALOGUE}
    return values | {
        key: str(Path(str(path)).expanduser().absolute()) for key, path in paths.items()
    }


def _changed_keys(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    old, new = dict(dotted(before)), dict(dotted(after))
    changed = (key for key in old | new if old.get(key) != new.get(key))
    return [key for key in changed if not key.startswith((*FREE_TO_CHANGE, "experiment"))]
