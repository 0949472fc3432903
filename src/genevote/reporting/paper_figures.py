"""The papers' figures, three ways."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genevote.arrays import Ints
from genevote.evaluation.metrics import confusion
from genevote.papers.cells import PROTOCOLS
from genevote.papers.voting import ENSEMBLES, Outcome
from genevote.reporting import plots

WAYS = {"published": "published", "paper_mean": "paper's protocol", "leak_free_mean": "leak-free"}
PROTOCOL_NAMES = {"paper": "paper's protocol", "leak_free": "leak-free"}


def voting_figures(
    cells: pd.DataFrame, outcomes: list[Outcome], classes: list[str]
) -> Iterator[tuple[str, Figure]]:
    """One data set's figures."""
    accuracy = cells[cells["table"].isin(["4", "5"]) & (cells["genes"] != "best")]
    yield "accuracy", _bar_panels(accuracy, ["classifier"], "genes", "accuracy", columns=2)
    rivals = cells[
        cells["genes"].isin(ENSEMBLES) & ~cells["classifier"].isin(["svm", "knn", "tree"])
    ]
    rivals = rivals[rivals["metric"].isin(["accuracy", "precision", "recall", "f1"])]
    rivals = rivals.sort_values(["genes", "metric", "classifier"])
    yield "rivals", _bar_panels(rivals, ["genes", "metric"], "classifier", "score", columns=4)

    side = 3.4 + 0.2 * len(classes)
    figure, axes = plots.panels(2, (side, side))
    for ax, protocol in zip(axes, PROTOCOLS, strict=True):
        matrix = confusion(*_pooled(outcomes, protocol, "vote"), len(classes)) / len(outcomes)
        plots.draw_confusion(ax, matrix, classes, PROTOCOL_NAMES[protocol])
    figure.suptitle(f"The vote on the paper's ensemble: mean of {len(outcomes)} splits")
    yield "confusion", figure

    figure, axes = plots.panels(2, (4.2, 4))
    for ax, protocol in zip(axes, PROTOCOLS, strict=True):
        curves = {}
        for classifier in ("svm", "knn", "tree", "vote"):
            codes, calls = _pooled(outcomes, protocol, classifier)
            positive = 1 if len(classes) == 2 else None
            curves[classifier] = plots.mean_roc(codes, np.eye(len(classes))[calls], positive)
        plots.draw_roc(ax, curves, PROTOCOL_NAMES[protocol])
        ax.legend(loc="lower right", fontsize=8, frameon=False)
    figure.suptitle(f"ROC of the calls on the paper's ensemble, over {len(outcomes)} splits")
    yield "roc", figure


def correlation_figures(cells: pd.DataFrame) -> Iterator[tuple[str, Figure]]:
    for metric in ("accuracy", "auc", "sensitivity", "specificity"):
        chosen = cells[cells["metric"] == metric].assign(genes=lambda c: "|r| ≥ " + c["genes"])
        yield metric, _bar_panels(chosen, ["genes", "classifier"], "dataset", metric, columns=2)


def _pooled(outcomes: list[Outcome], protocol: str, classifier: str) -> tuple[Ints, Ints]:
    codes, calls = zip(*(outcome.calls[protocol, classifier] for outcome in outcomes), strict=True)
    return np.concatenate(codes), np.concatenate(calls)


def _bar_panels(cells: pd.DataFrame, by: list[str], along: str, label: str, columns: int) -> Figure:
    groups = cells.groupby(by, sort=False)
    figure, axes = plots.panels(len(groups), (12 / columns, 3.2), columns)
    for ax, (keys, group) in zip(axes, groups, strict=True):
        _draw_bars(ax, group, along)
        ax.set(title=", ".join(keys), ylabel=label, ylim=(0, 1.05))
    title = "Means; a whisker is one SD over the n splits or folds"
    handles = axes[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside upper center", ncols=3, frameon=False, title=title)
    return figure


def _draw_bars(ax: Axes, cells: pd.DataFrame, along: str) -> None:
    places = np.arange(len(cells))
    for number, (column, name) in enumerate(WAYS.items()):
        spread = cells[column.removesuffix("_mean") + "_sd"].fillna(0)
        style = {"color": plots.colour(number), "error_kw": {"lw": 0.7}, "label": name}
        ax.bar(places + 0.27 * (number - 1), cells[column], 0.27, yerr=spread, **style)  # type: ignore[arg-type]
    counts = cells["paper_n"].fillna(0).astype(int)
    names = [f"{x.replace('_', chr(10))}\nn={n}" for x, n in zip(cells[along], counts, strict=True)]
    ax.set_xticks(places, names, size=8)
