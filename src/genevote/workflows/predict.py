"""Calls new samples. Nothing here imports scikit-learn, which a built-in model does not need."""

import os
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import Field

from genevote.cohort.cohort import Cohort
from genevote.cohort.names import numbered
from genevote.config.named_data import with_named_data
from genevote.errors import machine_failures
from genevote.io.formats.parquet import texts
from genevote.io.memory import Data, Source, dataset_key
from genevote.io.options import CohortOptions, FileOptions
from genevote.io.sources import given_cohort, read_samples, read_table
from genevote.keys import Text, checked
from genevote.models import explanation
from genevote.models.assumptions import describe_probabilities
from genevote.models.gene_matching import TOPIC, in_the_models_names, names_of
from genevote.models.model import Model
from genevote.models.whole_file import call_file
from genevote.spreadsheet import write_csv
from genevote.tracking.alternatives import Alternatives
from genevote.tracking.connection import open_store
from genevote.tracking.versions import find_version, model_of
from genevote.workflows.keywords import keys_of, refuse_idle, take_source
from genevote.workflows.model_keys import VersionKeys
from genevote.workflows.other_platform import offering
from genevote.workflows.output import OutputFile

# How the findings begin that say what a reader set aside, and what it took for the values.
PASSED_ON = ("Not samples:", "The values are")


class PredictKeys(FileOptions, VersionKeys):
    dataset: Text = Field(description="the new samples, in any format that `run` reads")
    output: Text = Field(default=None, description="the CSV file to write; else it is printed")
    explain: bool = Field(default=False, description="add the genes that moved each call most")
    sheet: Text = Field(default=None, description="a table of samples, with a model's covariates")


def load_model(
    model: str, *, version: int | str | None = None, tracking_uri: str | None = None
) -> Model:
    """Load a registered model.

    Parameters
    ----------
    model : str
        "NAME@ALIAS" or "NAME/NUMBER". A name alone means its champion.
    version : int or str, optional
        A number, in place of an alias.
    tracking_uri : str, optional
        The MLflow store, as in `run`.

    Returns
    -------
    Model
        It has `genes`, `panel`, `classes` and `predict`.

    Raises
    ------
    InputError
        If there is no such version, or its files cannot be read.

    Examples
    --------
    >>> load_model("er").predict(frame)  # doctest: +SKIP
    >>> load_model("er@challenger").panel  # doctest: +SKIP
    """
    reference = checked(VersionKeys, keys_of(locals())).reference
    return registered_model(reference, tracking_uri)[0]


def predict(
    model: str | Model,
    data: Data | None = None,
    *,
    version: int | str | None = None,
    output: str | os.PathLike[str] | None = None,
    explain: bool | None = None,
    sheet: str | os.PathLike[str] | None = None,
    tracking_uri: str | None = None,
    **keys: Any,
) -> pd.DataFrame:
    """Call new samples.

    Unlike `Model.predict`, this reads any kind of data in either layout, and refuses data that
    are on another scale as a whole.

    Parameters
    ----------
    model : str or Model
        A model, or a registered one as in `load_model`. A name alone means its champion.
    data : str, path, DataFrame, AnnData or Cohort
        The new samples, as in `load_cohort`. They need no label.
    version : int or str, optional
        A number, in place of an alias.
    output : str or path, optional
        A CSV file to write the calls to as well. Only an earlier file of calls is replaced.
    explain : bool, default=False
        Add `top_genes`: for a linear model, the genes that moved each call most.
    sheet : str or path, optional
        A table of samples, for the model's covariates.
    tracking_uri : str, optional
        The MLflow store, as in `run`.
    **keys
        Any other key of `genevote predict`, such as `layout`, `id` or `ignore`.

    Returns
    -------
    DataFrame
        `predicted`, a `p_<class>` for each class, and `warning`, with one row a sample. Its
        `attrs["probabilities"]` says which prevalence they assume.

    Raises
    ------
    InputError
        If there is no such model, or the data lack one of its genes or are on another scale.

    Warns
    -----
    UserWarning
        With the columns or rows that were set aside as not being samples, and with the genes
        that were matched under other ids or lost.

    Examples
    --------
    >>> predict("er", "new.csv")["predicted"]  # doctest: +SKIP
    """
    keys = with_named_data(keys_of(locals()), PredictKeys)
    source = take_source(keys)
    if isinstance(model, Model):
        given = {"version": version, "tracking_uri": tracking_uri}
        refuse_idle(given, given, "the model is already loaded")
        keys["model"] = None
    options = checked(PredictKeys, keys | {"dataset": dataset_key(source)})
    file = calls_file(options.output)
    alternatives = None
    if not isinstance(model, Model):
        model, _, alternatives = registered_model(options.reference, tracking_uri)
    with machine_failures(), offering(alternatives, source, options):
        calls, notes = call_samples(model, source, options)
    for text in notes:
        warnings.warn(text, stacklevel=2)
    if file:
        write_calls(calls, file)
    calls = _with_own_index(calls, source)
    calls.attrs["probabilities"] = describe_probabilities(model)
    return calls


def registered_model(
    reference: str, tracking_uri: str | None = None
) -> tuple[Model, str, Alternatives]:
    """The model, its name and version in words, and what to offer for another platform."""
    with open_store(tracking_uri) as store:
        version = find_version(store, reference, "champion")
        model, title = model_of(store, version), f"{version.name} version {version.version}"
        return model, title, Alternatives.of(store, version, model, reference)


def call_samples(
    model: Model, source: Source, options: PredictKeys
) -> tuple[pd.DataFrame, list[str]]:
    """The calls, and sentences on what was set aside as no sample and on the genes' ids."""
    cohort = in_the_models_names(model, _read(model, source, options))
    notes = [f.text for f in cohort.findings if f.text.startswith(PASSED_ON) or f.topic == TOPIC]
    return call_file(model, cohort, explain=options.explain), notes


def _read(model: Model, source: Source, options: PredictKeys) -> Cohort:
    if not model.covariates:
        refuse_idle(options.model_dump(), ["sheet"], "the model has no covariates")
        return read_samples(source, options, names_of(model))
    reading = CohortOptions(**options.model_dump(include={*FileOptions.model_fields, "sheet"}))
    if isinstance(source, Cohort):
        return given_cohort(source, reading, model.covariates)
    return read_table(source, reading, model.covariates, names_of(model))


def calls_file(output: str | None) -> OutputFile | None:
    """Checked before the work, so that a refusal costs nothing."""
    if not output:
        return None
    file = OutputFile(Path(output).expanduser(), "a file of calls", _holds_calls)
    file.check()
    return file


def write_calls(calls: pd.DataFrame, file: OutputFile) -> None:
    with file.writing() as path:
        write_csv(calls.rename_axis("sample").reset_index(), path)


def _with_own_index(calls: pd.DataFrame, source: Source) -> pd.DataFrame:
    """Calls of a DataFrame's rows get its index, so that the two can be joined."""
    if not isinstance(source, pd.DataFrame) or calls.index.isin(source.columns).all():
        return calls
    own_ids = texts(pd.Series(source.index.to_flat_index()))
    is_by_row = calls.index.tolist() in (own_ids, numbered("sample", len(source)))
    return calls.set_axis(source.index) if is_by_row else calls


def _holds_calls(path: Path) -> bool:
    """By the exact header, so that calls to which someone has added a column are kept too."""
    try:
        header = list(pd.read_csv(path, nrows=0).columns)
    except Exception:  # whatever keeps it from being read, it is no file of ours
        return False
    probabilities = [name for name in header if name.startswith("p_")]
    ours = ["sample", "predicted", *probabilities, "warning"]
    return bool(probabilities) and header in (ours, [*ours, explanation.COLUMN])
