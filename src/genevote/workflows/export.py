"""Writes a model as a workbook for a laboratory."""

import os
from pathlib import Path

from pydantic import Field

from genevote.errors import InputError, machine_failures
from genevote.keys import Text, checked
from genevote.reporting.workbook.sheets import (
    check_exportable,
    is_untouched_workbook,
    write_workbook,
)
from genevote.tracking.connection import open_store
from genevote.tracking.version_evidence import facts_of, scores_of
from genevote.tracking.versions import find_version, model_of
from genevote.workflows.keywords import keys_of
from genevote.workflows.model_keys import VersionKeys
from genevote.workflows.output import OutputFile


class ExportKeys(VersionKeys):
    output: Text = Field(default=None, description="the xlsx file; else NAME-NUMBER.xlsx")


def export(
    model: str,
    output: str | os.PathLike[str] | None = None,
    *,
    version: int | str | None = None,
    tracking_uri: str | None = None,
) -> Path:
    """Write a workbook with a version's genes and evidence, and formulas that call a sample.

    Parameters
    ----------
    model : str
        "NAME@ALIAS" or "NAME/NUMBER", of the arm auto or portable, adapted or not. A name alone
        means its champion, or without one its challenger.
    output : str or path, optional
        The xlsx file; else NAME-NUMBER.xlsx. Only a workbook that nobody has saved since genevote
        wrote it is replaced.
    version : int or str, optional
        A number, in place of an alias.
    tracking_uri : str, optional
        The MLflow store, as in `run`.

    Returns
    -------
    Path
        The file.

    Raises
    ------
    InputError
        If there is no such version, it is of another arm, or the file cannot be written.

    Examples
    --------
    >>> export("er", "er.xlsx")  # doctest: +SKIP
    """
    keys = checked(ExportKeys, keys_of(locals()))
    with machine_failures():
        return export_version(keys, tracking_uri)[0]


def export_version(keys: ExportKeys, tracking_uri: str | None = None) -> tuple[Path, str]:
    """The file, and the version in words."""
    if keys.output and not keys.output.lower().endswith(".xlsx"):
        raise InputError(f"output={keys.output} must end in .xlsx, as export writes a workbook.")
    with open_store(tracking_uri) as store:
        version = find_version(store, keys.reference, "champion", "challenger")
        model = model_of(store, version)
        check_exportable(model)
        facts, evidence = facts_of(store, version), scores_of(store, version)
    path = Path(keys.output or f"{version.name}-{version.version}.xlsx").expanduser()
    with OutputFile(path, "a workbook", is_untouched_workbook).writing() as draft:
        write_workbook(model, facts, evidence, draft)
    return path, facts["Model"]
