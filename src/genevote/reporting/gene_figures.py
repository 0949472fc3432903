"""Figures of the chosen genes."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from genevote.cohort.cohort import Cohort
from genevote.evaluation.insight import standardised
from genevote.reporting import labels, plots

ROW_INCHES, FARTHEST = 0.135, 2.5


def heat_map(cohort: Cohort, genes: pd.DataFrame) -> Figure:
    genes = genes.sort_values(["direction", "effect_size"])
    values = standardised(cohort, cohort.X.columns.astype(str).get_indexer(genes["gene"]))
    values = values[np.argsort(cohort.codes, kind="stable")]
    pairs = zip(genes["gene"], _symbols(genes), strict=True)
    names = [plots.plain(symbol or gene, labels.TICK_LETTERS) for gene, symbol in pairs]
    ticks = [plots.plain(tick) for tick in labels.class_ticks(cohort.classes)]
    is_slanted = len(ticks) > 2 and max(map(len, ticks)) > 2
    below = labels.label_inches(ticks) if is_slanted else 0.3
    height = max(ROW_INCHES * len(genes), 0.5)
    figure, ax = plots.tile(height, "Red is high", left=labels.label_inches(names), below=below)
    ax.imshow(
        values.T,
        aspect="auto",
        cmap="RdBu_r",
        vmin=-FARTHEST,
        vmax=FARTHEST,
        interpolation="nearest",
    )
    sizes = np.bincount(cohort.codes)
    ends = np.cumsum(sizes) - 0.5
    ax.vlines(ends[:-1], -0.5, len(genes) - 0.5, color="black", lw=1)
    ax.set_xticks(ends - sizes / 2, ticks, rotation=90 if is_slanted else 0, size=8)
    # As plain text, since a tick costs several times as much to draw.
    for row, name in enumerate(names):
        ax.text(
            -0.02, row, name, ha="right", va="center", size=8, transform=ax.get_yaxis_transform()
        )
    ax.set_yticks([])
    return figure


def _symbols(genes: pd.DataFrame) -> list[str]:
    return genes["symbol"].fillna("").tolist() if "symbol" in genes else [""] * len(genes)
