"""Figures of what to expect from the arms."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from sklearn.calibration import calibration_curve

from genevote.evaluation.permutation import PermutationTest
from genevote.evaluation.results import ArmResult, Comparison
from genevote.reporting import plots


def arms_figure(comparison: Comparison) -> Figure:
    table = comparison.table
    figure, (left, right) = plots.panels(2, (4.6, 1.1 + 0.33 * len(table)))
    rows = -np.arange(len(table))
    colours = [plots.colour(0 if arm == comparison.plan.challenger else 6) for arm in table["arm"]]
    low, high = 100 * table["accuracy_ci_low"], 100 * table["accuracy_ci_high"]
    left.hlines(rows, low, high, colours, lw=2)
    left.scatter(100 * table["accuracy"], rows, c=colours, zorder=3)
    left.set_yticks(rows, [plots.plain(arm) for arm in table["arm"]])
    left.set(xlabel="accuracy in %, with its 95% interval", ylim=(0.5 - len(table), 0.5))
    bars = right.barh(rows, table["n_genes"], 0.6, color=colours, log=True)
    right.bar_label(bars, [f" {count:,.0f}" for count in table["n_genes"]], size=9)
    right.set(
        xlabel="genes", yticks=[], ylim=left.get_ylim(), xlim=(0.7, 6 * table["n_genes"].max())
    )
    _plain_log_axis(right, [10**power for power in range(6) if 10**power < right.get_xlim()[1]])
    return figure


def panel_curve_figure(arms: dict[str, ArmResult]) -> Figure:
    figure, (ax,) = plots.panels(1, (6.4, 3.6))
    for number, (name, result) in enumerate(arms.items()):
        curve, colour = result.panel_curve, plots.colour(number)
        band = 100 * curve["accuracy_ci_low"], 100 * curve["accuracy_ci_high"]
        ax.fill_between(curve["n_genes"], *band, color=colour, alpha=0.15, lw=0)
        ax.plot(
            curve["n_genes"], 100 * curve["accuracy"], "o-", color=colour, label=plots.plain(name)
        )
    ax.set(xscale="log", xlabel="genes in the panel", ylabel="accuracy in %")
    _plain_log_axis(ax, curve["n_genes"].tolist())
    ax.legend(frameon=False, loc="lower right")
    return figure


def calibration_figure(arms: dict[str, ArmResult]) -> Figure:
    """The positive class's probability, or with more classes that of the call."""
    figure, (ax,) = plots.panels(1, (5, 4.2))
    ax.plot([0, 1], [0, 1], ":", color="grey")
    for number, (name, result) in enumerate(arms.items()):
        scored, positive = result.scored, result.scored.positive_code
        if positive is None:
            came_true, claimed = scored.codes == scored.calls, scored.probabilities.max(axis=1)
        else:
            came_true, claimed = scored.codes == positive, scored.probabilities[:, positive]
        seen, stated = calibration_curve(
            came_true, claimed.clip(0, 1), pos_label=True, n_bins=5, strategy="quantile"
        )
        label = plots.plain(name) + (" (vote shares)" if result.gives_vote_shares else "")
        style = "o--" if result.gives_vote_shares else "o-"
        ax.plot(stated, seen, style, color=plots.colour(number), label=label, ms=4, lw=1)
    subject = plots.plain(scored.positive) if scored.positive else "the call"
    ax.set(
        title="Calibration", xlabel=f"stated probability of {subject}", ylabel="share that was so"
    )
    ax.legend(fontsize=8, frameon=False, loc="upper left")
    return figure


def permutation_figure(test: PermutationTest) -> Figure:
    figure, (ax,) = plots.panels(1, (6.4, 2.6))
    ax.hist(
        100 * np.array(test.permuted),
        np.arange(0, 102, 2).tolist(),
        color=plots.colour(6),
        label="permuted labels",
    )
    ax.axvline(100 * test.observed, color=plots.colour(0), lw=2, label="true labels")
    ax.set(xlabel="balanced accuracy in %", ylabel="permutations")
    ax.legend(frameon=False, loc="upper left")
    return figure


def _plain_log_axis(ax: Axes, ticks: list[int]) -> None:
    ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    ax.xaxis.set_minor_locator(NullLocator())
