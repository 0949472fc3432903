"""Matches what a user says of the samples to the rows of their matrix."""

from typing import Any

import pandas as pd

from genevote.errors import InputError, first_few


def aligned(column: Any, samples: pd.Index, name: str) -> Any:
    """A Series or DataFrame in the order of the samples: by index where both have one."""
    if not isinstance(column, pd.Series | pd.DataFrame):
        return _by_position(pd.Series(column), samples, name)
    if column.index.equals(samples):
        return column
    found = samples.isin(column.index)
    if found.all() and column.index.is_unique:
        return column.loc[samples]
    if not found.any() and (_is_unnamed(column.index) or _is_unnamed(samples)):
        return _by_position(column, samples, name)
    cause = "repeats ids" if found.all() else f"lacks {first_few(samples[~found])}"
    raise InputError(
        f"The index of {name} does not match that of X: it {cause}. Give both the sample ids, or "
        f"if they are in one order, pass {name}.to_numpy()."
    )


def _is_unnamed(index: pd.Index) -> bool:
    return index.equals(pd.RangeIndex(len(index)))


def _by_position(column: Any, samples: pd.Index, name: str) -> Any:
    if len(column) != len(samples):
        raise InputError(f"{name} has {len(column):,} samples, but X has {len(samples):,} rows.")
    return column.set_axis(samples)
