"""What tuning changed: each tuned arm's values beside its fixed twin's, and each arm's settings."""

from collections import Counter
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from genevote.evaluation.results import ArmResult, Comparison
from genevote.evaluation.settings import ArmConfig
from genevote.reporting.numbers import percent_interval, rounded

PANEL = "genes"


@dataclass(frozen=True)
class Pair:
    tuned: str
    fixed: str
    verdict: str
    table: pd.DataFrame
    changed: list[str]


def pairs(comparison: Comparison) -> list[Pair]:
    found = []
    for name, tuned in comparison.arms.items():
        if gains := comparison.gains(name):
            fixed = comparison.arms[str(tuned.arm.twin)]
            table = _side_by_side(fixed, tuned)
            changed = table["setting"][table["changed"] != ""].tolist()
            found.append(Pair(name, fixed.arm.name, _verdict(tuned.arm, gains), table, changed))
    return found


def settings(result: ArmResult) -> pd.DataFrame:
    """The final model's values, and where they were searched."""
    meanings = result.arm.load_recipe().meanings
    table = pd.DataFrame(
        {
            "setting": key,
            "meaning": meanings.get(key, ""),
            "final model": rounded(value),
            "searched": _span(result.arm, key),
        }
        for key, value in result.params.items()
    )
    return table.loc[:, (table != "").any()]


def _verdict(arm: ArmConfig, gains: dict[str, float]) -> str:
    verdict = "the data cannot tell whether tuning beat the fixed choices"
    if gains["accuracy_gain_ci_low"] > 0:
        verdict = "tuning beat the fixed choices"
    elif gains["accuracy_gain_ci_high"] < 0:
        verdict = "tuning did worse than the fixed choices"
    points = percent_interval(gains, "accuracy_gain", "+")
    return f"{arm.name} against {arm.twin}: {points} points, so {verdict}."


def _side_by_side(fixed: ArmResult, tuned: ArmResult) -> pd.DataFrame:
    """Both arms' values are the fitted ones, in which a share of the genes has become a count."""
    meanings = {PANEL: "genes that the classifier is given"} | tuned.arm.load_recipe().meanings
    rows = []
    for key in [PANEL, *(key for key in tuned.params if key in fixed.params)]:
        (before, before_folds), (after, after_folds) = _values(fixed, key), _values(tuned, key)
        rows.append(
            {
                "setting": key,
                "meaning": meanings.get(key, ""),
                fixed.arm.name: rounded(before),
                "its folds": _spread(before_folds),
                tuned.arm.name: rounded(after),
                "its folds ": _spread(after_folds),
                "changed": "yes" if before != after else "",
            }
        )
    table = pd.DataFrame(rows)
    return table if table["meaning"][1:].any() else table.drop(columns="meaning")


def _values(result: ArmResult, key: str) -> tuple[Any, list[Any]]:
    """In the final model, and in each outer fold."""
    if key == PANEL:
        return len(result.model.panel), [len(fold["genes"]) for fold in result.gene_sets]
    return result.params[key], [params[key] for params in result.fold_params]


def _spread(values: list[Any]) -> str:
    counts = Counter(map(rounded, values))
    if len(counts) == 1:
        return f"always {rounded(values[0])}"
    if all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        median = np.median(values)
        median = int(median) if median % 1 == 0 else median
        return f"{rounded(median)} ({rounded(min(values))} to {rounded(max(values))})"
    return ", ".join(f"{value} in {count}" for value, count in counts.most_common())


def _span(arm: ArmConfig, key: str) -> str:
    parameter = arm.params[key]
    if not arm.tuned or (arm.searched is not None and key not in arm.searched):
        return ""
    if parameter.choices:
        return ", ".join(map(rounded, parameter.choices))
    if parameter.low is None:
        return ""
    low, high = (
        f"{end:.0%} of the genes" if parameter.genes and isinstance(end, float) else rounded(end)
        for end in (parameter.low, parameter.high)
    )
    return f"{low} to {high}{', log scale' if parameter.log else ''}"
