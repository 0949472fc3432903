"""Figures of the chosen genes."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from genevote.cohort.cohort import Cohort
from genevote.models.scaling import standard
from genevote.reporting import plots


def gene_titles(genes: pd.DataFrame) -> list[str]:
    """Each gene's symbol with its id, or the id alone."""
    symbols = genes["symbol"] if "symbol" in genes else [""] * len(genes)
    return [f"{s} ({g})" if s else g for g, s in zip(genes["gene"], symbols, strict=True)]


def heat_map(cohort: Cohort, genes: pd.DataFrame) -> Figure:
    genes = genes.sort_values(["direction", "effect_size"])
    values = cohort.values[:, cohort.X.columns.astype(str).get_indexer(genes["gene"])]
    values = values[np.argsort(cohort.codes, kind="stable")]
    many = len(cohort.classes) > 3
    figure, (ax,) = plots.panels(1, (9, (2 if many else 1) + max(0.19 * len(genes), 1)))
    image = ax.imshow(
        standard(values).apply(values).T,
        aspect="auto",
        cmap="RdBu_r",
        vmin=-2.5,
        vmax=2.5,
        interpolation="nearest",
    )
    sizes = np.bincount(cohort.codes)
    ends = np.cumsum(sizes) - 0.5
    ax.vlines(ends[:-1], -0.5, len(genes) - 0.5, color="black", lw=1)
    slant = {"rotation": 45, "ha": "right", "size": 8} if many else {}
    ax.set_xticks(ends - sizes / 2, [plots.plain(name) for name in cohort.classes], **slant)  # type: ignore[arg-type]
    ax.set_yticks(range(len(genes)), [plots.plain(title) for title in gene_titles(genes)], size=8)
    figure.colorbar(image, label="standard deviations", fraction=0.03)
    return figure
