"""The unit of parallel work: every arm on one outer fold."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
import sklearn
from threadpoolctl import threadpool_limits

from genevote.arms.folds import ArmData, ScaledSamples
from genevote.arms.recipe import Params, Recipe
from genevote.arrays import Floats, Ints
from genevote.evaluation.search import TrialRecord, search
from genevote.evaluation.settings import ArmConfig, Plan
from genevote.evaluation.splits import Split, inner_folds
from genevote.models.panel import PanelModel

Calls = tuple[Ints, Floats]  # class codes and probabilities


@dataclass(frozen=True)
class ArmFit:
    """What one arm made of one split. Only the final fit keeps its model and gene details."""

    params: Params
    trials: list[TrialRecord]
    genes: Ints
    remarks: list[str]
    test: Calls = field(default_factory=lambda: (np.arange(0), np.empty((0, 0))))
    curve: dict[int, Calls] = field(default_factory=dict)  # the test calls at each panel size
    model: PanelModel | None = None
    gene_details: dict[str, np.ndarray] = field(default_factory=dict)


@contextmanager
def lean_fitting() -> Iterator[None]:
    """Skip the checks that the input and the settings have passed, and use one BLAS thread.

    Folds are the parallel work, and with one thread sums round alike on any worker.
    """
    checks_off = sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
    with threadpool_limits(1), checks_off:
        yield


def fit_split(X: Floats, codes: Ints, units: Ints, split: Split, plan: Plan) -> dict[str, ArmFit]:
    """Fit the arms on the training samples, and only then show them the test samples' values."""
    values = X if split.is_final else X[split.train]
    codes, units = codes[split.train], units[split.train]
    seed = split.seed(plan.seed)

    def splitter(n_folds: int | None) -> list[tuple[Ints, Ints]]:
        return inner_folds(codes, units, n_folds or plan.cv.inner_folds, seed)

    fits = {}
    with lean_fitting():
        by_scaler = sorted(plan.arms, key=lambda arm: arm.load_recipe().scaler.__name__)
        for scaler, arms in groupby(by_scaler, key=lambda arm: arm.load_recipe().scaler):
            part = ScaledSamples(values, codes, scaler, splitter)
            for arm in arms:
                fits[arm.name] = _fit_arm(arm, part, plan, seed, X[split.test])
    return fits


def _fit_arm(
    arm: ArmConfig, part: ScaledSamples, plan: Plan, seed: int, test_values: Floats
) -> ArmFit:
    recipe, fold = arm.load_recipe(), ArmData(part, sorted_classes=arm.sorted_classes)
    if arm.tuned:
        trials = search(arm, recipe, fold, plan.search, seed)
        params = min(trials, key=lambda trial: trial.objective).params
    else:
        trials, params = [], recipe.resolve_params(arm.fixed_values, fold)
    model, remarks = _model(recipe, params, fold), recipe.remarks(params, fold.training)
    if not len(test_values):
        details = recipe.gene_details(params, fold.training)
        return ArmFit(params, trials, model.genes, remarks, model=model, gene_details=details)
    resized = (_model(recipe, other, fold) for other in recipe.curve(params))
    curve = {len(other.genes): other.call(test_values[:, other.genes]) for other in resized}
    return ArmFit(
        params, trials, model.genes, remarks, model.call(test_values[:, model.genes]), curve
    )


def _model(recipe: Recipe, params: Params, fold: ArmData) -> PanelModel:
    genes, classifier = recipe.fit(params, fold.training)
    return PanelModel(genes, fold.scaling.of_genes(genes), classifier, fold.class_order)
