"""From each fold's fits to each arm's result."""

from collections import Counter

import numpy as np
import pandas as pd

from genevote.arrays import Ints
from genevote.cohort.cohort import Cohort
from genevote.cohort.gene_identity import symbols_of
from genevote.cohort.studies import STUDY
from genevote.evaluation.by_study import scored_by_folds
from genevote.evaluation.clinical_use import use_estimates
from genevote.evaluation.final_models import final_models
from genevote.evaluation.fitting import ArmFit
from genevote.evaluation.insight import gene_effects
from genevote.evaluation.metrics import selection_frequency, stability
from genevote.evaluation.results import PROGRESS, ArmResult, flattened, search_progress
from genevote.evaluation.scoring import Scored
from genevote.evaluation.settings import ArmConfig, Plan
from genevote.evaluation.splits import Split
from genevote.models.model import Model
from genevote.models.steps import Calls


def summarise(
    cohort: Cohort,
    plan: Plan,
    splits: list[Split],
    fold_fits: list[dict[str, ArmFit]],
    final_fits: dict[str, ArmFit],
) -> dict[str, ArmResult]:
    models = final_models(cohort, plan, final_fits)
    return {
        arm.name: _arm_result(
            cohort,
            arm,
            models[arm.name],
            splits,
            [fits[arm.name] for fits in fold_fits],
            final_fits[arm.name],
        )
        for arm in plan.arms
    }


def _arm_result(
    cohort: Cohort,
    arm: ArmConfig,
    model: Model,
    splits: list[Split],
    fits: list[ArmFit],
    final: ArmFit,
) -> ArmResult:
    scored = score_calls(cohort, splits, [fit.test for fit in fits])
    panels, names = [fit.genes for fit in fits], cohort.X.columns.astype(str)
    remarks = Counter(remark for fit in [*fits, final] for remark in fit.remarks)
    trials = _trial_table(splits, fits, final)
    progress = {PROGRESS: search_progress(trials)[-1]} if len(trials) else {}
    return ArmResult(
        arm=arm,
        scored=scored,
        metrics={
            **flattened(scored.estimates | use_estimates(scored, model)),
            "panel_size": float(len(model.panel)),
            "n_genes": float(np.median([len(panel) for panel in panels])),
            "stability": stability(panels, len(names)),
            **progress,
        },
        params=final.params,
        genes=_gene_table(cohort, panels, final),
        gene_sets=[
            {"repeat": split.repeat, "fold": split.fold, "genes": names[panel].tolist()}
            for split, panel in zip(splits, panels, strict=True)
        ],
        trials=trials,
        remarks=[f"in {n} of {len(fits) + 1} fits, {remark}" for remark, n in remarks.items()],
        model=model,
        panel_curve=_panel_curve(cohort, splits, fits),
        gives_vote_shares=any(fit.gives_vote_shares for fit in fits),
        fold_params=[fit.params for fit in fits],
        seconds=sum(fit.seconds for fit in [*fits, final]),
    )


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
    """Every gene that any fit chose, the final model's first and the best of those first."""
    n_genes = cohort.X.shape[1]
    table = pd.DataFrame(
        {
            "gene": cohort.X.columns.astype(str),
            "in_final_model": np.isin(np.arange(n_genes), final.genes),
            "fold_frequency": selection_frequency(panels, n_genes),
        }
    )
    chosen = table[table["in_final_model"] | (table["fold_frequency"] > 0)]
    chosen = chosen.assign(**gene_effects(cohort, chosen.index.to_numpy()))
    details = final.gene_details
    if not chosen.index.isin(details.index).all():  # a fold's gene is too faint in all samples
        details = details.convert_dtypes()
    chosen = chosen.join(details)
    if cohort.annotation is not None:
        chosen = chosen.join(cohort.annotation, on="gene")
    symbols = symbols_of(cohort)[chosen["gene"]].to_numpy()
    if ((symbols != "") & (symbols != chosen["gene"])).any():
        chosen["symbol"] = symbols
    chosen["strength"] = chosen["effect_size"].abs()
    order = {"in_final_model": False, "rank": True, "fold_frequency": False, "strength": False}
    order = {column: ascending for column, ascending in order.items() if column in chosen}
    chosen = chosen.sort_values(list(order), ascending=list(order.values()), ignore_index=True)
    return chosen.drop(columns="strength")


def _panel_curve(cohort: Cohort, splits: list[Split], fits: list[ArmFit]) -> pd.DataFrame:
    rows = []
    for size in (size for size in fits[0].curve if all(size in fit.curve for fit in fits)):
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
