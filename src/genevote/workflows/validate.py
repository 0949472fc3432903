"""Scores a registered version on an independent cohort, and logs the result."""

import os
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from genevote.config.named_data import with_named_data
from genevote.evaluation import new_samples
from genevote.io.load import read_labelled
from genevote.io.memory import Data, Source, dataset_key
from genevote.io.options import CohortOptions, LabelOptions, ValidationOptions
from genevote.keys import Text, checked
from genevote.models.gene_matching import in_the_models_names, names_of
from genevote.tracking.alternatives import Alternatives
from genevote.tracking.connection import open_store
from genevote.tracking.patients import adapting_patients, training_patients
from genevote.tracking.store import Store
from genevote.tracking.validation import LoggedValidation, log_validation
from genevote.tracking.versions import find_version, model_of
from genevote.workflows.keywords import keys_of, take_source
from genevote.workflows.model_keys import VersionKeys
from genevote.workflows.other_platform import offering


class ValidateKeys(ValidationOptions, VersionKeys):
    dataset: Text = Field(description="an independent, labelled cohort")


def validate(
    model: str,
    data: Data | None = None,
    *,
    label: str | None = None,
    sheet: str | os.PathLike[str] | None = None,
    group: str | None = None,
    classes: Sequence[str | int] | None = None,
    same_patients: bool | None = None,
    version: int | str | None = None,
    tracking_uri: str | None = None,
    experiment_name: str | None = None,
    **keys: Any,
) -> LoggedValidation:
    """Score a registered version on an independent cohort, and keep the result for `promote`.

    Samples of patients that the model was trained on are left out.

    Parameters
    ----------
    model : str
        "NAME@ALIAS" or "NAME/NUMBER". A name alone means its challenger.
    data : str, path, DataFrame, AnnData or Cohort
        The labelled samples.
    label, sheet, group, classes : optional
        How to read the data, as in `load_cohort`.
    same_patients : bool, optional
        Whether an id that is also in the training data is that patient, where it is unclear.
    version : int or str, optional
        A number, in place of an alias.
    tracking_uri, experiment_name : str, optional
        The MLflow store and experiment, as in `run`.
    **keys
        Any other key of `genevote validate`, such as `layout` or `join`.

    Returns
    -------
    LoggedValidation
        It has `metrics`, `predictions` and `findings`. A failed validation is returned too, with
        its `failure`.

    Raises
    ------
    InputError
        If there is no such version, the data do not fit the model, or no sample is independent.

    Examples
    --------
    >>> validate("er", "other.csv", label="type").metrics["accuracy"]  # doctest: +SKIP
    """
    keys = with_named_data(keys_of(locals()), ValidateKeys)
    source = take_source(keys)
    options = checked(ValidateKeys, keys | {"dataset": dataset_key(source)})
    with open_store(tracking_uri, experiment_name) as store:
        return validate_version(store, options, source)


def validate_version(store: Store, keys: ValidateKeys, source: Source) -> LoggedValidation:
    version = find_version(store, keys.reference, "challenger")
    model = model_of(store, version)
    labelling = keys.model_dump(include=set(LabelOptions.model_fields))
    reading = CohortOptions(**labelling, covariates=model.covariates)
    cohort = read_labelled(source, reading, known_genes=names_of(model))
    training = training_patients(store, str(version.run_id))
    positive = version.tags.get("positive")
    adapted_on = adapting_patients(store, str(version.run_id)) if model.adaptation else None
    matched = in_the_models_names(model, cohort)
    with offering(Alternatives.of(store, version, model, keys.reference), source, keys):
        result = new_samples.validate(
            model, matched, positive, training, keys.same_patients, adapted_on
        )
    return log_validation(store, version, model, cohort, result, keys.model_dump(exclude_none=True))
