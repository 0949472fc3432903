"""Sentences on an operating point, on calibration, and on what the genes add."""

from collections.abc import Mapping

from genevote.evaluation.results import Comparison
from genevote.models.assumptions import (
    describe_cut_off,
    describe_probabilities,
    percent,
    targets_of,
)
from genevote.models.model import Model
from genevote.reporting.numbers import interval, percent_interval


def operating_point(comparison: Comparison) -> list[str]:
    """Of the challenger; empty unless a target or a prevalence was given."""
    result, targets = comparison.challenger, comparison.plan.targets
    lines = [
        f"Aiming at {percent(target)} {key}, {result.arm.name} achieved a sensitivity of "
        f"{percent_interval(result.metrics, 'sensitivity')} % and a specificity of "
        f"{percent_interval(result.metrics, 'specificity')} % in the outer folds."
        for key, target in targets_of(result.model).items()
    ]
    lines += predictive_values(result.metrics, result.model)
    if targets.any:
        lines.append(f"{describe_probabilities(result.model)} {describe_cut_off(result.model)}")
    return lines


def missed_targets(metrics: Mapping[str, float], model: Model) -> list[str]:
    """Where the whole interval lies below the aim."""
    return [
        f"The cut-off aims at {percent(target)} {key}, and clearly misses that here: it has "
        f"{percent_interval(metrics, key)} %."
        for key, target in targets_of(model).items()
        if metrics.get(f"{key}_ci_high", 1) < target
    ]


def predictive_values(metrics: Mapping[str, float], model: Model) -> list[str]:
    values = [
        f"{name.upper()} is {percent_interval(metrics, name)} %"
        for name in ("ppv", "npv")
        if name in metrics
    ]
    if not values or model.prevalence is None:
        return []
    return [f"At a prevalence of {percent(model.prevalence)}, {' and '.join(values)}."]


def added_value(comparison: Comparison) -> list[str]:
    """One sentence for each arm that has covariates and genes."""
    lines = []
    for name, result in comparison.arms.items():
        if not (gain := comparison.added_auc(name)):
            continue
        verdict = "The data do not show that the genes add anything to"
        if gain["roc_auc_gain_ci_low"] > 0:
            verdict = "The genes add to"
        baseline = comparison.arms[str(result.arm.baseline)]
        lines.append(
            f"{verdict} {', '.join(result.model.covariates)}: the AUC is "
            f"{baseline.metrics['roc_auc']:.3f} without them ({baseline.arm.name}) and "
            f"{result.metrics['roc_auc']:.3f} with them ({name}), a paired difference of "
            f"{interval(gain, 'roc_auc_gain', '+.3f')}."
        )
    return lines
