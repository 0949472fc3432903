"""Figures of a verdict across data sets."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from genevote.evaluation.verdict import Verdict, score_matrix
from genevote.reporting import plots
from genevote.reporting.labels import label_inches, row_inches, wrapped

BAR_INCHES = 0.16


def critical_difference_figure(verdict: Verdict) -> Figure:
    """Mean ranks, and bars that join the arms which the test does not tell apart.

    Each arm has a row of its own, so that arms of equal rank can be in different bars.
    """
    arms, groups = list(verdict.arms["arm"]), verdict.groups()
    labels = [wrapped(arm) for arm in arms]
    widths = [2.3, 0.5 + BAR_INCHES * len(groups)]
    size = (label_inches(labels) + sum(widths), 0.75 + row_inches(labels) * len(arms))
    figure = Figure(figsize=size, dpi=plots.DPI, layout="constrained")
    ranks, bars = figure.subplots(1, 2, sharey=True, width_ratios=widths)
    rows, mean_ranks = range(len(arms)), verdict.arms["mean_rank"]
    ranks.plot(mean_ranks, rows, "o", color=plots.colour(0))
    for row, rank in enumerate(mean_ranks):
        ranks.annotate(f"{rank:.1f}", (rank, row), (6, 2), textcoords="offset points", size=8)
    ranks.set_yticks(rows, labels, size=9)
    ranks.set(xlim=(0.8, len(arms) * 1.1), ylim=(len(arms) - 0.5, -0.7))
    ranks.set_xlabel("mean rank (1 is best)", size=9)
    ranks.xaxis.set_major_locator(MaxNLocator(integer=True))
    for place, group in enumerate(groups):
        _draw_bar(bars, place, [arms.index(arm) for arm in group])
    bars.set(xlim=(-1, max(len(groups), 1)), xticks=[])
    bars.set_xlabel("not told\napart", size=9)
    bars.spines[:].set_visible(False)
    ranks.spines[["top", "right", "left"]].set_visible(False)
    for ax in (ranks, bars):
        ax.grid(axis="y", color="#e6e9ee")
        ax.tick_params(axis="y", length=0)
    return figure


def _draw_bar(ax: Axes, place: int, rows: list[int]) -> None:
    """Dotted where it passes an arm that is no member."""
    for upper, lower in pairwise(rows):
        style, width = ("-", 3) if lower == upper + 1 else (":", 1)
        ax.plot([place, place], [upper, lower], style, lw=width, color="black")
    ax.plot([place] * len(rows), rows, "o", ms=6, color="black")


def gains_figure(verdict: Verdict) -> Figure:
    """Each tuned arm minus its twin: every data set, and the mean with its interval."""
    pairs, scores = verdict.pairs[verdict.pairs["is_twin"]], score_matrix(verdict.scores)
    labels = [wrapped(arm) for arm in pairs["arm"]]
    height = 1.0 + max(0.42, row_inches(labels)) * len(pairs)
    figure, (ax,) = plots.panels(1, (label_inches(labels) + 4.2, height))
    ax.axvline(0, color="grey", lw=0.8)
    jitter = np.linspace(-0.25, 0.25, len(scores))
    for row, pair in enumerate(pairs.itertuples()):
        gains = 100 * (scores[pair.arm] - scores[pair.against])
        colour = plots.colour(list(pairs["against"].unique()).index(pair.against))
        ax.plot(gains, row + jitter, "o", ms=3.5, alpha=0.6, mew=0, color=colour)
        ends = [100 * pair.mean_difference_ci_low, 100 * pair.mean_difference_ci_high]
        ax.plot(ends, [row, row], color="black", lw=1.5)
        ax.plot(100 * pair.mean_difference, row, "D", ms=5, color="black")
    ax.set_yticks(range(len(pairs)), labels, size=9)
    ax.set_ylim(len(pairs) - 0.5, -0.5)
    figure.supxlabel("gain over the fixed twin, in points of balanced accuracy", size=9)
    figure.suptitle("Each data set, and the mean with its 95% interval", size=9)
    return figure
