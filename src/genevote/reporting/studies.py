"""The scores of studies that were left out in turn."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from genevote.evaluation.by_study import ScoredByStudy
from genevote.evaluation.results import Comparison, flattened
from genevote.reporting import plots
from genevote.reporting.console import called_right
from genevote.reporting.numbers import auc_interval, percent_interval


def study_table(comparison: Comparison) -> pd.DataFrame:
    """The challenger's scores in each study."""
    scored, rows = comparison.challenger.scored, []
    assert isinstance(scored, ScoredByStudy)
    for name, study in scored.studies.items():
        scores = flattened(study.estimates)
        rows.append(
            {
                "study": name,
                "balanced %": percent_interval(scores, "balanced_accuracy"),
                "AUC": auc_interval(scores),
                "called right": called_right(scored, name),
            }
        )
    return pd.DataFrame(rows)


def forest_plot(comparison: Comparison) -> Figure:
    """Each arm's balanced accuracy in each study, and the mean."""
    arms = {n: r.scored for n, r in comparison.arms.items() if isinstance(r.scored, ScoredByStudy)}
    studies = list(next(iter(arms.values())).studies)
    figure, axes = plots.panels(len(arms), (3.2, 1.3 + 0.28 * len(studies)))
    for ax, (arm, scored) in zip(axes, arms.items(), strict=True):
        colour = plots.colour(0 if arm == comparison.plan.challenger else 6)
        for row, part in enumerate([*scored.studies.values(), scored]):
            # A study of one class has no balanced accuracy, and its accuracy is that recall.
            estimate = part.estimates.get("balanced_accuracy") or part.estimates["accuracy"]
            ax.hlines(-row, 100 * estimate.low, 100 * estimate.high, colour, lw=2)
            ax.plot(100 * estimate.value, -row, "D" if part is scored else "o", color=colour)
        ax.axvline(100 / len(scored.classes), color="grey", ls=":")
        labels = [*(plots.plain(name, 18) for name in studies), "mean"]
        ax.set_yticks(-np.arange(len(labels)), labels, size=9)
        ax.set(title=plots.plain(arm), xlabel="balanced accuracy in %", xlim=(0, 103))
        ax.set(ylim=(0.4 - len(labels), 0.6))
    return figure
