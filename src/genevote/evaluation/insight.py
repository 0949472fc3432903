"""What a comparison shows about single genes and samples."""

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints
from genevote.cohort.cohort import Cohort
from genevote.cohort.studies import STUDY
from genevote.evaluation.scoring import Scored
from genevote.models.model import Model
from genevote.models.scaling import standard

NEARLY_ALWAYS = 0.9


def standardised(cohort: Cohort, genes: Ints) -> Floats:
    """Joined studies have scales of their own, so each is first centred between its classes."""
    values = cohort.values[:, genes]
    if cohort.folds is not None and cohort.folds.name == STUDY:
        for rows in cohort.folds.groupby(cohort.folds.to_numpy()).indices.values():
            own = standard(values[rows]).apply(values[rows])
            values[rows] = own - pd.DataFrame(own).groupby(cohort.codes[rows]).mean().mean().values
    return standard(values).apply(values)


def gene_effects(cohort: Cohort, genes: Ints) -> dict[str, np.ndarray]:
    """Cohen's d of the positive class against the other, or of the class that stands out most.

    It is taken from all samples, so for genes that were chosen on them it errs on the high side.
    """
    values = standardised(cohort, genes)
    named = [cohort.positive_class] if cohort.positive_class else cohort.classes
    members = np.array(cohort.labels) == np.array(named)[:, None]
    inside, total = members.sum(axis=1, keepdims=True), len(values)
    gaps = members @ values * total / (inside * (total - inside))
    within = np.square(values).sum(axis=0) - gaps**2 * inside * (total - inside) / total
    effects = gaps / np.sqrt(np.maximum(within, 1e-9) / (total - 2))
    strongest = np.abs(effects).argmax(axis=0)
    effect = effects[strongest, np.arange(len(genes))]
    direction = np.where(effect > 0, "higher in ", "lower in ").astype(object)
    return {
        "direction": direction + np.array(named, dtype=object)[strongest],
        "effect_size": effect,
    }


def suspect_labels(scored: Scored, model: Model) -> pd.DataFrame:
    """Samples that are called wrongly in nearly every repeat, the most confidently wrong first."""
    calls = scored.calls
    if model.threshold is not None:  # which calls many samples wrongly on purpose
        shares = 1 if model.class_shares is None else model.class_shares
        calls = (scored.probabilities / shares).argmax(axis=1)
    rows = scored.predictions.assign(
        predicted=np.array(scored.classes)[calls],
        wrong=scored.codes != calls,
        p_label=scored.probabilities[np.arange(len(scored.codes)), scored.codes],
    )
    counts = rows.groupby("sample", sort=False)["wrong"].agg(["mean", "size"])
    suspects = counts.index[(counts["mean"] >= NEARLY_ALWAYS) & (counts["size"] > 1)]
    table = (
        rows[rows["sample"].isin(suspects)]
        .groupby("sample")
        .agg(
            label=("label", "first"),
            predicted=("predicted", lambda calls: calls.mode().iloc[0]),
            share_wrong=("wrong", "mean"),
            p_label=("p_label", "mean"),
        )
    )
    return table.sort_values("p_label").reset_index()
