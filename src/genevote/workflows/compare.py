"""A nested comparison from Python, without MLflow."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from genevote.config.compose import compose_sweep
from genevote.config.own_arms import Arm
from genevote.errors import machine_failures
from genevote.evaluation.workers import run_jobs
from genevote.io.memory import Data
from genevote.mlflow_settings import without_autologging
from genevote.workflows.comparison import Comparison
from genevote.workflows.compute import workers
from genevote.workflows.keywords import Transform, keys_of, refuse_idle
from genevote.workflows.points import prepare, refuse_sweep, without_data
from genevote.workflows.progress import progress_bar

NEED_MLFLOW = ("name", "store_samples", "resume", "tracking_uri", "experiment_name")


def compare(
    data: Data | None = None,
    *,
    label: str | None = None,
    sheet: str | os.PathLike[str] | None = None,
    group: str | None = None,
    batch: str | None = None,
    classes: Sequence[str | int] | None = None,
    positive: str | int | None = None,
    transform: Transform | None = None,
    arms: Sequence[str | Arm] | None = None,
    challenger: str | None = None,
    max_genes: int | None = None,
    include: Sequence[str] | None = None,
    reference: Sequence[str] | None = None,
    covariates: Sequence[str] | None = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    prevalence: float | None = None,
    seed: int | None = None,
    cv: Mapping[str, Any] | None = None,
    search: Mapping[str, Any] | None = None,
    permutations: int | None = None,
    n_jobs: int | None = None,
    experiment: str | os.PathLike[str] | None = None,
    **keys: Any,
) -> Comparison:
    """Score arms on the same outer folds, under nested cross-validation. Nothing is logged.

    A parameter that is left out has the experiment's value, or else the default given here.

    Parameters
    ----------
    data : str, path, DataFrame, AnnData or Cohort
        A string is a catalogue name, or else a path. It may be left out with `experiment`.
    label, sheet, group, batch, classes, positive, transform : optional
        How to read the data, as in `load_cohort`.
    arms : list of str or Arm, optional
        The arms to compare; else auto, both papers with their tuned twins, and svm_all_genes.
    challenger : str, optional
        The arm that the others are set against; else auto, efsm_tuned, pcc_tuned or the first.
    max_genes : int, optional
        The most genes of each arm that chooses its own.
    include : list of str, optional
        Genes that every such panel must have.
    reference : list of str, optional
        The genes that normalise counts; else each fold chooses up to 20.
    covariates : list of str, optional
        Clinical columns. They add the arms clinical and auto_clinical.
    sensitivity, specificity : float, optional
        One of them, as the aim of a cut-off that is set from inner out-of-fold predictions.
    prevalence : float, optional
        The share of positives in the population for which probabilities, PPV and NPV are given.
    seed : int, default=0
        Decides the folds and the searches.
    cv : dict, default={"folds": 5, "repeats": 3, "inner_folds": 5}
        Any of these, or "split": a column whose values are left out in turn.
    search : dict, default={"trials": 50, "prune": True, "sampler": "TPESampler"}
        Any of these, or "sampler_options".
    permutations : int, default=0
        Label permutations of the challenger, for a p-value.
    n_jobs : int, optional
        Worker processes; else every core that memory allows.
    experiment : str or path, optional
        A named experiment or a YAML file of keys. The other parameters beat it.
    **keys
        Any other key of `genevote run`: `layout="genes_in_rows"`, `compute="dask"`, an arm's
        parameters as in `efsm={"max_depth": 3}`, or dotted, as in `**{"cv.folds": 10}`.

    Returns
    -------
    Comparison
        Its `table` has one row an arm, and `arms` holds each one's results and final model.

    Raises
    ------
    InputError
        Before anything is fitted, if a key is wrong or would have no effect, if the keys make a
        sweep, or if the data would give a score that cannot be trusted.

    Examples
    --------
    >>> result = compare("colon", arms=["svm_all_genes"], cv={"repeats": 1}, n_jobs=1)
    >>> result.arms["svm_all_genes"].predictions.shape
    (62, 7)
    """
    keys = keys_of(locals())
    refuse_idle(keys, NEED_MLFLOW, "`compare` logs nothing. Use `genevote.run`")
    refuse_idle(keys, ["skip_missing"], "there is one data set. Use `genevote.sweep`")
    keys, sources = without_data(keys)
    configs = compose_sweep(keys)
    refuse_sweep(len(configs), "compare")
    with machine_failures(), without_autologging():
        (nested_cv,) = prepare(configs, sources).nested_cvs
        fits = {}
        bar = progress_bar(nested_cv.cohort.name, len(nested_cv.jobs))
        with bar, workers(configs[0], [nested_cv]) as pool, warnings.catch_warnings():
            # One that waits long for a large matrix ends, and joblib starts another.
            warnings.filterwarnings("ignore", "A worker stopped", module="joblib")
            for key, fit in run_jobs([nested_cv], pool):
                fits[key] = fit
                bar.update()
        return Comparison.of(nested_cv.comparison([fits[key] for key in sorted(fits)]))
