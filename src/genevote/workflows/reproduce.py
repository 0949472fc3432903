"""Repeats the two papers' tables, under their protocols and leak-free."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import joblib
import pandas as pd
from matplotlib.figure import Figure
from pydantic import Field

from genevote.cohort.cohort import Cohort
from genevote.config.compose import compose_file, compose_run
from genevote.errors import InputError, unknown
from genevote.evaluation.splits import derived_seed
from genevote.io.download import Unavailable
from genevote.keys import Names, Strict
from genevote.papers import correlation, voting
from genevote.papers.cells import side_by_side
from genevote.reporting import paper_figures
from genevote.tracking.connection import open_store
from genevote.tracking.reproduction import log_paper
from genevote.tracking.runs import open_run
from genevote.workflows.listener import SILENT, Listener
from genevote.workflows.load import load_cohort
from genevote.workflows.progress import progress_bar

Reproduced = tuple[pd.DataFrame, Iterable[tuple[str, Figure]]]


class ReproduceKeys(Strict):
    paper: Literal["efsm", "pcc"] | None = Field(None, description="efsm or pcc; else both")
    dataset: Names = Field(None, description="some of the paper's data sets; else all")
    splits: int | None = Field(
        None, ge=1, description="70:30 splits (efsm) or repeats of 10 folds (pcc); else as in conf/"
    )
    seed: int = Field(0, ge=0, description="decides the splits")
    n_jobs: int | None = Field(None, ge=1, description="worker processes; else every core")


@dataclass(frozen=True, eq=False)
class Reproduction:
    cells: dict[str, pd.DataFrame]  # for each paper, its published figures beside ours
    missing: list[str]  # the data sets that could not be had
    link: str  # to its run


def reproduce(
    keys: ReproduceKeys, listener: Listener = SILENT, *, adopts_run: bool = False
) -> Reproduction:
    design = compose_file("reproduce")
    wanted = _wanted_datasets(keys, design)
    cohorts, missing = _load({name for names in wanted.values() for name in names}, listener)
    cells = {}
    with open_store(adopts_run=adopts_run) as store, open_run(store, "reproduce") as run:
        run.log(params=keys.model_dump(exclude_none=True), tags={"missing": ",".join(missing)})
        for paper, names in wanted.items():
            if present := [cohorts[name] for name in names if name in cohorts]:
                cells[paper], figures = PAPERS[paper](present, names, design[paper], keys)
                log_paper(run, paper, cells[paper], figures)
                listener.paper_finished(paper, cells[paper])
    return Reproduction(cells, missing, run.link)


def _wanted_datasets(keys: ReproduceKeys, design: dict[str, Any]) -> dict[str, list[str]]:
    papers = {"efsm": list(design["efsm"]["splits"]), "pcc": design["pcc"]["datasets"]}
    papers = {paper: names for paper, names in papers.items() if keys.paper in (None, paper)}
    known = list(dict.fromkeys(name for names in papers.values() for name in names))
    for name in keys.dataset or []:
        if name not in known:
            raise unknown("paper's data set", name, known)
    return {p: [n for n in names if n in (keys.dataset or known)] for p, names in papers.items()}


def _load(names: set[str], listener: Listener) -> tuple[dict[str, Cohort], list[str]]:
    cohorts, missing = {}, {}
    for name in sorted(names):
        try:
            cohorts[name] = load_cohort(name)
        except Unavailable as error:
            missing[name] = str(error)
    if not cohorts:
        raise InputError(next(iter(missing.values())))
    for name, reason in missing.items():
        listener.dataset_missing(name, reason)
    return cohorts, list(missing)


def _voting(
    cohorts: list[Cohort], asked: list[str], design: Any, keys: ReproduceKeys
) -> Reproduced:
    outcomes = {}
    for cohort in cohorts:
        jobs = [(cohort.samples, split) for split in _voting_splits(cohort.name, design, keys)]
        outcomes[cohort.name] = _in_parallel(
            voting.measure_split, jobs, f"efsm {cohort.name}", keys
        )
    measurements = [m for results in outcomes.values() for o in results for m in o.measurements]
    cells = side_by_side("efsm", measurements, asked)
    return cells, (
        (f"{cohort.name}_{name}", figure)
        for cohort in cohorts
        for name, figure in paper_figures.voting_figures(
            cells[cells["dataset"] == cohort.name], outcomes[cohort.name], cohort.classes
        )
    )


def _voting_splits(dataset: str, design: Any, keys: ReproduceKeys) -> Iterator[voting.VotingSplit]:
    config = compose_run({"dataset": dataset})
    counts = {name: keys.splits or count for name, count in design["splits"][dataset].items()}
    for number in range(counts.pop("vote")):
        yield voting.VotingSplit(
            dataset,
            config.load_arm("efsm_paper").fixed_values,
            [config.load_arm(rival) for rival, count in counts.items() if number < count],
            design["test_share"],
            config.cv.inner_folds,
            derived_seed(keys.seed, number),
        )


def _correlation(
    cohorts: list[Cohort], asked: list[str], design: Any, keys: ReproduceKeys
) -> Reproduced:
    cv = {"folds": design["folds"], "repeats": keys.splits or design["repeats"]}
    plan = compose_run({"arms": ["pcc_paper"], "cv": cv, "seed": keys.seed}).plan()
    measurements = []
    for cohort in cohorts:
        jobs = list(correlation.fold_jobs(cohort, plan, design["thresholds"]))
        for fold in _in_parallel(correlation.measure_fold, jobs, f"pcc {cohort.name}", keys):
            measurements += fold
    tests = correlation.normality(measurements)
    cells = side_by_side("pcc", measurements + tests, [*asked, "all"] if tests else asked)
    return cells, paper_figures.correlation_figures(cells)


def _in_parallel(
    measure: Callable[..., Any], jobs: list[Any], title: str, keys: ReproduceKeys
) -> list[Any]:
    parallel = joblib.Parallel(keys.n_jobs or -1, return_as="generator")
    results = []
    with progress_bar(title, len(jobs)) as bar:
        for result in parallel(joblib.delayed(measure)(*job) for job in jobs):
            results.append(result)
            bar.update()
    return results


PAPERS = {"efsm": _voting, "pcc": _correlation}
