"""`genevote run`."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, replace

from tqdm import tqdm

from genevote.commands.compose import base_config, compose_runs
from genevote.commands.run_config import RunConfig, model_name
from genevote.commands.schema import key_help
from genevote.data.cohort import Cohort
from genevote.data.load import load_cohort
from genevote.evaluation.nested import run_nested
from genevote.evaluation.preflight import check_plan
from genevote.evaluation.results import Comparison
from genevote.evaluation.settings import Plan
from genevote.evaluation.splits import Split, outer_splits, shrinkage_findings
from genevote.reporting.console import describe_cohort, describe_comparison
from genevote.tracking import registry
from genevote.tracking.comparison import log_comparison, log_start
from genevote.tracking.runs import Run, open_run
from genevote.tracking.store import Store

BAR = "{desc} {percentage:3.0f}%|{bar:30}| {n}/{total} fits, {elapsed} gone, {remaining} left"


@dataclass(frozen=True)
class Study:
    """A run that has passed every check and is ready to fit."""

    config: RunConfig
    plan: Plan
    cohort: Cohort
    splits: list[Split]

    @property
    def model_name(self) -> str:
        return self.config.name or model_name(self.cohort.name)


def describe_keys() -> str:
    defaults = base_config()
    return (
        f"{key_help(RunConfig, defaults)}\n\nArms: {', '.join(defaults['arm'])}.\n"
        "An arm's values and ranges are keys too, as in efsm.max_depth.high=5: see conf/arm/."
    )


def execute(keys: dict[str, str]) -> None:
    studies = [prepare(config) for config in compose_runs(keys)]
    store = Store()
    registry.check_classes(store, [(s.model_name, s.cohort.classes) for s in studies])
    runs_by_name = Counter(study.model_name for study in studies)
    with ExitStack() as stack:
        sweep = stack.enter_context(open_run(store, "sweep")) if len(studies) > 1 else None
        for study in studies:
            conduct(store, study, sweep, moves_alias=runs_by_name[study.model_name] == 1)
    if command := store.ui_command():
        print(f"Open the UI with: {command}")


def prepare(config: RunConfig) -> Study:
    plan = config.plan()
    check_plan(plan)
    cohort = load_cohort(str(config.dataset))
    splits = outer_splits(cohort, plan.cv, plan.seed)
    findings = (*cohort.findings, *shrinkage_findings(cohort, plan.cv, splits))
    return Study(config, plan, replace(cohort, findings=findings), splits)


def conduct(store: Store, study: Study, sweep: Run | None, *, moves_alias: bool) -> Comparison:
    cohort, config = study.cohort, study.config
    print(describe_cohort(cohort), *cohort.findings, sep="\n", flush=True)
    challenger = config.challenger_arm if moves_alias else None
    with ExitStack() as undo:
        with open_run(store, cohort.name, sweep) as run:
            log_start(run, cohort, config.resolved(), config.headline())
            with tqdm(
                total=len(study.splits) + 1,
                desc=cohort.name,
                bar_format=BAR,
                smoothing=0,
                leave=False,
            ) as bar:
                comparison = run_nested(cohort, study.plan, study.splits, config.n_jobs, bar.update)
            candidates = log_comparison(run, comparison)
            versions = registry.register(store, study.model_name, candidates, challenger, undo)
        undo.pop_all()
    print(f"\n{describe_comparison(comparison)}\n")
    if challenger:
        print(
            f"Model: {study.model_name}@challenger is {challenger}, version {versions[challenger]}"
        )
    else:
        print(f"Model: {study.model_name}, versions {', '.join(versions.values())}; no alias moved")
    print(f"Run: {run.link}")
    return comparison
