"""Comparisons that are logged to MLflow, and whose models are registered."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from genevote.config.compose import compose_sweep
from genevote.config.own_arms import Arm
from genevote.errors import InputError, machine_failures
from genevote.io.memory import Data
from genevote.mlflow_settings import without_autologging
from genevote.tracking.connection import open_store
from genevote.workflows.comparison import LoggedComparison, Sweep
from genevote.workflows.keywords import Transform, keys_of, refuse_idle
from genevote.workflows.points import prepare, refuse_sweep, without_data
from genevote.workflows.resume import find_checkpoint, resumed_points
from genevote.workflows.runner import run_points


def run(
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
    name: str | None = None,
    store_samples: bool | None = None,
    resume: str | None = None,
    tracking_uri: str | None = None,
    experiment_name: str | None = None,
    **keys: Any,
) -> LoggedComparison:
    """Compare arms as `compare` does, log the results to MLflow, and register each arm's model.

    Inside an active MLflow run, the new run is its child.

    Parameters
    ----------
    data : str, path, DataFrame, AnnData or Cohort
        A string is a catalogue name, or else a path. It may be left out with `experiment`.
    label, sheet, group, batch, classes, positive, transform : optional
        How to read the data, as in `load_cohort`.
    arms, challenger, max_genes, seed, cv, search, permutations, n_jobs, experiment : optional
        As in `compare`. The challenger's version gets the alias `challenger`.
    include, reference, covariates, sensitivity, specificity, prevalence : optional
        As in `compare`.
    name : str, optional
        The registered model; else it is named after the data and the label.
    store_samples : bool, optional
        Whether to log models that keep patients' values; else not those of your own data to a
        remote store.
    resume : str, optional
        The id of a run that was cut short. Data that were in memory must be passed again.
    tracking_uri : str, optional
        The MLflow store; else that of `mlflow.set_tracking_uri`, that of MLFLOW_TRACKING_URI, or
        mlflow.db in the working folder.
    experiment_name : str, optional
        The MLflow experiment; else that of the active run, of `mlflow.set_experiment`, or of the
        environment.
    **keys
        Any other key of `genevote run`, as in `compare`.

    Returns
    -------
    LoggedComparison
        A `Comparison` that also has `run_id`, `link`, `model_name` and `versions`.

    Raises
    ------
    InputError
        As `compare` does, or if the store cannot be reached, or the model has other classes.

    Examples
    --------
    >>> result = run("cohort.csv", label="type", arms=["auto"], name="er")  # doctest: +SKIP
    >>> result.versions  # doctest: +SKIP
    {'auto': '1'}
    """
    keys = keys_of(locals())
    refuse_idle(keys, ["skip_missing"], "there is one data set. Use `genevote.sweep`")
    result = _logged(keys, tracking_uri, experiment_name, is_sweep=False)
    assert isinstance(result, LoggedComparison)
    return result


def sweep(
    data: Data | Sequence[Data] | None = None,
    *,
    sweep: Mapping[str, Any] | None = None,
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
    name: str | None = None,
    store_samples: bool | None = None,
    resume: str | None = None,
    tracking_uri: str | None = None,
    experiment_name: str | None = None,
    **keys: Any,
) -> Sweep:
    """Do a `run` for each combination of values, under one MLflow run with a table across them.

    Where several points register under one name, no alias moves.

    Parameters
    ----------
    data : str, path, DataFrame, AnnData, Cohort, or a list of them
        A list is swept. It may be left out with `experiment`.
    sweep : dict, optional
        A list of values for each key that varies, as in `{"seed": [0, 1], "cv.folds": [5, 10]}`.
    label, sheet, group, batch, classes, positive, transform : optional
        How to read the data, as in `load_cohort`.
    arms, challenger, max_genes, seed, cv, search, permutations, n_jobs, experiment : optional
        As in `compare`. An experiment may bring a sweep of its own.
    include, reference, covariates, sensitivity, specificity, prevalence : optional
        As in `compare`.
    name, store_samples, resume, tracking_uri, experiment_name : optional
        As in `run`.
    **keys
        Any other key of `genevote run`, such as `skip_missing=True`.

    Returns
    -------
    Sweep
        Its `table` has a row for each point and arm, and `runs` holds each point's result.

    Raises
    ------
    InputError
        As `run` does. Every point is checked before the first is fitted.

    Examples
    --------
    >>> result = sweep(["colon", "srbct"], sweep={"seed": [0, 1]}, arms=["auto"])  # doctest: +SKIP
    >>> len(result.runs)  # doctest: +SKIP
    4
    """
    result = _logged(keys_of(locals()), tracking_uri, experiment_name, is_sweep=True)
    assert isinstance(result, Sweep)
    return result


def _logged(
    keys: dict[str, Any], tracking_uri: str | None, experiment_name: str | None, *, is_sweep: bool
) -> LoggedComparison | Sweep:
    keys, sources = without_data(keys)
    if run_id := keys.pop("resume", None):
        if experiment_name:
            raise InputError("A resumed run stays in its experiment. Leave out experiment_name=.")
        with open_store(tracking_uri) as store:
            earlier = find_checkpoint(store, run_id)
            if earlier.recall("is_sweep") != is_sweep:
                function = "run" if is_sweep else "sweep"
                raise InputError(f"Run {run_id} is a {function}. Use `genevote.{function}`.")
            points = resumed_points(earlier, partial(compose_sweep, keys), sources)
            return run_points(store, points, is_sweep=is_sweep, resumes=earlier.run_id)
    configs = compose_sweep(keys)
    if not is_sweep:
        refuse_sweep(len(configs), "run")
    with machine_failures(), without_autologging():
        points = prepare(configs, sources)  # first, so that a mistake makes no store
    with open_store(tracking_uri, experiment_name) as store:
        return run_points(store, points, is_sweep=is_sweep)
