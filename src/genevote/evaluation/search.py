"""Optuna's search of one arm on one training part."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import product
from math import prod
from typing import Any

import numpy as np
import optuna
from optuna import distributions

from genevote.arms.folds import ArmData, Fold
from genevote.arms.recipe import FitError, Params, Recipe
from genevote.arrays import Floats
from genevote.errors import InputError, unknown
from genevote.estimators.gene_counts import gene_count
from genevote.evaluation.metrics import brier
from genevote.evaluation.settings import ArmConfig, Parameter, Search

Space = dict[str, distributions.BaseDistribution]
FAILED = 3.0  # the objective of a trial that cannot be fitted: worse than any Brier score
N_STARTUP_TRIALS = 4  # before any is pruned
N_RANDOM_TRIALS = 9  # that TPE draws after the first, whatever their results
# Optuna imports these only after a sampler's start-up trials.
SAMPLER_PACKAGES = {"CmaEsSampler": "cmaes", "GPSampler": "torch"}


@dataclass(frozen=True)
class TrialRecord:
    params: Params
    inner_brier: float | None  # None if the trial was pruned
    objective: float  # the Brier score plus the cost of the panel's size
    error: str | None = None


def search(
    arm: ArmConfig, recipe: Recipe, data: ArmData, settings: Search, seed: int
) -> list[TrialRecord]:
    """Trials in order, from the `first_point`."""
    space = search_space(arm, data.training.n_genes)
    start = first_point(arm, recipe, data)
    first = {key: start[key] for key in space}
    grid = small_grid(space, settings.trials)
    objective = _Objective(arm, recipe, data.inner_folds, settings.prune and not grid)
    if grid:
        points = [first, *(point for point in grid if point != first)]
        return [objective.score(start | point) for point in points]
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=make_sampler(settings, seed), direction="minimize")
    study.enqueue_trial(first)
    trials: list[TrialRecord] = []
    sampled = {key: _continuous(span) for key, span in space.items()}
    while remaining := settings.trials - len(trials):
        batch = min(N_RANDOM_TRIALS, remaining) if len(trials) == 1 else 1
        asked = [study.ask(sampled) for _ in range(batch)]
        points = [start | _rounded(trial.params, space) for trial in asked]
        for trial, record in zip(asked, objective.score_together(points), strict=True):
            study.tell(trial, record.objective)
            trials.append(record)
    return trials


def first_point(arm: ArmConfig, recipe: Recipe, data: ArmData) -> Params:
    """Every parameter's value, at the point of the space that is nearest to the fixed values.

    A searched value that the fixed arm would search for itself, as a tree's depth, has no limit.
    """
    n_genes = data.training.n_genes
    space, fixed = search_space(arm, n_genes), arm.fixed_params(n_genes)

    def nearest(params: Params) -> Params:
        return params | {key: _nearest(params[key], span) for key, span in space.items()}

    settled = {key: _nearest(fixed[key], space[key]) for key in space if arm.params[key].choices}
    start = nearest(recipe.in_counts(fixed | settled, data.training))
    return nearest(recipe.resolve_params(start, data))


class _Objective:
    """Scores the trials of one search, and gives up on those that fall behind.

    Optuna's MedianPruner judges a trial by its best step so far, not by its last. On colon,
    leukemia and srbct it so pruned half as many trials, and was never more accurate.
    """

    def __init__(self, arm: ArmConfig, recipe: Recipe, folds: list[Fold], prunes: bool) -> None:
        self.arm, self.recipe, self.folds, self.prunes = arm, recipe, folds, prunes
        sizes = np.array([len(fold.test.codes) for fold in folds])
        self.shares = sizes / sizes.sum()
        self.finished: list[Floats] = []  # each whole trial's running objective after each fold

    def score_together(self, points: list[Params]) -> list[TrialRecord]:
        """Small panels go first, so that the costly large ones can be pruned against them."""
        order = list(range(len(points)))
        if self.prunes and len(points) > 1:
            sizes = [len(self.recipe.genes(point, self.folds[0].training)) for point in points]
            order.sort(key=sizes.__getitem__)
        records = {place: self.score(points[place]) for place in order}
        return [records[place] for place in range(len(points))]

    def score(self, params: Params) -> TrialRecord:
        may_prune = self.prunes and len(self.finished) >= N_STARTUP_TRIALS
        usual = np.median(self.finished, axis=0) if may_prune else None
        score, running = 0.0, np.zeros(len(self.folds))
        for step, (fold, share) in enumerate(zip(self.folds, self.shares, strict=True)):
            try:
                size, probabilities = self.recipe.inner_prediction(params, fold)
            except FitError as error:  # two values may not go together, and others still may
                return TrialRecord(params, None, FAILED, str(error))
            # Brier, because on a few dozen samples accuracy is mostly ties and noise.
            loss = brier(fold.test.codes, probabilities)
            score += share * loss
            running[step:] += share * (loss + self.arm.doubling_cost * np.log2(size))
            if usual is not None and step < len(running) - 1 and running[step] > usual[step]:
                # The sampler still learns from it: the other folds count as the median trial's.
                return TrialRecord(params, None, float(running[step] + usual[-1] - usual[step]))
        self.finished.append(running)
        return TrialRecord(params, float(score), float(running[-1]))


def small_grid(space: Space, most: int) -> list[Params]:
    """Every point, if the space has so few that sampling would only repeat them."""
    axes = [_points(span) for span in space.values()]
    if not 0 < prod(map(len, axes)) <= most:
        return []
    return [dict(zip(space, point, strict=True)) for point in product(*axes)]


def _points(span: distributions.BaseDistribution) -> Sequence[Any]:
    """A range of fractions has none that could be listed."""
    if isinstance(span, distributions.IntDistribution):
        return range(span.low, span.high + 1)
    return span.choices if isinstance(span, distributions.CategoricalDistribution) else ()


def search_space(arm: ArmConfig, n_genes: int) -> Space:
    searched = arm.params if arm.searched is None else arm.searched
    spans = {key: _distribution(arm.params[key], n_genes) for key in searched}
    return {key: span for key, span in spans.items() if span is not None}


def make_sampler(settings: Search, seed: int) -> optuna.samplers.BaseSampler:
    names = (
        "TPESampler",
        "RandomSampler",
        "QMCSampler",
        "NSGAIISampler",
        "CmaEsSampler",
        "GPSampler",
    )
    wanted = settings.sampler.lower().removesuffix("sampler") + "sampler"
    name = next((name for name in names if name.lower() == wanted), None)
    if name is None:
        raise unknown("search.sampler", settings.sampler, names)
    if (package := SAMPLER_PACKAGES.get(name)) and find_spec(package) is None:
        raise InputError(
            f"search.sampler={name} needs the package {package}. Run `pip install {package}`, or "
            "choose another sampler."
        )
    # Weighing TPE's usual 24 candidates costs more than a trial's fits on a small cohort.
    options = ({"n_ei_candidates": 10} if name == "TPESampler" else {}) | settings.sampler_options
    try:
        with warnings.catch_warnings(action="ignore"):  # Optuna calls many options experimental
            return getattr(optuna.samplers, name)(seed=seed, **options)
    except (TypeError, ValueError) as error:
        raise InputError(f"search.sampler_options do not suit {name}: {error}.") from error


def _distribution(parameter: Parameter, n_genes: int) -> distributions.BaseDistribution | None:
    if parameter.choices:
        return distributions.CategoricalDistribution(parameter.choices)
    low, high = parameter.low, parameter.high
    if low is None or high is None:
        return None
    if parameter.genes:
        low, high = sorted([gene_count(low, n_genes), gene_count(high, n_genes)])
    if parameter.genes or parameter.whole:
        return distributions.IntDistribution(int(low), int(high), log=parameter.log)
    return distributions.FloatDistribution(low, high, log=parameter.log)


def _continuous(span: distributions.BaseDistribution) -> distributions.BaseDistribution:
    """TPE takes twice as long over whole numbers as over fractions that are then rounded."""
    if isinstance(span, distributions.IntDistribution):
        return distributions.FloatDistribution(span.low - 0.5, span.high + 0.5, log=span.log)
    return span


def _rounded(point: Params, space: Space) -> Params:
    whole = [key for key, span in space.items() if isinstance(span, distributions.IntDistribution)]
    return point | {key: _nearest(round(point[key]), space[key]) for key in whole}


def _nearest(value: Any, span: Any) -> Any:
    if isinstance(span, distributions.CategoricalDistribution):
        return value if value in span.choices else span.choices[0]
    if not isinstance(value, int | float):  # None and "all" mean no limit
        return span.high
    return min(max(value, span.low), span.high)
