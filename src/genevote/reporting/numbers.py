"""A metric with its interval, as text."""

from collections.abc import Mapping
from typing import TypeAlias

import pandas as pd

Row: TypeAlias = pd.Series | Mapping[str, float]


def interval(row: Row, metric: str, form: str, factor: float = 1) -> str:
    """Empty where the row lacks the metric."""
    if pd.isna(row.get(metric)):
        return ""
    value, low, high = (factor * row[metric + end] for end in ("", "_ci_low", "_ci_high"))
    between = " to " if form.startswith("+") or low < 0 else "–"
    return f"{value:{form}} ({low:{form}}{between}{high:{form}})"


def percent_interval(row: Row, metric: str, sign: str = "") -> str:
    return interval(row, metric, f"{sign}.1f", 100)


def auc_interval(row: Row) -> str:
    return interval(row, "roc_auc", ".3f")
