"""What a comparison shows about single genes and samples."""

import numpy as np
import pandas as pd

from genevote.arrays import Ints
from genevote.cohort.cohort import Cohort
from genevote.evaluation.scoring import Scored
from genevote.models.scaling import standard

NEARLY_ALWAYS = 0.9


def gene_effects(cohort: Cohort, genes: Ints) -> dict[str, np.ndarray]:
    """Cohen's d of the positive class against the other, or of the class that stands out most.

    It is taken from all samples, so for genes that were chosen on them it errs on the high side.
    """
    values = cohort.values[:, genes]
    values = standard(values).apply(values)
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


def suspect_labels(scored: Scored) -> pd.DataFrame:
    """Samples that are called wrongly in nearly every repeat, the most confidently wrong first."""
    rows = scored.predictions.assign(
        wrong=scored.codes != scored.calls,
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
