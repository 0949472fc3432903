"""Adapts a registered version to another laboratory, and registers the result."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import Field

from genevote.cohort import labels
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.patients import with_patients
from genevote.config.named_data import with_named_data
from genevote.config.schema import model_name
from genevote.errors import InputError
from genevote.io.memory import Data, Source, dataset_key
from genevote.io.options import CohortOptions, LabelOptions
from genevote.io.sources import given_cohort, read_samples, read_table
from genevote.keys import Text, checked
from genevote.models.adapting import adapted, summary_of
from genevote.models.gene_matching import in_the_models_names, names_of
from genevote.models.model import Model
from genevote.models.whole_file import check_repeated_genes
from genevote.tracking.adaptation import LoggedAdaptation, log_adaptation
from genevote.tracking.connection import open_store
from genevote.tracking.store import Store
from genevote.tracking.versions import find_version, model_of, trained_name
from genevote.workflows.keywords import keys_of, refuse_idle, take_source
from genevote.workflows.model_keys import VersionKeys

NO_LABEL = ""


class AdaptKeys(LabelOptions, VersionKeys):
    dataset: Text = Field(description="ten or more samples of the new laboratory")
    name: Text = Field(default=None, description="the registered model; else MODEL-DATASET")
    store_samples: bool | None = Field(
        default=None, description="whether to store a model that holds its training samples"
    )


def adapt(
    model: str,
    data: Data | None = None,
    *,
    name: str | None = None,
    label: str | None = None,
    sheet: str | os.PathLike[str] | None = None,
    group: str | None = None,
    classes: Sequence[str | int] | None = None,
    store_samples: bool | None = None,
    version: int | str | None = None,
    tracking_uri: str | None = None,
    experiment_name: str | None = None,
    **keys: Any,
) -> LoggedAdaptation:
    """Adapt a registered version to another laboratory, as a new version.

    It gets the alias `challenger`, and no score or validation. `Model.adapt` does the same
    without MLflow.

    Parameters
    ----------
    model : str
        "NAME@ALIAS" or "NAME/NUMBER". A name alone means its champion, or without one its
        challenger.
    data : str, path, DataFrame, AnnData or Cohort
        Ten or more samples of that laboratory, on any scale.
    name : str, optional
        The registered model. By default it is made from the model's name and the data's.
    label, sheet, group, classes : optional
        How to read the labels, as in `load_cohort`. They are used only if `label` or `sheet` is
        given, and some may be missing.
    store_samples : bool, optional
        Whether to store a model that holds its training samples, as in `run`.
    version : int or str, optional
        A number, in place of an alias.
    tracking_uri, experiment_name : str, optional
        The MLflow store and experiment, as in `run`.
    **keys
        Any other key of `genevote adapt`, such as `layout` or `annotation`.

    Returns
    -------
    LoggedAdaptation
        It has `model`, `model_name`, `version` and `findings`.

    Raises
    ------
    InputError
        If there is no such version, or the samples are too few, lack more than a fifth of the
        panel, or seem to be of one class.

    Examples
    --------
    >>> adapt("er", "b.csv", name="er-lab-b").model.predict(frame)  # doctest: +SKIP
    """
    keys = with_named_data(keys_of(locals()), AdaptKeys)
    source = take_source(keys)
    options = checked(AdaptKeys, keys | {"dataset": dataset_key(source)})
    with open_store(tracking_uri, experiment_name) as store:
        return adapt_version(store, options, source)


def adapt_version(store: Store, keys: AdaptKeys, source: Source) -> LoggedAdaptation:
    if keys.name and model_name(keys.name) != keys.name:
        raise InputError(f"name= takes letters, digits, _ . and -, as {model_name(keys.name)}.")
    version = find_version(store, keys.reference, "champion", "challenger")
    original = model_of(store, version)
    cohort = _read(source, keys, replace(original, genes=summary_of(original).panel))
    model, adaptation = adapted(original, cohort.X, cohort.y)
    notes = [Finding(text, warning=True) for text in adaptation.warnings(model.classes)]
    notes += map(Finding, adaptation.notes())
    if model.references and set(model.references) != set(original.references):
        listed = ", ".join(model.references)
        notes.append(Finding(f"Beside the panel, it needs these reference genes: {listed}."))
    stem = Path(cohort.name.removesuffix(".gz")).stem
    return log_adaptation(
        store,
        version,
        model,
        adaptation,
        cohort.noting(*notes),
        keys.name or model_name(f"{trained_name(version)}-{stem}"),
        keys.model_dump(exclude_none=True),
        store_samples=keys.store_samples,
    )


def _read(source: Source, keys: AdaptKeys, model: Model) -> Cohort:
    """Every sample. A label is used only when it is asked for, as `validate` then loses it."""
    options = CohortOptions(**keys.model_dump(include=set(LabelOptions.model_fields)))
    if keys.label or keys.sheet:
        cohort = _partly_labelled(source, options, names_of(model))
    else:
        idle = ("group", "classes", "cls", "join", "find_replicates")
        refuse_idle(keys.model_dump(exclude_defaults=True), idle, "no label= or sheet= is given")
        cohort = _labelled_by(read_samples(source, options, names_of(model)), {})
    check_repeated_genes(model, cohort)
    return in_the_models_names(model, cohort)


def _partly_labelled(source: Source, options: CohortOptions, genes: list[str]) -> Cohort:
    named = [name for name in (options.label, options.group) if name]
    if isinstance(source, Cohort):
        cohort = given_cohort(source, options, named)
    else:
        cohort = read_table(source, options, named, genes)
    if cohort.y is None and not options.label:
        raise InputError("It is unclear which column of the sheet has the labels. Add label=.")
    known = labels.with_labels(cohort, options.label, options.classes, None)
    if options.classes:
        return with_patients(known, options.group)
    by_sample = dict(zip(known.X.index, known.labels, strict=True))
    return with_patients(_labelled_by(cohort, by_sample), options.group)


def _labelled_by(cohort: Cohort, known: dict[str, str]) -> Cohort:
    """An empty label, unlike a missing one, keeps its sample in the cohort."""
    cells = [known.get(sample, NO_LABEL) for sample in cohort.X.index]
    return replace(cohort, y=pd.Series(cells, cohort.X.index))
