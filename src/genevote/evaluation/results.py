"""The results of a comparison, as tables."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from genevote.arms.recipe import Params
from genevote.arrays import Ints
from genevote.cohort.cohort import Cohort
from genevote.cohort.gene_identity import genes_of
from genevote.cohort.studies import STUDY
from genevote.evaluation.by_study import ScoredByStudy, scored_by_folds
from genevote.evaluation.fitting import ArmFit
from genevote.evaluation.insight import gene_effects
from genevote.evaluation.intervals import Estimate
from genevote.evaluation.metrics import selection_frequency, stability
from genevote.evaluation.permutation import PermutationTest
from genevote.evaluation.scoring import Scored
from genevote.evaluation.settings import ArmConfig, Plan
from genevote.evaluation.splits import Split
from genevote.models.gene_matching import with_synonyms
from genevote.models.model import Model
from genevote.models.steps import Calls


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
    gene_sets: list[dict[str, object]]
    trials: pd.DataFrame
    remarks: list[str]
    model: Model
    panel_curve: pd.DataFrame  # empty, unless the recipe has one
    gives_vote_shares: bool  # in some fold, its `p_` values are those of a hard vote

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
        metrics = self.arms[name].metrics | self.gains(name)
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


def summarise(
    cohort: Cohort,
    plan: Plan,
    splits: list[Split],
    fold_fits: list[dict[str, ArmFit]],
    final_fits: dict[str, ArmFit],
) -> dict[str, ArmResult]:
    return {
        arm.name: _arm_result(
            cohort, arm, splits, [fits[arm.name] for fits in fold_fits], final_fits[arm.name]
        )
        for arm in plan.arms
    }


def _arm_result(
    cohort: Cohort, arm: ArmConfig, splits: list[Split], fits: list[ArmFit], final: ArmFit
) -> ArmResult:
    scored = score_calls(cohort, splits, [fit.test for fit in fits])
    panels, names = [fit.genes for fit in fits], cohort.X.columns.astype(str)
    remarks = Counter(remark for fit in [*fits, final] for remark in fit.remarks)
    return ArmResult(
        arm=arm,
        scored=scored,
        metrics={
            **flattened(scored.estimates),
            "n_genes": float(np.median([len(panel) for panel in panels])),
            "stability": stability(panels, len(names)),
        },
        params=final.params,
        genes=_gene_table(cohort, panels, final),
        gene_sets=[
            {"repeat": split.repeat, "fold": split.fold, "genes": names[panel].tolist()}
            for split, panel in zip(splits, panels, strict=True)
        ],
        trials=_trial_table(splits, fits, final),
        remarks=[f"in {n} of {len(fits) + 1} fits, {remark}" for remark, n in remarks.items()],
        model=final_model(cohort, final),
        panel_curve=_panel_curve(cohort, splits, fits),
        gives_vote_shares=any(fit.gives_vote_shares for fit in fits),
    )


def final_model(cohort: Cohort, final: ArmFit) -> Model:
    names, transform = list(map(str, cohort.X.columns)), cohort.transform_used
    model = Model.of(
        final.genes, final.steps, cohort.raw, cohort.codes, names, cohort.classes, transform
    )
    return with_synonyms(model, names, genes_of(cohort))


def score_calls(cohort: Cohort, splits: list[Split], calls: list[Calls]) -> Scored:
    rows, classes = np.concatenate([split.test for split in splits]), np.array(cohort.classes)
    sizes = [len(split.test) for split in splits]
    called, probabilities = (np.concatenate(parts) for parts in zip(*calls, strict=True))
    predictions = pd.DataFrame(
        {
            "sample": cohort.X.index[rows],
            "repeat": np.repeat([split.repeat for split in splits], sizes),
            "fold": np.repeat([split.fold for split in splits], sizes),
            "label": classes[cohort.codes[rows]],
            "predicted": classes[called],
            **{f"p_{name}": column for name, column in zip(classes, probabilities.T, strict=True)},
        }
    )
    if cohort.folds is not None:
        predictions.insert(3, STUDY, cohort.folds.map(str).to_numpy()[rows])
    return scored_by_folds(predictions, cohort.classes, cohort.positive_class, cohort.units[rows])


def _gene_table(cohort: Cohort, panels: list[Ints], final: ArmFit) -> pd.DataFrame:
    """Every gene that any fit chose, the final model's first."""
    n_genes = cohort.X.shape[1]
    table = pd.DataFrame(
        {
            "gene": cohort.X.columns.astype(str),
            "in_final_model": np.isin(np.arange(n_genes), final.genes),
            "fold_frequency": selection_frequency(panels, n_genes),
            **final.gene_details,
        }
    )
    chosen = table[table["in_final_model"] | (table["fold_frequency"] > 0)]
    chosen = chosen.assign(**gene_effects(cohort, chosen.index.to_numpy()))
    if cohort.annotation is not None:
        chosen = chosen.join(cohort.annotation, on="gene")
    order = ["in_final_model", "fold_frequency"]
    return chosen.sort_values(order, ascending=False, kind="stable", ignore_index=True)


def _panel_curve(cohort: Cohort, splits: list[Split], fits: list[ArmFit]) -> pd.DataFrame:
    rows = []
    for size in fits[0].curve:
        estimates = score_calls(cohort, splits, [fit.curve[size] for fit in fits]).estimates
        shown = {metric: estimates[metric] for metric in ("accuracy", "balanced_accuracy")}
        rows.append({"n_genes": size, **flattened(shown)})
    return pd.DataFrame(rows)


def _trial_table(splits: list[Split], fits: list[ArmFit], final: ArmFit) -> pd.DataFrame:
    places = [*((split.repeat, split.fold) for split in splits), ("final", "final")]
    rows = [
        (
            *place,
            n,
            trial.inner_brier,
            trial.objective,
            trial.params == fit.params,
            *trial.params.values(),
        )
        for place, fit in zip(places, [*fits, final], strict=True)
        for n, trial in enumerate(fit.trials)
    ]
    columns = ["repeat", "fold", "trial", "inner_brier", "objective", "chosen", *final.params]
    return pd.DataFrame(rows, columns=columns)
