"""The results of a comparison, as tables."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from genevote.arms.recipe import Params
from genevote.cohort.cohort import Cohort
from genevote.cohort.studies import STUDY
from genevote.evaluation.by_study import ScoredByStudy
from genevote.evaluation.intervals import Estimate
from genevote.evaluation.permutation import PermutationTest
from genevote.evaluation.scoring import Scored
from genevote.evaluation.search import FAILED
from genevote.evaluation.settings import ArmConfig, Plan
from genevote.models.model import Model

PROGRESS = "search_progress"  # the one metric that has steps


@dataclass(frozen=True, eq=False, repr=False)
class ArmResult:
    """One arm's scores on the outer folds, and its model from all samples.

    Attributes
    ----------
    metrics : dict of str to float
        Exactly what a run logs for the arm: each score with `_ci_low` and `_ci_high`, and the
        paired differences from its twin and from the challenger.
    model : Model
        The final model.
    params : dict
        The final model's values.
    predictions : DataFrame
        `sample`, `repeat`, `fold`, `label`, `predicted` and `p_<class>`, from the outer folds.
    genes : DataFrame
        Each gene that any fit chose, with `in_final_model` and `fold_frequency`.
    gene_sets : list of dict
        Each outer fold's genes.
    trials : DataFrame
        Every trial of every search. Its scores are no estimate of performance.
    coefficients : DataFrame or None
        The whole model, for an arm that can write it as a table.
    references : DataFrame or None
        For counts: the reference genes, each with its `usual` counts per million.
    by_study : DataFrame or None
        With `studies` or `cv.split`: the scores in each study, whose mean `metrics` holds.
    panel_curve : DataFrame
        Accuracy at each panel size; empty for an arm that has no such curve.
    remarks : list of str
        What was unusual in the fits.

    Examples
    --------
    >>> import genevote as gv
    >>> result = gv.compare("colon", arms=["svm_all_genes"], cv={"repeats": 1}, n_jobs=1)
    >>> result.arms["svm_all_genes"].metrics["n_genes"]
    2000.0
    """

    arm: ArmConfig
    scored: Scored
    metrics: dict[str, float]  # under the names that MLflow shows
    params: Params  # the final model's
    genes: pd.DataFrame
    gene_sets: list[dict[str, Any]]
    trials: pd.DataFrame
    remarks: list[str]
    model: Model
    panel_curve: pd.DataFrame  # empty, unless the recipe has one
    gives_vote_shares: bool  # in some fold, its `p_` values are those of a hard vote
    fold_params: list[Params]
    seconds: float  # of fitting, summed over all folds

    @property
    def predictions(self) -> pd.DataFrame:
        return self.scored.predictions

    @property
    def by_study(self) -> pd.DataFrame | None:
        if not isinstance(self.scored, ScoredByStudy):
            return None
        return pd.DataFrame(
            {STUDY: name, "n_samples": len(study.codes), **flattened(study.estimates)}
            for name, study in self.scored.studies.items()
        )

    @property
    def coefficients(self) -> pd.DataFrame | None:
        return self.arm.load_recipe().coefficients(self.model)

    @property
    def search_progress(self) -> list[float]:
        """After each trial, how far the best objective has fallen, as the mean over searches."""
        return search_progress(self.trials)

    @property
    def references(self) -> pd.DataFrame | None:
        model, genes = self.model, self.model.references
        if model.normalise is None:
            return None
        usual = model.normalise.usual
        return pd.DataFrame({"gene": genes, "symbol": model.symbols_of(genes), "usual": usual})

    def __repr__(self) -> str:
        return f"<genevote arm {self.arm.name}: accuracy {self.metrics['accuracy']:.1%}>"


@dataclass(frozen=True, eq=False)
class Comparison:
    cohort: Cohort
    plan: Plan
    arms: dict[str, ArmResult]
    permutation_test: PermutationTest | None = None  # of the challenger

    @property
    def challenger(self) -> ArmResult:
        return self.arms[self.plan.challenger]

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row an arm: its metrics, and its paired differences from twin and challenger."""
        return pd.DataFrame(
            {
                "arm": name,
                **result.metrics,
                "twin": result.arm.twin if self.gains(name) else None,
            }
            for name, result in self.arms.items()
        )

    def with_differences(self) -> Self:
        """With each arm's metrics whole, as they are logged."""
        arms = {name: replace(arm, metrics=self._metrics(name)) for name, arm in self.arms.items()}
        return replace(self, arms=arms)

    def _metrics(self, name: str) -> dict[str, float]:
        """An arm's own metrics, and those that set it against others."""
        metrics = self.arms[name].metrics | self.gains(name) | self.added_auc(name)
        if name != self.plan.challenger:
            gap = self.arms[name].scored.minus(
                self.challenger.scored, "accuracy", len(self.arms) - 1
            )
            return metrics | flattened({"vs_challenger": gap}) | {"vs_challenger_p": gap.p_value}
        if self.permutation_test:
            return metrics | {"permutation_p": self.permutation_test.p_value}
        return metrics

    def gains(self, name: str) -> dict[str, float]:
        """An arm's paired differences from its paper twin, if that ran too."""
        result = self.arms[name]
        if result.arm.twin not in self.arms:
            return {}
        twin = self.arms[result.arm.twin].scored
        metrics = ("accuracy", "balanced_accuracy")
        return flattened(
            {f"{metric}_gain": result.scored.minus(twin, metric) for metric in metrics}
        )

    def added_auc(self, name: str) -> dict[str, float]:
        """What an arm's genes add to the covariates alone, as a paired difference."""
        result = self.arms[name]
        if result.arm.baseline not in self.arms or "roc_auc" not in result.scored.values:
            return {}
        gain = result.scored.minus(self.arms[result.arm.baseline].scored, "roc_auc")
        return flattened({"roc_auc_gain": gain}) | {"roc_auc_gain_p": gain.p_value}


def search_progress(trials: pd.DataFrame) -> list[float]:
    if trials.empty:
        return []
    searches = trials.assign(search=(trials["trial"] == 0).cumsum())
    objectives = searches.pivot(index="trial", columns="search", values="objective")
    best = objectives.replace(FAILED, np.nan).cummin().ffill()
    return (best.max() - best).mean(axis=1).fillna(0).tolist()


def flattened(estimates: dict[str, Estimate]) -> dict[str, float]:
    return {
        f"{name}{suffix}": value
        for name, estimate in estimates.items()
        for suffix, value in (
            ("", estimate.value),
            ("_ci_low", estimate.low),
            ("_ci_high", estimate.high),
        )
    }
