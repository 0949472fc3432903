"""The unit of parallel work: every arm on one outer fold."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from genevote.arms.folds import ArmData, ScaledSamples
from genevote.arms.recipe import FitError, Params, Scaled
from genevote.arrays import Ints
from genevote.cohort.samples import Samples
from genevote.errors import InputError
from genevote.evaluation.operating_point import final_steps
from genevote.evaluation.search import TrialRecord, search
from genevote.evaluation.settings import ArmConfig, Plan
from genevote.evaluation.splits import Split, inner_splitter
from genevote.models.references import Normalise
from genevote.models.steps import Calls, Scorer, Step, call


@dataclass(frozen=True)
class ArmFit:
    """What one arm made of one split. Only the final fit keeps its steps and gene details."""

    params: Params
    trials: list[TrialRecord]
    genes: Ints
    remarks: list[str]
    gives_vote_shares: bool
    test: Calls = field(default_factory=lambda: (np.arange(0), np.empty((0, 0))))
    curve: dict[int, Calls] = field(default_factory=dict)  # the test calls at each panel size
    steps: list[Step] = field(default_factory=list)  # from the values of `genes` to a call
    normalise: Normalise | None = None  # what comes before those, on all genes
    gene_details: pd.DataFrame = field(default_factory=pd.DataFrame)  # by the gene's column
    seconds: float = 0.0  # work that arms share counts for the first that needs it


@contextmanager
def lean_fitting() -> Iterator[None]:
    """Skip the checks that the input and the settings have passed, and use one BLAS thread.

    Folds are the parallel work, and with one thread sums round alike on any worker.
    """
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(1))
        if sklearn := sys.modules.get("sklearn"):  # a recipe that needs it has imported it
            unchecked = sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
            stack.enter_context(unchecked)
        yield


def fit_split(samples: Samples, split: Split, plan: Plan) -> dict[str, ArmFit]:
    """Fit the arms on the training samples, and only then show them the test samples' values."""
    training = samples if split.is_final else samples.of_rows(split.train)
    training = replace(training, values=np.asfortranarray(training.values))  # as folds read it
    seed, test = split.seed(plan.seed), samples.of_rows(split.test)
    fits, by_scaler = {}, sorted(plan.arms, key=_turn)
    with lean_fitting():
        for scaler, arms in groupby(by_scaler, key=lambda arm: arm.load_recipe().scaler):
            start = time.perf_counter()
            shared = ScaledSamples(training, scaler, inner_splitter(plan.cv.inner_folds, seed))
            for arm in arms:
                try:
                    fit = _fit_arm(arm, shared, plan, seed, test)
                except FitError as error:
                    raise InputError(f"{arm.source}: It failed on a fold. {error}") from error
                fits[arm.name] = replace(fit, seconds=time.perf_counter() - start)
                start = time.perf_counter()
            del shared  # before the next scaler's copies are made
    return fits


def _turn(arm: ArmConfig) -> tuple[str, tuple[float, float]]:
    """Of the arms that share a scaler, those that fill the memory go last."""
    recipe = arm.load_recipe()
    return recipe.scaler.__name__, recipe.held_in_memory(inner_folds=1)


def _fit_arm(arm: ArmConfig, shared: ScaledSamples, plan: Plan, seed: int, test: Samples) -> ArmFit:
    recipe, data = arm.load_recipe(), ArmData(shared, sorted_classes=arm.sorted_classes)
    if arm.tuned:
        trials = search(arm, recipe, data, plan.search, seed)
        params = min(trials, key=lambda trial: trial.objective).params
    else:
        trials, params = [], recipe.resolve_params(arm.fixed_params(data.training.n_genes), data)
    genes, scorer = recipe.fit(params, data.training)
    remarks = recipe.remarks(params, data.training)
    if error := next((trial.error for trial in trials if trial.error), None):
        remarks.append(f"trials failed and were passed over: {error}")
    ending = final_steps(arm, recipe, params, scorer, data, plan.targets)
    assay, steps = data.assay, [*_scoring_steps(genes, scorer, data), *ending]
    fit = ArmFit(params, trials, assay.genes[genes], remarks, scorer.gives_vote_shares)
    if not len(test.codes):
        details = pd.DataFrame(recipe.gene_details(params, data.training), assay.genes)
        return replace(fit, steps=steps, normalise=assay.normalise, gene_details=details)
    values, curve = assay.values(test.values), {}
    for other in [] if arm.with_covariates else recipe.curve(params):
        other_genes, other_scorer = recipe.fit(other, data.training)
        other_steps = [*_scoring_steps(other_genes, other_scorer, data), *ending]
        curve[len(other_genes)] = call(other_steps, values[:, other_genes])
    return replace(fit, test=call(steps, values[:, genes], test.metadata.covariates), curve=curve)


def _scoring_steps(genes: Ints, scorer: Scorer, data: ArmData) -> list[Step]:
    if isinstance(scorer, Scaled):
        return [scorer.scaling, scorer.scorer]
    return [scorer] if scorer.uses_order_alone else [data.scaling.of_genes(genes), scorer]
