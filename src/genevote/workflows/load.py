"""Reads and checks a cohort."""

import os
from collections.abc import Sequence
from typing import Any

from genevote.cohort.cohort import Cohort
from genevote.config.named_data import with_named_data
from genevote.errors import machine_failures
from genevote.io.load import read_cohort
from genevote.io.memory import Data
from genevote.io.options import CohortOptions
from genevote.keys import checked, dotted
from genevote.workflows.keywords import Transform, keys_of, take_source


def load_cohort(
    data: Data | None = None,
    *,
    label: str | None = None,
    sheet: str | os.PathLike[str] | None = None,
    group: str | None = None,
    batch: str | None = None,
    classes: Sequence[str | int] | None = None,
    positive: str | int | None = None,
    transform: Transform | None = None,
    split: str | None = None,
    **keys: Any,
) -> Cohort:
    """Read and check a cohort, as `genevote check` does.

    Parameters
    ----------
    data : str, path, DataFrame, AnnData or Cohort
        A string is a catalogue name, or else a path. A DataFrame may have samples or genes in its
        rows, and its index holds their ids unless it is a plain range.
    label : str, optional
        The column or row that holds the classes.
    sheet : str or path, optional
        A table of samples, or a CLS file.
    group : str, optional
        The column of patients, whose samples stay in one fold; or "none".
    batch : str, optional
        The column of sites or runs, to check for bias.
    classes : list, optional
        The classes to keep.
    positive : str or int, optional
        The positive one of two classes; else the rarer.
    transform : {"auto", "none", "log2", "log_cpm"}, default="auto"
        What is done to each sample first. "auto" is "log_cpm" for raw counts, and else "none".
    split : str, optional
        A column whose values are left out in turn, which is the key `cv.split`.
    **keys
        Any other key that `genevote check --help` lists, such as `layout` or `annotation`.

    Returns
    -------
    Cohort
        Its `findings` say what was decided about the data, and what looks wrong in it.

    Raises
    ------
    InputError
        If a key is wrong, or the data cannot be read without a guess.

    Examples
    --------
    >>> load_cohort("colon").X.shape
    (62, 2000)
    """
    keys = with_named_data(keys_of(locals()), CohortOptions)
    source = take_source(keys)
    keys = dict(dotted(keys))
    split = keys.pop("split" if split else "cv.split", None)
    with machine_failures():
        return read_cohort(source, checked(CohortOptions, keys), split)
