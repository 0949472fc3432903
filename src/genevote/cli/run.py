"""`genevote run`."""

from contextlib import ExitStack

from genevote.cohort.cohort import Cohort
from genevote.config.compose import base_config, compose_runs
from genevote.config.schema import RunConfig
from genevote.evaluation.nested_cv import NestedCV
from genevote.evaluation.preflight import check_plan
from genevote.io.download import Unavailable
from genevote.io.load import read_cohort
from genevote.io.options import CohortOptions
from genevote.keys import key_help
from genevote.tracking import registry
from genevote.tracking.runs import open_run
from genevote.tracking.store import Store
from genevote.workflows import resume
from genevote.workflows.checkpoint import Checkpoint
from genevote.workflows.compute import workers
from genevote.workflows.runner import Runner


def describe_keys() -> str:
    defaults = base_config()
    return (
        f"{key_help(RunConfig, defaults)}\n"
        f"  {'compute=local':<30} local or dask\n"
        f"  {'resume=':<30} the id of a run to go on with\n\nArms: {', '.join(defaults['arm'])}.\n"
        "An arm's values and ranges are keys too, as in efsm.max_depth.high=5: see conf/arm/."
    )


def execute(keys: dict[str, str]) -> None:
    if run_id := keys.pop("resume", None):
        store = Store()
        earlier = resume.find_checkpoint(store, run_id)
        configs, nested_cvs = _prepare(resume.saved_configs(earlier, keys))
        resume.check_same_data(earlier, nested_cvs)
        is_sweep, run_id = earlier.recall("is_sweep"), earlier.run_id
    else:
        asked = compose_runs(keys)
        configs, nested_cvs = _prepare(asked)
        store, is_sweep = Store(), len(asked) > 1
    names = [
        config.registered_name(s.cohort) for config, s in zip(configs, nested_cvs, strict=True)
    ]
    registry.check_classes(
        store, [(n, s.cohort.classes) for n, s in zip(names, nested_cvs, strict=True)]
    )

    title = (configs[0].experiment or "sweep") if is_sweep else nested_cvs[0].cohort.name
    with ExitStack() as stack:
        if run_id:  # before the run is touched, as another process may still be at work on it
            checkpoint = stack.enter_context(Checkpoint(run_id).held())
        pool = stack.enter_context(workers(configs[0], nested_cvs))
        run = stack.enter_context(open_run(store, title, reopen=run_id))
        registry.check_reach(run)
        if not run_id:
            checkpoint = stack.enter_context(Checkpoint(run.id).held())
            checkpoint.note("is_sweep", is_sweep)
            resume.record_start(checkpoint, configs, nested_cvs)
        Runner(configs, nested_cvs, names, checkpoint, pool).run(run, is_sweep=is_sweep)
    if command := store.ui_command():
        print(f"Open the UI with: {command}")


def _prepare(asked: list[RunConfig]) -> tuple[list[RunConfig], list[NestedCV]]:
    """Check every point of a sweep before the first is fitted."""
    cohorts: dict[str, Cohort] = {}  # points that differ in seed or arms share one matrix
    configs, nested_cvs, missing = [], [], []
    for config in asked:
        plan = config.plan()
        check_plan(plan)
        source = config.model_dump_json(include={"dataset", "cv", *CohortOptions.model_fields})
        try:
            if source not in cohorts:
                cohorts[source] = read_cohort(str(config.dataset), config, config.cv.split)
        except Unavailable as error:
            missing.append(f"{config.dataset} is missing, and the rest goes on. {error}")
            if not config.skip_missing or len(missing) == len(asked):
                raise
        else:
            configs.append(config)
            nested_cvs.append(NestedCV.of(cohorts[source], plan))
    for message in dict.fromkeys(missing):
        print(message, flush=True)
    return configs, nested_cvs
