"""What `compare`, `run` and `sweep` return."""

from dataclasses import dataclass, fields
from typing import Any, Self

import pandas as pd

from genevote.evaluation import results
from genevote.evaluation.verdict import Verdict
from genevote.reporting import console, verdict_text
from genevote.reporting.notebook import Summary, comparison_summary, warnings_of


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(results.Comparison):
    """Arms that were scored on the same outer folds. A notebook shows it as a table.

    Attributes
    ----------
    table : DataFrame
        One row an arm, with its `metrics`: what a run logs as comparison.csv.
    arms : dict of str to ArmResult
        Each arm's metrics, predictions, genes, trials and final model.
    challenger : ArmResult
        The arm that was named before the run, which the others are set against.
    cohort : Cohort
        The data as they were scored, with their `findings` and `caveats`.
    plan : Plan
        The arms' settings, the folds, the search and the seed.
    permutation_test : PermutationTest or None
        The challenger's, with `permutations=`. It has the `permuted` scores and the `p_value`.

    Examples
    --------
    >>> import genevote as gv
    >>> result = gv.compare("colon", arms=["svm_all_genes"], cv={"repeats": 1}, n_jobs=1)
    >>> result.table["arm"].tolist()
    ['svm_all_genes']
    """

    @classmethod
    def of(cls, scores: results.Comparison, **more: Any) -> Self:
        return cls(**{field.name: getattr(scores, field.name) for field in fields(scores)}, **more)

    def _summary(self) -> Summary:
        return comparison_summary(self)

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LoggedComparison(Comparison):
    """A `Comparison` that is in MLflow, with its models in the registry.

    Attributes
    ----------
    run_id : str
        Its MLflow run, which has a child for each arm.
    link : str
        The run's page. For a local store, it works while `genevote ui` is running.
    report : str
        Where the run's report.html is.
    model_name : str
        The registered model.
    versions : dict of str to str
        Each arm's new version.
    aliased : str or None
        The arm whose version got the alias `challenger`, if the alias moved.
    withheld : list of str
        The arms whose models were not stored, as they hold patients' values.

    Examples
    --------
    >>> result = gv.run("cohort.csv", label="type", name="er")  # doctest: +SKIP
    >>> gv.load_model(result.model_name, version=result.versions["auto"])  # doctest: +SKIP
    """

    run_id: str
    link: str
    report: str
    model_name: str
    versions: dict[str, str]
    aliased: str | None
    withheld: list[str]

    def describe_models(self) -> list[str]:
        """What was registered and what was not, in words."""
        name, versions, lines = self.model_name, self.versions, []
        if arm := self.aliased:
            lines.append(f"Model: {name}@challenger is {arm}, version {versions[arm]}")
        elif versions:
            numbers = ", ".join(versions.values())
            lines.append(f"Model: {name}, new version(s) {numbers}; no alias moved")
        if self.withheld:
            arms = ", ".join(self.withheld)
            lines.append(f"Not stored without store_samples=true: the model of {arms}")
        return lines

    def _summary(self) -> Summary:
        summary = comparison_summary(self)
        return Summary(
            summary.title, summary.tables, [*summary.lines, *self.describe_models()], self.link
        )


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """The runs of a sweep. A notebook shows it as one table.

    Attributes
    ----------
    table : DataFrame
        A row for each point and arm: the swept keys as text, and then the metrics.
    swept : list of str
        The keys that tell the points apart.
    runs : list of LoggedComparison
        Each point's result, in the table's order.
    missing : dict of str to str
        The data sets that `skip_missing` left out, each with the reason.
    run_id : str
        The MLflow run that holds the points' runs.
    link : str
        Its page.
    verdict : Verdict or None
        Over two or more data sets: `arms` with their mean ranks, and `pairs` with their tests.
    no_verdict : str
        Why a sweep over several data sets has none; else empty.

    Examples
    --------
    >>> result = gv.sweep("colon", sweep={"seed": [0, 1]})  # doctest: +SKIP
    >>> result.table.groupby("arm")["accuracy"].mean()  # doctest: +SKIP
    """

    table: pd.DataFrame
    swept: list[str]
    runs: list[LoggedComparison]
    missing: dict[str, str]
    run_id: str
    link: str
    verdict: Verdict | None
    no_verdict: str

    def readable_table(self) -> pd.DataFrame:
        """The main columns of `table`, as text."""
        return self.table[self.swept].join(console.readable_arms(self.table))

    def summary(self) -> Summary:
        lines = ["Scores are from outer test folds, with 95% intervals."]
        for run in self.runs:
            lines += [f"{run.cohort.name}: {line}" for line in warnings_of(run.cohort.findings)]
        lines += [f"{name} is missing. {reason}" for name, reason in self.missing.items()]
        if self.verdict:
            lines += verdict_text.conclusions(self.verdict)
        elif self.no_verdict:
            lines.append(self.no_verdict)
        title = f"A sweep of {len(self.runs)} points"
        return Summary(title, [self.readable_table()], lines, self.link)

    def __repr__(self) -> str:
        return self.summary().text()

    def _repr_html_(self) -> str:
        return self.summary().html()
