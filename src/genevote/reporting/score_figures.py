"""Figures of scored predictions, for one arm or several."""

import numpy as np
from matplotlib.figure import Figure

from genevote.evaluation.metrics import confusion
from genevote.evaluation.results import flattened
from genevote.evaluation.scoring import Scored
from genevote.reporting import plots
from genevote.reporting.numbers import auc_interval


def confusion_figure(arms: dict[str, Scored]) -> Figure:
    """Counts of one repeat, averaged over the repeats."""
    n_classes = len(next(iter(arms.values())).classes)
    side = max(2.6 + 0.24 * n_classes, 4 if len(arms) == 1 else 0)
    figure, axes = plots.panels(len(arms), (side, side), columns=3 if n_classes < 6 else 2)
    for ax, (name, scored) in zip(axes, arms.items(), strict=True):
        matrix = confusion(scored.codes, scored.calls, n_classes)
        repeats = scored.predictions["repeat"].nunique()
        plots.draw_confusion(ax, matrix / repeats, scored.classes, plots.plain(name))
    return figure


def roc_figure(arms: dict[str, Scored]) -> Figure:
    """Each fold's curve, averaged, as the AUC is."""
    curves = {}
    for name, scored in arms.items():
        folds = [
            plots.mean_roc(scored.codes[rows], scored.probabilities[rows], scored.positive_code)
            for rows in scored.predictions.groupby(["repeat", "fold"]).indices.values()
            if len(np.unique(scored.codes[rows])) > 1
        ]
        if folds:
            auc = auc_interval(flattened(scored.estimates))
            curves[f"{plots.plain(name)}: AUC {auc}"] = np.mean(folds, 0)
    figure, (ax,) = plots.panels(1, (5, 4.2))
    subject = plots.plain(scored.positive) if scored.positive else "each class against the rest"
    plots.draw_roc(ax, curves, f"ROC: {subject}")
    return figure
