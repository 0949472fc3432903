"""A covariate's cells as numbers: the number itself, or that of its level."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Mask
from genevote.cohort.names import folded
from genevote.cohort.vocabulary import is_missing

DECIMAL_COMMA = re.compile(r"-?\d+,(\d{1,2}|\d{4,})")  # three digits may be thousands


def as_text(cells: Iterable[object]) -> list[str]:
    """Folded, and empty for a gap."""
    texts = ["" if pd.isna(cell) else str(cell) for cell in cells]
    return ["" if is_missing(text) else folded(text) for text in texts]


def numbers(texts: list[str]) -> Floats:
    """NaN for what is no finite number."""
    spelled = [text.replace(",", ".") if DECIMAL_COMMA.fullmatch(text) else text for text in texts]
    values = pd.to_numeric(pd.Series(spelled, dtype=object), errors="coerce").to_numpy(dtype=float)
    return np.where(np.isinf(values), np.nan, values)


def levels_of(cells: Iterable[object]) -> list[str]:
    """A categorical covariate's values, or none for a numeric one."""
    texts = sorted(set(as_text(cells)) - {""})
    return texts if np.isnan(numbers(texts)).any() else []


def coded(cells: Iterable[object], levels: list[str]) -> tuple[Floats, Mask]:
    """The values, and which cells are neither a value nor a gap."""
    texts = as_text(cells)
    if levels:
        # Whole numbers become floats in a column with gaps.
        codes = {f"{level}.0": code for code, level in enumerate(levels)}
        codes |= {level: code for code, level in enumerate(levels)}
        values = np.array([codes.get(text, np.nan) for text in texts], dtype=float)
    else:
        values = numbers(texts)
    return values, np.isnan(values) & np.array([text != "" for text in texts], dtype=bool)
