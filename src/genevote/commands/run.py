"""`genevote run`."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from genevote.commands.compose import base_config, compose_runs
from genevote.commands.progress import progress_bar
from genevote.commands.run_config import RunConfig, model_name
from genevote.data.catalogue import CATALOGUE
from genevote.data.cohort import Cohort
from genevote.data.download import Unavailable
from genevote.data.load import read_cohort
from genevote.data.spreadsheet import write_csv
from genevote.evaluation.nested import run_nested
from genevote.evaluation.preflight import check_plan
from genevote.evaluation.results import Comparison
from genevote.evaluation.settings import Plan
from genevote.evaluation.splits import Split, outer_splits, split_findings
from genevote.keys import key_help
from genevote.reporting.console import (
    describe_cohort,
    describe_comparison,
    readable_arms,
    text_table,
)
from genevote.tracking import registry
from genevote.tracking.comparison import log_comparison, log_start
from genevote.tracking.runs import Run, open_run
from genevote.tracking.store import Store


@dataclass(frozen=True)
class Study:
    """A run that has passed every check and is ready to fit."""

    config: RunConfig
    plan: Plan
    cohort: Cohort
    splits: list[Split]

    @property
    def model_name(self) -> str:
        if self.config.name or self.config.dataset in CATALOGUE:
            return self.config.name or self.cohort.name
        stem = Path(self.cohort.name.removesuffix(".gz")).stem
        return model_name(f"{stem}-{getattr(self.cohort.y, 'name', '')}")


def describe_keys() -> str:
    defaults = base_config()
    return (
        f"{key_help(RunConfig, defaults)}\n\nArms: {', '.join(defaults['arm'])}.\n"
        "An arm's values and ranges are keys too, as in efsm.max_depth.high=5: see conf/arm/."
    )


def execute(keys: dict[str, str]) -> None:
    configs = compose_runs(keys)
    studies = _prepare_all(configs)
    store = Store()
    registry.check_classes(store, [(s.model_name, s.cohort.classes) for s in studies])
    if len(configs) == 1:
        conduct(store, studies[0], None, moves_alias=True)
    else:
        _conduct_sweep(store, studies)
    if command := store.ui_command():
        print(f"Open the UI with: {command}")


def _prepare_all(configs: list[RunConfig]) -> list[Study]:
    studies, missing = [], []
    for config in configs:
        try:
            studies.append(prepare(config))
        except Unavailable as error:
            missing.append(f"{config.dataset} is missing, and the rest goes on. {error}")
            if not config.skip_missing or len(missing) == len(configs):
                raise
    for message in dict.fromkeys(missing):
        print(message, flush=True)
    return studies


def _conduct_sweep(store: Store, studies: list[Study]) -> None:
    """One parent run a study, and one table across them."""
    runs_by_name = Counter(study.model_name for study in studies)
    points = pd.DataFrame(study.config.swept_values() for study in studies)
    swept = [key for key in points if key == "dataset" or points[key].nunique() > 1]
    with open_run(store, studies[0].config.experiment or "sweep") as sweep:
        sweep.log(tags={"sweep": studies[0].config.experiment or ",".join(swept)})
        tables = []
        for study, point in zip(studies, points[swept].to_dict("records"), strict=True):
            moves_alias = runs_by_name[study.model_name] == 1
            comparison = conduct(store, study, sweep, moves_alias=moves_alias)
            tables.append(comparison.table.assign(**point))
            print()
        table = pd.concat(tables).set_index(swept).reset_index()
        with sweep.artifacts() as folder:
            write_csv(table, folder / "comparison.csv")
    print(f"{text_table(table[swept].join(readable_arms(table)))}\n\nSweep: {sweep.link}")


def prepare(config: RunConfig) -> Study:
    plan = config.plan()
    check_plan(plan)
    cohort = read_cohort(str(config.dataset), config, config.cv.split)
    splits = outer_splits(cohort, plan.cv, plan.seed)
    return Study(config, plan, cohort.noting(*split_findings(cohort, plan.cv, splits)), splits)


def conduct(store: Store, study: Study, sweep: Run | None, *, moves_alias: bool) -> Comparison:
    cohort, config = study.cohort, study.config
    print(describe_cohort(cohort), *cohort.findings, sep="\n", flush=True)
    challenger = config.challenger_arm if moves_alias else None
    with ExitStack() as undo:
        with open_run(store, cohort.name, sweep) as run:
            log_start(run, cohort, config.resolved(), config.headline())
            with progress_bar(cohort.name, len(study.splits) + 1) as bar:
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
