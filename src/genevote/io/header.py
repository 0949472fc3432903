"""Whether a table's first row names its columns, or is already data."""

import re
from collections import Counter

import numpy as np

from genevote.cohort import vocabulary as words
from genevote.cohort.gene_ids import is_known_gene, series_of
from genevote.errors import InputError
from genevote.io.grid import Grid

MEASUREMENT = re.compile(r"[+-]?(\d*[.,]\d+(e[+-]?\d+)?|\d+e[+-]\d+)|-\d+", re.IGNORECASE)
WHOLE = re.compile(r"0|[1-9]\d*")
MOST_TEXT_COLUMNS = 4  # ids and a label, beside the numbers of a table without a header


def refuse_values_as_header(grid: Grid) -> None:
    if _holds_measurements(grid.header) or _holds_counts(grid):
        raise InputError("Its first row holds values. Add a header row that names the columns.")


def _holds_measurements(header: list[str]) -> bool:
    count = sum(MEASUREMENT.fullmatch(name) is not None for name in header)
    return count > len(header) / 2 or 0 < count == len(header) - 1


def _holds_counts(grid: Grid) -> bool:
    """Whole numbers may be ids too, so the row's other cells and the order have to tell."""
    is_whole = np.array([WHOLE.fullmatch(name) is not None for name in grid.header])
    others = np.flatnonzero(~is_whole)
    if len(others) > MOST_TEXT_COLUMNS or len(others) > len(is_whole) / 2:
        return False
    if len(others):
        return all(_belongs_below(grid.header[column], grid.column(column)) for column in others)
    numbers = np.array(grid.header, dtype=float)
    is_numbered = bool((np.diff(numbers) > 0).all())
    return not is_numbered and not (grid.numbers % 1 > 0).any()


def _belongs_below(name: str, cells: list[str]) -> bool:
    """Whether a header cell is one more of the ids or labels in its column."""
    if not name:
        return False
    if name in cells or is_known_gene(name) or words.means(words.COUNTER_SUMMARY, name):
        return True
    series = Counter(map(series_of, cells))
    return "#" in series_of(name) and series[series_of(name)] > len(cells) / 2
