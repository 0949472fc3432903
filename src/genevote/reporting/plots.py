"""Drawing that several figures share. No pyplot: nothing global, and no window."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genevote.arrays import Floats, Ints

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#666666", "#BBAA22")
DPI = 100
# A report's figures are tiles that fit a phone's width, and stand side by side on a wider page.
TILE_INCHES, TILE_DPI, TEXT_POINTS = 3.6, 140, 9
LEGEND_LINE_INCHES = 0.185


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def plain(text: object, limit: int = 28) -> str:
    """Users' text as a short label, in which $ does not start a formula."""
    label = str(text)
    label = label if len(label) <= limit else label[: limit - 1] + "…"
    return label.replace("$", r"\$")


def panels(count: int, size: tuple[float, float], columns: int = 3) -> tuple[Figure, list[Axes]]:
    """A figure with `count` axes of this size in inches."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), dpi=DPI, layout="constrained")
    axes = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
    return figure, axes


def tile(
    height: float, title: str = "", *, left: float = 0.6, below: float = 0.48, right: float = 0.12
) -> tuple[Figure, Axes]:
    """Axes of this height, with margins in inches. A layout engine would double the time."""
    total = below + height + (0.3 if title else 0.1)
    figure = Figure(figsize=(TILE_INCHES, total), dpi=TILE_DPI)
    width = 1 - (left + right) / TILE_INCHES
    ax = figure.add_axes((left / TILE_INCHES, below / total, width, height / total))
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=TEXT_POINTS)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set_fontsize(TEXT_POINTS)
    figure.suptitle(title, y=1 - 0.06 / total, size=TEXT_POINTS + 1, weight="bold")
    return figure, ax


def tile_with_legend(height: float, title: str, n_lines: int) -> tuple[Figure, Axes]:
    """With room for `legend_below`."""
    return tile(height, title, below=0.55 + LEGEND_LINE_INCHES * n_lines)


def legend_below(ax: Axes) -> None:
    assert ax.figure is not None
    ax.figure.legend(loc="lower left", fontsize=TEXT_POINTS - 0.5, frameon=False, borderaxespad=0.1)


def draw_confusion(ax: Axes, matrix: Ints | Floats, classes: list[str], title: str) -> None:
    """Counts, shaded by their share of the true class."""
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-9)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    size = 9 if len(classes) < 6 else 8 if len(classes) < 13 else 5
    for row, column in zip(*np.nonzero(matrix), strict=True):
        shade = "white" if shares[row, column] > 0.55 else "black"
        value = float(matrix[row, column])
        count = f"{round(value, 1 if value < 10 or len(classes) < 6 else 0):g}"
        ax.text(column, row, count, ha="center", va="center", color=shade, size=size)
    names = [plain(name) for name in classes]
    slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if max(map(len, names)) > 2 else {}
    ax.set_xticks(range(len(names)), names, size=size, **slant)
    ax.set_yticks(range(len(names)), names, size=size)
    ax.set(title=title, xlabel="called", ylabel="true")


def mean_roc(codes: Ints, probabilities: Floats, positive: int | None) -> Floats:
    """Sensitivity on an even grid of false-positive rates: the positive class's, else the mean."""
    present = np.unique(codes)
    grid, curves = np.linspace(0, 1, 201), []
    for code in present if positive is None else [positive]:
        scores, is_class = probabilities[:, code], codes == code
        cut_offs = np.append(np.inf, np.unique(scores)[::-1])
        false, true = (_share_reaching(scores[side], cut_offs) for side in (~is_class, is_class))
        curves.append(np.interp(grid, false, true))
    return np.mean(curves, axis=0)


def _share_reaching(scores: Floats, cut_offs: Floats) -> Floats:
    return (len(scores) - np.searchsorted(np.sort(scores), cut_offs)) / len(scores)


def draw_roc(ax: Axes, curves: dict[str, Floats], title: str) -> None:
    ax.plot([0, 1], [0, 1], ":", color="grey")
    for number, (name, curve) in enumerate(curves.items()):
        grid = np.linspace(0, 1, len(curve))
        ax.plot([0, *grid], [0, *curve], label=name, color=colour(number))
    ax.set(title=title, xlabel="false-positive rate", ylabel="sensitivity")
