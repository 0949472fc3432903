"""The scores of studies that were left out in turn."""

import pandas as pd
from matplotlib.figure import Figure

from genevote.evaluation.by_study import ScoredByStudy
from genevote.evaluation.results import Comparison, flattened
from genevote.reporting import plots
from genevote.reporting.console import called_right
from genevote.reporting.labels import named_rows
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


def forest_plots(comparison: Comparison) -> dict[str, Figure]:
    """For each arm, its balanced accuracy in each study, and the mean."""
    figures = {}
    for arm, result in comparison.arms.items():
        scored, is_challenger = result.scored, result is comparison.challenger
        assert isinstance(scored, ScoredByStudy)
        figure, ax = named_rows([*scored.studies, "mean"], plots.plain(arm, 40))
        colour = plots.colour(0 if is_challenger else 6)
        for row, part in enumerate([*scored.studies.values(), scored]):
            # A study of one class has no balanced accuracy, and its accuracy is that recall.
            estimate = part.estimates.get("balanced_accuracy") or part.estimates["accuracy"]
            ax.hlines(row, 100 * estimate.low, 100 * estimate.high, colour, lw=2)
            ax.plot(100 * estimate.value, row, "D" if part is scored else "o", color=colour)
        ax.axvline(100 / len(scored.classes), color="grey", ls=":")
        ax.set(xlabel="balanced accuracy in %", xlim=(0, 103))
        figures["studies" if is_challenger else f"studies_{arm}"] = figure
    return figures
