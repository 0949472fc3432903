"""Lists the registered versions, and moves the alias `champion`."""

import pandas as pd
from pydantic import Field

from genevote.keys import Strict, Text, checked
from genevote.tracking.connection import open_store
from genevote.tracking.promotion import Promotion, make_champion, review
from genevote.tracking.rollback import Rollback, roll_back
from genevote.tracking.version_table import version_table
from genevote.workflows.keywords import keys_of
from genevote.workflows.model_keys import VersionKeys


class ModelsKeys(Strict):
    model: Text = Field(default=None, description="one model's name; else all")


class PromoteKeys(VersionKeys):
    force: bool = Field(default=False, description="promote in spite of objections, on record")


class RollbackKeys(VersionKeys):
    model: Text = Field(description="the model's name")
    version: int | None = Field(
        default=None, ge=1, description="the champion to restore; else the one before this one"
    )


def list_models(model: str | None = None, *, tracking_uri: str | None = None) -> pd.DataFrame:
    """List the registered versions, as `genevote models` does.

    Parameters
    ----------
    model : str, optional
        One model's name; else all.
    tracking_uri : str, optional
        The MLflow store, as in `run`.

    Returns
    -------
    DataFrame
        One row a version: its model, aliases, arm, genes, scores as text, and validations.

    Raises
    ------
    InputError
        If there is no such model.

    Examples
    --------
    >>> list_models("er")[["version", "aliases", "arm"]]  # doctest: +SKIP
    """
    keys = checked(ModelsKeys, keys_of(locals()))
    with open_store(tracking_uri) as store:
        return version_table(store, keys.model)


def promote(
    model: str,
    *,
    version: int | str | None = None,
    force: bool = False,
    tracking_uri: str | None = None,
) -> Promotion:
    """Make a version the champion, if the evidence allows.

    Parameters
    ----------
    model : str
        "NAME@ALIAS" or "NAME/NUMBER". A name alone means its challenger.
    version : int or str, optional
        A number, in place of an alias.
    force : bool, default=False
        Promote in spite of objections, which are put on record.
    tracking_uri : str, optional
        The MLflow store, as in `run`.

    Returns
    -------
    Promotion
        The new champion's `version`, and the `evidence`.

    Raises
    ------
    PromotionRefused
        If the version is no better than chance, failed a validation, is worse than the champion
        or cannot be compared with it. The error's `promotion` holds the evidence.
    InputError
        If there is no such version.

    Examples
    --------
    >>> promote("er").version  # doctest: +SKIP
    '1'
    """
    keys = checked(PromoteKeys, keys_of(locals()))
    with open_store(tracking_uri) as store:
        return make_champion(store, review(store, keys.reference), force=keys.force)


def rollback(
    model: str, *, version: int | str | None = None, tracking_uri: str | None = None
) -> Rollback:
    """Restore an earlier champion.

    Parameters
    ----------
    model : str
        The model's name.
    version : int or str, optional
        The champion to restore; else the one before this one.
    tracking_uri : str, optional
        The MLflow store, as in `run`.

    Returns
    -------
    Rollback
        The `version` that is champion now, and the one that it `replaced`.

    Raises
    ------
    InputError
        If there was no earlier champion, or the version never was one.

    Examples
    --------
    >>> rollback("er")  # doctest: +SKIP
    Rollback(name='er', version='1', replaced='2')
    """
    keys = checked(RollbackKeys, keys_of(locals()))
    with open_store(tracking_uri) as store:
        return roll_back(store, keys.reference)
