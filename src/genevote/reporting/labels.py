"""Long names as tick labels, and the room that they take."""

import re

from genevote.reporting.plots import plain

LINE_LETTERS = 24  # more would leave the plot no room on a phone
LETTER_INCHES, LINE_INCHES = 0.075, 0.15  # at 9 points


def wrapped(text: str) -> str:
    """Users' text, broken after _ or a space. All of it, as names may differ only at the end."""
    lines = [""]
    for word in re.findall(rf"[^_ ]{{1,{LINE_LETTERS}}}[_ ]?|[_ ]", text):
        if lines[-1] and len(lines[-1] + word) > LINE_LETTERS:
            lines.append("")
        lines[-1] += word
    return "\n".join(plain(line.strip()) for line in lines)


def label_inches(labels: list[str]) -> float:
    """The width that these labels take."""
    return 0.2 + LETTER_INCHES * max(len(line) for label in labels for line in label.split("\n"))


def row_inches(labels: list[str]) -> float:
    """The height of a row that can hold any of these labels."""
    return 0.12 + LINE_INCHES * max(label.count("\n") + 1 for label in labels)
