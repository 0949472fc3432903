"""Drawing that several figures share. No pyplot: nothing global, and no window."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from genevote.arrays import Floats, Ints

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#666666", "#BBAA22")
DPI = 100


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


def draw_confusion(ax: Axes, matrix: Ints | Floats, classes: list[str], title: str) -> None:
    """Counts, shaded by their share of the true class."""
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-9)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    size = 9 if len(classes) < 6 else 7
    for row, column in zip(*np.nonzero(matrix), strict=True):
        shade = "white" if shares[row, column] > 0.55 else "black"
        count = f"{round(float(matrix[row, column]), 1):g}"
        ax.text(column, row, count, ha="center", va="center", color=shade, size=size)
    names = [plain(name) for name in classes]
    ax.set_xticks(range(len(names)), names, rotation=45, ha="right", size=size)
    ax.set_yticks(range(len(names)), names, size=size)
    ax.set(title=title, xlabel="called", ylabel="true")


def mean_roc(codes: Ints, probabilities: Floats, positive: int | None) -> Floats:
    """Sensitivity on an even grid of false-positive rates: the positive class's, else the mean."""
    present = np.unique(codes)
    grid, curves = np.linspace(0, 1, 201), []
    for code in present if positive is None else [positive]:
        false, true, _ = roc_curve(codes == code, probabilities[:, code])
        curves.append(np.interp(grid, false, true))
    return np.mean(curves, axis=0)


def draw_roc(ax: Axes, curves: dict[str, Floats], title: str) -> None:
    ax.plot([0, 1], [0, 1], ":", color="grey")
    for number, (name, curve) in enumerate(curves.items()):
        grid = np.linspace(0, 1, len(curve))
        ax.plot([0, *grid], [0, *curve], label=name, color=colour(number))
    ax.set(title=title, xlabel="false-positive rate", ylabel="sensitivity")
    ax.legend(loc="lower right", fontsize=8, frameon=False)
