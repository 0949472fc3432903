"""Takes prepared points through fitting, logging and registering."""

import warnings
from contextlib import ExitStack, closing
from dataclasses import dataclass

import pandas as pd

from genevote.evaluation.preflight import check_storable
from genevote.evaluation.results import Comparison
from genevote.evaluation.workers import Workers, run_jobs
from genevote.reporting.model_card import summary_description
from genevote.spreadsheet import write_csv
from genevote.tracking import registry
from genevote.tracking.comparison import (
    describe_run,
    discard_arms,
    log_comparison,
    log_start,
    run_name,
)
from genevote.tracking.runs import Run, open_run
from genevote.tracking.store import Store
from genevote.workflows.checkpoint import Checkpoint
from genevote.workflows.comparison import LoggedComparison, Sweep
from genevote.workflows.compute import workers
from genevote.workflows.listener import SILENT, Listener
from genevote.workflows.points import Points
from genevote.workflows.progress import progress_bar
from genevote.workflows.resume import record_start


def run_points(
    store: Store,
    points: Points,
    listener: Listener = SILENT,
    *,
    is_sweep: bool,
    resumes: str | None = None,
) -> LoggedComparison | Sweep:
    """Fit, log and register: in a new run, or in the one whose id is `resumes`."""
    for name, reason in points.missing.items():
        listener.dataset_missing(name, reason)
    configs, cohorts = points.configs, [nested_cv.cohort for nested_cv in points.nested_cvs]
    names = [config.registered_name(c) for config, c in zip(configs, cohorts, strict=True)]
    registry.check_classes(store, [(n, c.classes) for n, c in zip(names, cohorts, strict=True)])

    for nested_cv in points.nested_cvs:
        check_storable(nested_cv.samples, nested_cv.splits, nested_cv.plan)
    title = (
        (configs[0].experiment or "sweep")
        if is_sweep
        else run_name(cohorts[0], configs[0].seed, names[0])
    )
    with ExitStack() as stack:
        if resumes:  # before the run is touched, as another process may still be at work on it
            checkpoint = stack.enter_context(Checkpoint(resumes).held())
        pool = stack.enter_context(workers(configs[0], points.nested_cvs))
        run = stack.enter_context(open_run(store, title, reopen=resumes))
        registry.check_reach(run)
        if not resumes:
            checkpoint = stack.enter_context(Checkpoint(run.id).held())
            checkpoint.note("is_sweep", is_sweep)
            record_start(checkpoint, points)
        return Runner(points, names, checkpoint, pool, listener).run(run, is_sweep=is_sweep)


@dataclass
class Runner:
    points: Points
    model_names: list[str]
    checkpoint: Checkpoint
    workers: Workers
    listener: Listener

    def run(self, run: Run, *, is_sweep: bool) -> LoggedComparison | Sweep:
        self._done = self.checkpoint.saved()
        if self._done:
            self.listener.resuming(len(self._done))
        self._results = run_jobs(self.points.nested_cvs, self.workers, frozenset(self._done))
        with warnings.catch_warnings(), closing(self._results):
            warnings.filterwarnings("ignore", module="joblib")  # that a stop leaves tasks undone
            try:
                return self._sweep(run) if is_sweep else self._comparison(0, run)
            except BaseException as error:
                if self._done:
                    self.listener.cut_short(run.id)
                    error.add_note(f"Finished folds are saved. Go on with resume='{run.id}'.")
                raise

    def _sweep(self, sweep: Run) -> Sweep:
        """One parent run a point, and one table across them."""
        from genevote.workflows.verdict import log_verdict  # with it comes scikit-learn

        values = pd.DataFrame(config.swept_values() for config in self.points.configs)
        # Within a data set, as each brings the paper's own values along.
        varies = values.groupby("dataset").nunique().max() > 1
        swept = ["dataset", *varies.index[varies]]
        sweep.log(tags={"sweep": self.points.configs[0].experiment or ",".join(swept)})
        points, runs, tables = values[swept].to_dict("records"), [], []
        for number, point in enumerate(points):
            self.listener.point_started(point)
            earlier = self.checkpoint.recall(f"run-{number}")
            cohort, seed = self.points.nested_cvs[number].cohort, self.points.configs[number].seed
            title = run_name(cohort, seed, self.model_names[number])
            with open_run(sweep.store, title, sweep, earlier) as run:
                self.checkpoint.note(f"run-{number}", run.id)
                runs.append(self._comparison(number, run))
            tables.append(runs[-1].table.assign(**point))
            self.listener.point_finished()
        table = pd.concat(tables).set_index(swept).reset_index()
        verdict, no_verdict = log_verdict(sweep, runs, points)
        with sweep.artifacts() as folder:
            write_csv(table, folder / "comparison.csv")
        result = Sweep(
            table, swept, runs, self.points.missing, sweep.id, sweep.link, verdict, no_verdict
        )
        links = {"The report": sweep.report_page} if verdict else {}
        sweep.describe(summary_description(result.summary(), links))
        self.listener.sweep_finished(result)
        return result

    def _comparison(self, number: int, run: Run) -> LoggedComparison:
        config, nested_cv = self.points.configs[number], self.points.nested_cvs[number]
        name, challenger = self.model_names[number], nested_cv.plan.challenger
        withheld = config.withheld_arms(is_remote=run.is_remote)
        aliases = self._aliases(number, withheld)
        facts = {
            "run_id": run.id,
            "link": run.link,
            "report": f"{run.artifact_location}/report.html",
            "model_name": name,
            "aliased": aliases.get("challenger"),
            "withheld": withheld,
        }
        if versions := self.checkpoint.recall(f"registered-{number}"):
            return LoggedComparison.of(self._fitted(number), versions=versions, **facts)
        self.listener.comparison_started(nested_cv.cohort)
        if withheld:
            self.listener.withholding(withheld, challenger, name)
        discard_arms(run, name)
        log_start(run, nested_cv.cohort, config.as_experiment(), config.headline())
        self.listener.fitting(self.checkpoint.run_id)
        comparison = self._fitted(number)
        candidates = log_comparison(run, comparison, name, withheld)
        with ExitStack() as undo:
            versions = registry.register(run.store, name, candidates, aliases, undo)
            describe_run(run, comparison, name, versions)
            run.finish()
            self.checkpoint.note(f"registered-{number}", versions)
            undo.pop_all()
        result = LoggedComparison.of(comparison, versions=versions, **facts)
        self.listener.comparison_finished(result)
        return result

    def _aliases(self, number: int, withheld: list[str]) -> dict[str, str]:
        """The arm that gets each alias. None moves where several points share the model's name."""
        if self.model_names.count(self.model_names[number]) > 1:
            return {}
        plan = self.points.nested_cvs[number].plan
        aliases = {"challenger": plan.challenger} | {a.alias: a.name for a in plan.arms if a.alias}
        return {alias: arm for alias, arm in aliases.items() if arm not in withheld}

    def _fitted(self, number: int) -> Comparison:
        """Save results as they come, whichever point they are of, until this one is whole."""
        nested_cv = self.points.nested_cvs[number]
        keys = [(number, job) for job in range(len(nested_cv.jobs))]
        waiting = set(keys) - self._done
        with progress_bar(nested_cv.cohort.name, len(keys), len(keys) - len(waiting)) as bar:
            while waiting:
                key, fits = next(self._results)
                self.checkpoint.save(key, fits)
                del fits  # the final ones hold a copy of the samples
                self._done.add(key)
                bar.update(key in waiting)
                waiting.discard(key)
        return nested_cv.comparison([self.checkpoint.load(key) for key in keys])
