"""Figures of what to expect from the arms."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from genevote.evaluation.permutation import PermutationTest
from genevote.evaluation.results import ArmResult, Comparison
from genevote.reporting import labels, plots


def arms_figures(comparison: Comparison) -> dict[str, Figure]:
    table = comparison.table
    arms, rows, sizes = table["arm"].tolist(), np.arange(len(table)), table["panel_size"]
    colours = [plots.colour(0 if arm == comparison.plan.challenger else 6) for arm in arms]
    accuracy, ax = labels.named_rows(arms, "Accuracy")
    ax.hlines(rows, 100 * table["accuracy_ci_low"], 100 * table["accuracy_ci_high"], colours, lw=2)
    ax.scatter(100 * table["accuracy"], rows, c=colours, zorder=3)
    ax.set_xlabel("in %, with its 95% interval")

    panels, ax = labels.named_rows(arms, "Genes that the final model asks for")
    bars = ax.barh(rows, np.log10(1 + sizes), 0.6, color=colours)
    ax.bar_label(bars, [f" {size:,.0f}" for size in sizes], size=plots.TEXT_POINTS)
    ax.set(xticks=[], xlim=(0, 1.35 * np.log10(2 + sizes.max())), xlabel="on a log scale")
    return {"arms": accuracy, "panel_sizes": panels}


def panel_curve_figure(arms: dict[str, ArmResult]) -> Figure:
    figure, ax = plots.tile_with_legend(2.0, "Accuracy against the panel's size", len(arms))
    for number, (name, result) in enumerate(arms.items()):
        curve, colour = result.panel_curve, plots.colour(number)
        band = 100 * curve["accuracy_ci_low"], 100 * curve["accuracy_ci_high"]
        ax.fill_between(curve["n_genes"], *band, color=colour, alpha=0.15, lw=0)
        label = plots.plain(name)
        ax.plot(curve["n_genes"], 100 * curve["accuracy"], "o-", color=colour, label=label)
    ax.set(xscale="log", xlabel="genes", ylabel="accuracy in %")
    ax.set_xticks(curve["n_genes"], [f"{size:,}" for size in curve["n_genes"]])
    ax.xaxis.set_minor_locator(NullLocator())
    plots.legend_below(ax)
    return figure


def permutation_figure(test: PermutationTest) -> Figure:
    figure, ax = plots.tile_with_legend(1.6, "Could this be chance?", 2)
    bins = np.arange(0, 102, 2).tolist()
    ax.hist(100 * np.array(test.permuted), bins, color=plots.colour(6), label="permuted labels")
    ax.axvline(100 * test.observed, color=plots.colour(0), lw=2, label="true labels")
    ax.set(xlabel="balanced accuracy in %", ylabel="permutations")
    plots.legend_below(ax)
    return figure
