"""Finds a value out of range before the search, by the estimators' own checks."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from genevote.arms.folds import ArmData, ScaledSamples
from genevote.arms.recipe import Params
from genevote.cohort.samples import Metadata, Samples
from genevote.errors import InputError
from genevote.estimators.training import TrainingSet
from genevote.evaluation.search import first_point, make_sampler, search, search_space
from genevote.evaluation.settings import ArmConfig, Plan, Value
from genevote.evaluation.splits import Split, inner_splitter
from genevote.models.building import ModelBuilder
from genevote.models.steps import deciding_steps
from genevote.models.storage import read_model, write_model


def check_plan(plan: Plan) -> None:
    """Fit the built-in arms on a toy matrix, which is quick and suits all that they accept."""
    make_sampler(plan.search, seed=0)
    values, codes = np.random.default_rng(0).random((8, 4)), np.arange(8) % 2
    toy = Samples(values, codes, Metadata.independent(len(codes)))
    for arm in plan.arms:
        if not arm.load_recipe().is_built_in:
            continue
        data = _arm_data(arm, toy, n_folds=2, seed=0)
        _try_the_extremes(arm, data, data.training)
        try:
            if arm.tuned:
                two_trials = plan.search.model_copy(update={"trials": 2})
                search(arm, arm.load_recipe(), data, two_trials, seed=0)
        except (ValueError, TypeError, ImportError) as error:
            key = f"search.sampler={plan.search.sampler}"
            raise InputError(f"{key} does not suit {arm.name}: {error}") from error


def check_own_arms(samples: Samples, splits: list[Split], plan: Plan) -> None:
    """Fit a user's estimators on a real training set: the smallest that they will meet."""
    for arm in plan.arms:
        if not arm.load_recipe().is_built_in:
            _try_the_extremes(arm, *_smallest_training_set(arm, samples, splits, plan))


def check_storable(samples: Samples, splits: list[Split], plan: Plan) -> None:
    """Store and load a model of each user's estimator."""
    for arm in plan.arms:
        recipe = arm.load_recipe()
        if recipe.is_built_in:
            continue
        data, training = _smallest_training_set(arm, samples, splits, plan)
        genes, scorer = recipe.fit(_first_values(arm, data), training)
        steps = [data.scaling.of_genes(genes), scorer, *deciding_steps(data.class_order)]
        names, classes = list(map(str, range(training.n_genes))), list(map(str, data.class_order))
        try:
            with TemporaryDirectory() as scratch:
                builder = ModelBuilder(training.X, training.codes, names, classes, "none")
                write_model(builder.model(genes, steps), Path(scratch, "model"))
                read_model(Path(scratch, "model"))
        except InputError as error:
            raise InputError(
                f"{arm.source}: Its model could not be registered. {error} `compare` scores an arm "
                "without storing it."
            ) from error


def _arm_data(arm: ArmConfig, samples: Samples, n_folds: int, seed: int) -> ArmData:
    shared = ScaledSamples(samples, arm.load_recipe().scaler, inner_splitter(n_folds, seed))
    return ArmData(shared, sorted_classes=True)


def _smallest_training_set(
    arm: ArmConfig, samples: Samples, splits: list[Split], plan: Plan
) -> tuple[ArmData, TrainingSet]:
    split = min(splits, key=lambda split: len(split.train))
    data = _arm_data(arm, samples.of_rows(split.train), plan.cv.inner_folds, split.seed(plan.seed))
    trainings = [fold.training for fold in data.inner_folds] if arm.tuned else [data.training]
    return data, min(trainings, key=lambda training: len(training.codes))


def _first_values(arm: ArmConfig, data: ArmData) -> Params:
    recipe = arm.load_recipe()
    if arm.tuned:
        return first_point(arm, recipe, data)
    return recipe.resolve_params(arm.fixed_params(data.training.n_genes), data)


def _try_the_extremes(arm: ArmConfig, data: ArmData, training: TrainingSet) -> None:
    """Fit its first values, and then each end of each range."""
    recipe, key = arm.load_recipe(), f"A value under {arm.params_key}"
    try:
        first = _first_values(arm, data)
        recipe.fit(first, training)
        for name, place, value in _extremes(arm, training.n_genes) if arm.tuned else []:
            key = f"{arm.params_key}.{name}.{place}={value}"
            recipe.fit(first | {name: value}, training)
    except (ValueError, TypeError, ImportError) as error:
        if recipe.is_built_in:
            raise InputError(f"{key} does not suit {arm.name}: {error}") from error
        where = "" if key.startswith("A value") else f" with {key}"
        raise InputError(
            f"{arm.source}: It cannot be fitted{where} on a fold of {len(training.codes):,} "
            f"samples × {training.n_genes:,} genes. {error}"
        ) from error


def _extremes(arm: ArmConfig, n_genes: int) -> Iterator[tuple[str, str, Value]]:
    for name, span in search_space(arm, n_genes).items():
        yield from ((name, "choices", choice) for choice in getattr(span, "choices", ()))
        yield from (
            (name, end, getattr(span, end)) for end in ("low", "high") if hasattr(span, end)
        )
