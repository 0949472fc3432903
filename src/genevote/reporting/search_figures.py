"""Figures of a tuned arm's searches."""

from typing import Any

import numpy as np
import optuna
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from genevote.arrays import Floats
from genevote.evaluation.results import ArmResult
from genevote.evaluation.search import FAILED, Space
from genevote.reporting import plots
from genevote.reporting.labels import named_rows

AXIS_LETTERS = 40  # that fit side by side under one parameter's row
MOST_CHOICES_NAMED = 10
RANGE_INCHES = 0.1  # under each row, for the ends of its range
FOREST_TREES = 32  # half of Optuna's default, as a report may hold many searches


def search_figures(result: ArmResult, space: Space) -> dict[str, Figure]:
    """The history, each parameter's importance, and the values that were chosen."""
    # A trial that could not be fitted has no score, and its stand-in would dwarf the real ones.
    scored = result.trials.replace({"objective": {FAILED: np.nan}})
    searches = [trials for _, trials in scored.groupby(["repeat", "fold"], sort=False)]
    if len(space) == 1:  # it would have all the importance, however little it did
        figure, ax = plots.tile(1.8, "The only parameter", left=0.75, below=0.65, right=0.25)
        _draw_scores(ax, searches, *next(iter(space.items())))
        return {"": figure}

    history, ax = plots.tile(2.0, "History", left=0.75)
    _draw_history(ax, searches)
    importance = parameter_importance(searches, space)
    shares, ax = named_rows(list(importance.index), "Importance", RANGE_INCHES)
    ax.barh(range(len(space)), importance, height=0.6, color=plots.colour(0))
    ax.set(xlim=(0, 1.05 * importance.max() or 1), xlabel="share of explained variance")
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.locator_params(axis="x", nbins=4)
    if not importance.any():
        ax.text(0.5, 0.5, "All trials scored\nthe same", ha="center", va="center")
    values, ax = named_rows(list(importance.index), "Chosen values", RANGE_INCHES)
    for row, key in enumerate(importance.index):
        _draw_choices(ax, row, result.trials, key, space[key])
    ax.set(xlim=(-0.15, 1.15), xticks=[], xlabel="dots: folds; bar: final model")
    ax.spines[:].set_visible(False)
    return {"": history, "_importance": shares, "_values": values}


def parameter_importance(searches: list[pd.DataFrame], space: Space) -> pd.Series:
    """Shares that add up to 1, the largest first; all 0 if no trial differed from another.

    Optuna's default, PED-ANOVA, asks what sets the best trials apart from the rest. A choice so
    decisive that the sampler soon keeps to it then gets no importance. A forest finds it.
    """
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study()
    searches = [trials.dropna(subset="objective") for trials in searches]
    for trials in searches:
        columns = [_values(trials[key], span) for key, span in space.items()]
        for *values, loss in zip(*columns, _above_best(trials), strict=True):
            params = dict(zip(space, values, strict=True))
            study.add_trial(optuna.create_trial(params=params, distributions=space, value=loss))
    if not any(_above_best(trials).any() for trials in searches):
        return pd.Series(0.0, list(space))
    forest = optuna.importance.MeanDecreaseImpurityImportanceEvaluator(n_trees=FOREST_TREES, seed=0)
    return pd.Series(optuna.importance.get_param_importances(study, evaluator=forest), dtype=float)


def _above_best(trials: pd.DataFrame) -> pd.Series:
    """Searches on different samples score on different levels."""
    return trials["objective"] - trials["objective"].min()


def _draw_history(ax: Axes, searches: list[pd.DataFrame]) -> None:
    best = np.array([trials["objective"].cummin().ffill() for trials in searches]).T
    numbers = np.arange(1, len(best) + 1)
    ax.plot(numbers, best, color="lightgrey", lw=0.7)
    ax.plot(numbers, best.mean(axis=1), color=plots.colour(0), lw=2)
    ax.set(xlabel="trial", ylabel="best inner score")
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))


def _draw_scores(ax: Axes, searches: list[pd.DataFrame], key: str, span: BaseDistribution) -> None:
    for trials in searches:
        places, scores = _places(trials[key], span), trials["objective"].to_numpy()
        order, chosen = np.argsort(places), trials["chosen"].to_numpy()
        ax.plot(places[order], scores[order], color="lightgrey", lw=0.7)
        ax.plot(places[chosen], scores[chosen], "o", ms=4, color=plots.colour(0), zorder=3)
    ax.axvline(places[chosen][0], color=plots.colour(1))  # the last search is the final one
    ticks = _ticks(span)
    ax.set_xticks([place for place, _ in ticks], [name for _, name in ticks])
    ax.set(ylabel="inner score", xlim=(-0.05, 1.05))
    ax.set_xlabel(f"{plots.plain(key, AXIS_LETTERS)}\ndots: chosen; bar: final model", size=9)


def _draw_choices(
    ax: Axes, row: int, trials: pd.DataFrame, key: str, span: BaseDistribution
) -> None:
    ax.plot([0, 1], [row, row], color="lightgrey", lw=0.7)
    *places, final = _places(trials.loc[trials["chosen"], key], span)
    ax.plot(final, row, "|", ms=12, mew=2.5, color=plots.colour(1))
    jitter = np.linspace(-0.15, 0.15, len(places))
    ax.plot(places, row + jitter, "o", ms=3.5, alpha=0.6, mew=0, color=plots.colour(0))
    for place, name in _ticks(span):
        ax.annotate(
            name, (place, row), (0, -14), textcoords="offset points", ha="center", size=7, c="grey"
        )


def _ticks(span: BaseDistribution) -> list[tuple[float, str]]:
    """The choices or the ends of the range, each with its place."""
    if isinstance(span, CategoricalDistribution):
        choices = span.choices
        if len(choices) > MOST_CHOICES_NAMED:
            choices = (choices[0], choices[-1])
        names = [plots.plain(choice, AXIS_LETTERS // (len(choices) + 1)) for choice in choices]
    else:
        assert isinstance(span, FloatDistribution | IntDistribution)
        names = [f"{span.low:g}", f"{span.high:g}{' (log)' if span.log else ''}"]
    return list(zip(np.linspace(0, 1, len(names)), names, strict=True))


def _values(column: pd.Series, span: BaseDistribution) -> list[Any]:
    """As they were in the trial: beside numbers or text, pandas stores None as NaN."""
    if isinstance(span, CategoricalDistribution):
        return [None if pd.isna(value) else value for value in column]
    return column.tolist()


def _places(column: pd.Series, span: BaseDistribution) -> Floats:
    """Values as shares of their range."""
    numbers = np.array([span.to_internal_repr(value) for value in _values(column, span)])
    if isinstance(span, CategoricalDistribution):
        return numbers / (len(span.choices) - 1)
    assert isinstance(span, FloatDistribution | IntDistribution)
    if span.log:
        return np.log(numbers / span.low) / np.log(span.high / span.low)
    return (numbers - span.low) / (span.high - span.low)
