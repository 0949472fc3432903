"""A metric with its interval, as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

Row: TypeAlias = pd.Series | Mapping[str, float]

PERCENTAGES = {
    "accuracy": "accuracy %",
    "balanced_accuracy": "balanced accuracy %",
    "sensitivity": "sensitivity %",
    "specificity": "specificity %",
    "ppv": "PPV % at the stated prevalence",
    "npv": "NPV % at the stated prevalence",
}
NUMBERS = {
    "roc_auc": ("AUC", ".3f"),
    "mcc": ("MCC", ".2f"),
    "brier": ("Brier score", ".3f"),
    "calibration_slope": ("calibration slope", ".2f"),
    "calibration_intercept": ("calibration intercept", "+.2f"),
}


@dataclass(frozen=True)
class Scores:
    """One piece of evidence: a cross-validation or a validation."""

    title: str
    metrics: Mapping[str, float]


def interval(row: Row, metric: str, form: str, factor: float = 1) -> str:
    """Empty where the row lacks the metric.

    >>> interval({"d": -1e-17, "d_ci_low": -0.5, "d_ci_high": 0.5}, "d", "+.1f")
    '+0.0 (-0.5 to +0.5)'
    """
    if pd.isna(row.get(metric)):
        return ""
    value, low, high = (factor * row[metric + end] for end in ("", "_ci_low", "_ci_high"))
    between = " to " if form.startswith("+") or low < 0 else "–"
    without_minus_zero = form.replace(".", "z.")
    return f"{value:{without_minus_zero}} ({low:{form}}{between}{high:{form}})"


def percent_interval(row: Row, metric: str, sign: str = "") -> str:
    return interval(row, metric, f"{sign}.1f", 100)


def auc_interval(row: Row) -> str:
    return interval(row, "roc_auc", ".3f")


def readable_metrics(row: Row) -> dict[str, str]:
    """Those that the row has, under the names that a reader knows."""
    texts = {
        **{title: percent_interval(row, name) for name, title in PERCENTAGES.items()},
        **{title: interval(row, name, form) for name, (title, form) in NUMBERS.items()},
    }
    return {title: text for title, text in texts.items() if text}


def scores_table(evidence: Sequence[Scores]) -> pd.DataFrame:
    """A row a metric, and a column for each piece of evidence."""
    columns = [pd.Series(readable_metrics(s.metrics), name=s.title, dtype=object) for s in evidence]
    return pd.concat(columns, axis=1).fillna("").reset_index(names="with 95% intervals")


def rounded(setting: object) -> str:
    """A setting for display.

    >>> [rounded(value) for value in (0.123456, 1000.0, 5490, None, "hard")]
    ['0.123', '1000', '5490', 'None', 'hard']
    """
    if isinstance(setting, float):
        return f"{setting:.3g}" if abs(setting) < 100 else f"{setting:.0f}"
    return str(setting)
