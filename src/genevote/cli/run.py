"""`genevote run`."""

from functools import partial

from genevote.cli.printer import Printer
from genevote.config.compose import base_config, compose_runs
from genevote.config.own_arms import estimator_files
from genevote.config.schema import RunConfig
from genevote.keys import key_help
from genevote.tracking.connection import open_store
from genevote.workflows.points import prepare
from genevote.workflows.resume import find_checkpoint, resumed_points
from genevote.workflows.runner import run_points


def describe_keys() -> str:
    defaults = base_config()
    arms = [*defaults["arm"], *estimator_files()]
    return (
        f"{key_help(RunConfig, defaults)}\n"
        f"  {'compute=local':<30} local or dask\n"
        f"  {'resume=':<30} the id of a run to go on with\n\nArms: {', '.join(arms)}.\n"
        "An arm's values and ranges are keys too, as in efsm.max_depth.high=5: see conf/arm/."
    )


def execute(keys: dict[str, str]) -> None:
    if run_id := keys.pop("resume", None):
        with open_store(adopts_run=True) as store:
            earlier = find_checkpoint(store, run_id)
            points = resumed_points(earlier, partial(compose_runs, keys), {})
            is_sweep = earlier.recall("is_sweep")
            run_points(store, points, Printer(), is_sweep=is_sweep, resumes=earlier.run_id)
    else:
        configs = compose_runs(keys)
        points = prepare(configs, {})  # first, so that a mistake makes no store
        with open_store(adopts_run=True) as store:
            run_points(store, points, Printer(), is_sweep=len(configs) > 1)
    if command := store.ui_command():
        print(f"Open the UI with: {command}")
