"""Figures of a tuned arm's searches."""

import warnings

import numpy as np
import optuna
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genevote.evaluation.results import ArmResult
from genevote.evaluation.search import Space
from genevote.reporting import plots


def search_figure(result: ArmResult, space: Space) -> Figure:
    """History, importance, and where the chosen values lie beside the first trial's."""
    searches = [trials for _, trials in result.trials.groupby(["repeat", "fold"], sort=False)]
    figure, (history, weights, values) = plots.panels(3, (3.3, 1.9 + 0.14 * len(space)))
    best = np.array([trials["objective"].cummin() for trials in searches]).T
    numbers = np.arange(1, len(best) + 1)
    history.plot(numbers, best, color="lightgrey", lw=0.7)
    history.plot(numbers, best.mean(axis=1), color=plots.colour(0), lw=2)
    history.set(title="History", xlabel="trial", ylabel="best inner score")

    importance = parameter_importance(searches, space).sort_values()
    weights.barh(range(len(importance)), importance, color=plots.colour(0))
    weights.set_yticks(range(len(importance)), importance.index, size=8)
    weights.set(title="Importance", ylim=(-0.9, len(importance) - 0.1))
    _draw_choices(values, result.trials, {key: space[key] for key in importance.index})
    start = "paper's" if result.arm.twin else "first"
    values.set(title=f"Chosen (dots), {start} (bar)", ylim=weights.get_ylim(), yticks=[])
    return figure


def parameter_importance(searches: list[pd.DataFrame], space: Space) -> pd.Series:
    """PED-ANOVA on the trials of all searches, each scored by its rank within its own."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study()
    for trials in searches:
        rows = trials[list(space)].astype(object).where(trials.notna(), None).to_dict("records")
        for params, rank in zip(rows, trials["objective"].rank(pct=True), strict=True):
            study.add_trial(optuna.create_trial(params=params, distributions=space, value=rank))
    with warnings.catch_warnings(action="ignore"):  # a constant objective is no user's mistake
        return pd.Series(optuna.importance.get_param_importances(study), dtype=float)


def _draw_choices(ax: Axes, trials: pd.DataFrame, space: Space) -> None:
    chosen, first = trials[trials["chosen"]], trials.iloc[-1:].index - trials["trial"].iloc[-1]
    for row, (key, span) in enumerate(space.items()):
        places = _places(chosen[key], span)
        jitter = np.linspace(-0.2, 0.2, len(places))
        ax.plot(places, row + jitter, "o", ms=3, alpha=0.5, color=plots.colour(0))
        ax.plot(
            _places(trials.loc[first, key], span), [row], "|", ms=10, mew=2.5, color=plots.colour(1)
        )
    ax.set_xticks([0, 1], ["low end", "high end"])
    ax.set(xlim=(-0.08, 1.08))


def _places(values: pd.Series, span: optuna.distributions.BaseDistribution) -> np.ndarray:
    """Values as shares of their range."""
    if isinstance(span, optuna.distributions.CategoricalDistribution):
        places = [span.choices.index(None if pd.isna(value) else value) for value in values]
        return np.array(places) / max(len(span.choices) - 1, 1)
    assert isinstance(
        span, optuna.distributions.FloatDistribution | optuna.distributions.IntDistribution
    )
    numbers = np.array([span.low, span.high, *values], dtype=float)
    low, high, *rest = np.log(numbers) if span.log else numbers
    return (np.array(rest) - low) / (high - low or 1)
