"""Finds a value out of range before any real fitting, by the estimators' own checks."""

from collections.abc import Iterator

import numpy as np

from genevote.arms.folds import ArmData, ScaledSamples
from genevote.cohort.samples import Metadata, Samples
from genevote.errors import InputError
from genevote.evaluation.search import make_sampler, search, search_space
from genevote.evaluation.settings import ArmConfig, Parameter, Plan, Value
from genevote.evaluation.splits import inner_splitter


def check_plan(plan: Plan) -> None:
    """Fit every arm on a toy matrix, at each end of each range."""
    make_sampler(plan.search, seed=0)
    for arm in plan.arms:
        _check_arm(arm, plan)


def _check_arm(arm: ArmConfig, plan: Plan) -> None:
    recipe, codes = arm.load_recipe(), np.arange(8) % 2
    values = np.random.default_rng(0).random((8, 4))
    samples = Samples(values, codes, Metadata.independent(len(codes)))
    data = ArmData(
        ScaledSamples(samples, recipe.scaler, inner_splitter(2, seed=0)), sorted_classes=True
    )
    key = f"A value under {arm.params_key}"
    try:
        resolved = recipe.resolve_params(arm.fixed_values, data)
        recipe.fit(resolved, data.training)
        if not arm.tuned:
            return
        searched = {name: arm.params[name] for name in search_space(arm, values.shape[1])}
        first = resolved | {name: p.choices[0] for name, p in searched.items() if p.choices}
        for name, parameter in searched.items():
            for place, value in _extremes(parameter):
                key = f"{arm.params_key}.{name}.{place}={value}"
                recipe.fit(first | {name: value}, data.training)
        key = f"search.sampler={plan.search.sampler}"
        search(arm, recipe, data, plan.search.model_copy(update={"trials": 2}), seed=0)
    except (ValueError, TypeError, ImportError) as error:
        raise InputError(f"{key} does not suit {arm.name}: {error}") from error


def _extremes(parameter: Parameter) -> Iterator[tuple[str, Value]]:
    yield from (("choices", choice) for choice in parameter.choices or [])
    for place, bound in (("low", parameter.low), ("high", parameter.high)):
        if bound is not None:
            yield place, int(bound) if parameter.whole else bound
