"""Takes prepared studies through fitting, logging and registering."""

import sys
import warnings
from contextlib import ExitStack, closing
from dataclasses import dataclass

import pandas as pd

from genevote.config.schema import RunConfig
from genevote.evaluation.nested_cv import NestedCV
from genevote.evaluation.results import Comparison
from genevote.evaluation.workers import Workers, run_jobs
from genevote.reporting import console
from genevote.spreadsheet import write_csv
from genevote.tracking import registry
from genevote.tracking.comparison import discard_arms, log_comparison, log_start
from genevote.tracking.runs import Run, open_run
from genevote.workflows.checkpoint import Checkpoint
from genevote.workflows.progress import progress_bar


@dataclass
class Runner:
    configs: list[RunConfig]
    nested_cvs: list[NestedCV]
    model_names: list[str]
    checkpoint: Checkpoint
    workers: Workers

    def run(self, run: Run, *, is_sweep: bool) -> None:
        self._done = self.checkpoint.saved()
        if self._done:
            print(f"Resuming with {len(self._done)} fits done.")
        self._results = run_jobs(self.nested_cvs, self.workers, frozenset(self._done))
        with warnings.catch_warnings(), closing(self._results):
            warnings.filterwarnings("ignore", module="joblib")  # that a stop leaves tasks undone
            try:
                self._sweep(run) if is_sweep else self._comparison(0, run)
            except BaseException:
                if self._done:
                    print(
                        f"Finished folds are saved. Go on with: genevote run resume={run.id}",
                        file=sys.stderr,
                    )
                raise

    def _sweep(self, sweep: Run) -> None:
        """One parent run a study, and one table across them."""
        points = pd.DataFrame(config.swept_values() for config in self.configs)
        # Within a data set, as each brings the paper's own values along.
        varies = points.groupby("dataset").nunique().max() > 1
        swept = ["dataset", *varies.index[varies]]
        sweep.log(tags={"sweep": self.configs[0].experiment or ",".join(swept)})
        tables = []
        for number, point in enumerate(points[swept].to_dict("records")):
            print("==", *(f"{key}={value}" for key, value in point.items()))
            earlier = self.checkpoint.recall(f"run-{number}")
            with open_run(sweep.store, self.nested_cvs[number].cohort.name, sweep, earlier) as run:
                self.checkpoint.note(f"run-{number}", run.id)
                tables.append(self._comparison(number, run).table.assign(**point))
            print()
        table = pd.concat(tables).set_index(swept).reset_index()
        with sweep.artifacts() as folder:
            write_csv(table, folder / "comparison.csv")
        print(console.text_table(table[swept].join(console.readable_arms(table))))
        print(f"\nSweep: {sweep.link}")

    def _comparison(self, number: int, run: Run) -> Comparison:
        config, cohort, name = (
            self.configs[number],
            self.nested_cvs[number].cohort,
            self.model_names[number],
        )
        if self.checkpoint.recall(f"registered-{number}"):
            return self._fitted(number)
        print(console.describe_cohort(cohort), *cohort.findings, sep="\n", flush=True)
        withheld = config.withheld_arms(is_remote=run.is_remote)
        challenger = self.nested_cvs[number].plan.challenger
        if withheld:
            print(_describe_withheld(withheld, challenger, name), flush=True)
        discard_arms(run, name)
        log_start(run, cohort, config.resolved(), config.headline())
        print(
            f"If this is cut short: genevote run resume={self.checkpoint.run_id}", file=sys.stderr
        )
        comparison = self._fitted(number)
        candidates = log_comparison(run, comparison, withheld)
        moves_alias = self.model_names.count(name) == 1 and challenger not in withheld
        aliased = challenger if moves_alias else None
        with ExitStack() as undo:
            versions = registry.register(run.store, name, candidates, aliased, undo)
            run.finish()
            self.checkpoint.note(f"registered-{number}", versions)
            undo.pop_all()
        print(f"\n{console.describe_comparison(comparison)}\n")
        if aliased:
            print(f"Model: {name}@challenger is {challenger}, version {versions[challenger]}")
        elif versions:
            print(f"Model: {name}, new version(s) {', '.join(versions.values())}; no alias moved")
        if withheld:
            print(f"Not stored without store_samples=true: the model of {', '.join(withheld)}")
        print(f"Report: {run.artifact_location}/report.html\nRun: {run.link}", flush=True)
        return comparison

    def _fitted(self, number: int) -> Comparison:
        """Save results as they come, whichever study they are of, until this one is whole."""
        nested_cv = self.nested_cvs[number]
        keys = [(number, job) for job in range(len(nested_cv.jobs))]
        waiting = set(keys) - self._done
        with progress_bar(nested_cv.cohort.name, len(keys), len(keys) - len(waiting)) as bar:
            while waiting:
                key, fits = next(self._results)
                self.checkpoint.save(key, fits)
                self._done.add(key)
                bar.update(key in waiting)
                waiting.discard(key)
        return nested_cv.comparison([self.checkpoint.load(key) for key in keys])


def _describe_withheld(arms: list[str], challenger: str, model_name: str) -> str:
    text = (
        f"{', '.join(arms)}: scored, but no model is logged or registered, as it would hold each "
        "patient's values. store_samples=true allows that."
    )
    if challenger in arms:
        text += (
            f"\nThe challenger is {challenger}, so {model_name}@challenger will not move. To move "
            "it, stop now and give store_samples=true or another challenger=."
        )
    return text
