"""Figures of scored predictions, for one arm or several."""

import numpy as np
from matplotlib.figure import Figure

from genevote.evaluation.clinical_use import calibration_curve, decision_curve
from genevote.evaluation.metrics import confusion
from genevote.evaluation.results import flattened
from genevote.evaluation.scoring import Scored
from genevote.models.assumptions import percent
from genevote.models.model import Model
from genevote.reporting import labels, plots
from genevote.reporting.numbers import auc_interval

Arms = dict[str, tuple[Scored, Model]]
SIDE_INCHES = 2.6
KEY_LETTERS = 50


def confusion_figure(title: str, scored: Scored, *, with_key: bool = False) -> Figure:
    """Counts of one repeat, averaged over the repeats. The key names numbered classes."""
    ticks, key = labels.class_ticks(scored.classes), ""
    if with_key and ticks != scored.classes:
        pairs = zip(ticks, scored.classes, strict=True)
        key = "\n".join(labels.wrapped(f"{tick}: {name}", KEY_LETTERS) for tick, name in pairs)
    margin = 0.15 + labels.label_inches(ticks)
    side = min(plots.TILE_INCHES - margin - 0.15, 0.8 * len(ticks))
    key_inches = labels.LINE_INCHES * (key.count("\n") + 1) if key else 0
    figure, ax = plots.tile(side, plots.plain(title, 40), left=margin, below=margin + key_inches)
    matrix = confusion(scored.codes, scored.calls, len(ticks))
    plots.draw_confusion(ax, matrix / scored.predictions["repeat"].nunique(), ticks, "")
    figure.text(0.02, 0.005, key, size=plots.TEXT_POINTS - 1, va="bottom")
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
            curves[f"{plots.plain(name, 22)}: AUC {auc}"] = np.mean(folds, 0)
    title = "ROC" if scored.positive else "ROC: each class against the rest"
    figure, ax = plots.tile_with_legend(SIDE_INCHES, title, len(curves))
    plots.draw_roc(ax, curves, "")
    plots.legend_below(ax)
    return figure


def calibration_figure(arms: Arms) -> Figure:
    """The positive class's probability, or with more classes that of the call."""
    figure, ax = plots.tile_with_legend(SIDE_INCHES, "Calibration, with 95% bands", len(arms))
    ax.plot([0, 1], [0, 1], ":", color="grey")
    for number, (name, (scored, model)) in enumerate(arms.items()):
        curve, colour = calibration_curve(scored, model), plots.colour(number)
        band = curve["observed_ci_low"], curve["observed_ci_high"]
        ax.fill_between(curve["stated"], *band, color=colour, alpha=0.15, lw=0)
        label = plots.plain(name) + (" (vote shares)" if model.scorer.gives_vote_shares else "")
        ax.plot(curve["stated"], curve["observed"], "o-", color=colour, label=label, ms=4, lw=1)
    subject = "the positive class" if scored.positive else "the call"
    ax.set(xlabel=f"probability of {subject}", ylabel="share that was so")
    plots.legend_below(ax)
    return figure


def decision_figure(arms: Arms) -> Figure | None:
    """None unless there are samples of two classes, and no more."""
    curves = {name: decision_curve(*arm) for name, arm in arms.items()}
    curve = next(iter(curves.values()))
    if curve is None:
        return None
    prevalence = curve["prevalence"].iloc[0]
    title = f"Decision curve, prevalence {percent(round(prevalence, 3))}"
    figure, ax = plots.tile_with_legend(SIDE_INCHES, title, len(arms) + 2)
    for number, (name, own) in enumerate(curves.items()):
        assert own is not None
        label, colour = plots.plain(name), plots.colour(number)
        ax.plot(own["threshold"], own["net_benefit"], color=colour, label=label)
    ax.plot(curve["threshold"], curve["treat_all"], "--", color="grey", label="act on all", lw=1)
    ax.axhline(0, color="black", lw=0.8, label="act on none")
    ax.set(xlabel="probability from which one acts", ylabel="net benefit")
    ax.set(xlim=(0, 1), ylim=(-0.15 * prevalence, 1.05 * prevalence))
    ax.locator_params(axis="y", nbins=4)
    plots.legend_below(ax)
    return figure


def probability_figures(scored: dict[str, Scored], shown: Arms) -> dict[str, Figure]:
    """The ROC of all, and the other curves of those that are `shown`."""
    if "roc_auc" not in next(iter(scored.values())).estimates:
        return {}
    figures = {"roc": roc_figure(scored), "calibration": calibration_figure(shown)}
    decision = decision_figure(shown)
    return figures | ({"decision_curve": decision} if decision else {})
