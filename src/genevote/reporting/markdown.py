"""Markdown for MLflow's UI, in which users' text stays text."""

import re

import pandas as pd

# The UI also links bare addresses, and a colon, a dot before letters or an at sign starts those.
SIGNS = re.compile(r"[\\`*\[\]<>&|~#!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def text(content: object) -> str:
    """On one line, with each sign that means something as a character reference."""
    return SIGNS.sub(lambda sign: f"&#{ord(sign[0])};", " ".join(str(content).split()))


def link(label: str, page: str) -> str:
    return f"[{text(label)}](#/{page})"


def table(frame: pd.DataFrame) -> str:
    rows = [list(map(text, row)) for row in [frame.columns, *frame.to_numpy().tolist()]]
    rows.insert(1, ["---"] * len(frame.columns))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
