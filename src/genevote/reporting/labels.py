"""Long names as tick labels, and the room that they take."""

import re

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genevote.reporting.plots import plain, tile

LINE_LETTERS = 24  # more would leave the plot no room on a phone
TICK_LETTERS = 20  # beside a tile's axes
CLASS_LETTERS, MOST_CLASSES_NAMED = 12, 6  # on the ticks of both axes
LETTER_INCHES, LINE_INCHES = 0.075, 0.15  # at 9 points


def wrapped(text: str, letters: int = LINE_LETTERS) -> str:
    """Users' text, broken after _ or a space. All of it, as names may differ only at the end."""
    lines = [""]
    for word in re.findall(rf"[^_ ]{{1,{letters}}}[_ ]?|[_ ]", text):
        if lines[-1] and len(lines[-1] + word) > letters:
            lines.append("")
        lines[-1] += word
    return "\n".join(plain(line.strip(), letters + 1) for line in lines)


def label_inches(labels: list[str]) -> float:
    """The width that these labels take."""
    return 0.2 + LETTER_INCHES * max(len(line) for label in labels for line in label.split("\n"))


def row_inches(labels: list[str]) -> float:
    """The height of a row that can hold any of these labels."""
    return 0.12 + LINE_INCHES * max(label.count("\n") + 1 for label in labels)


def class_ticks(classes: list[str]) -> list[str]:
    """The names if they are few and short, and else their numbers, which a table explains."""
    if len(classes) <= MOST_CLASSES_NAMED and max(map(len, classes)) <= CLASS_LETTERS:
        return classes
    return [str(number) for number in range(1, len(classes) + 1)]


def named_rows(names: list[str], title: str, extra: float = 0.0) -> tuple[Figure, Axes]:
    """A tile with a row for each name, from the top down, and `extra` inches in each row."""
    labels = [wrapped(name, TICK_LETTERS) for name in names]
    height = max(0.5, (row_inches(labels) + extra) * len(labels))
    figure, ax = tile(height, title, left=label_inches(labels), right=0.2)
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    return figure, ax
