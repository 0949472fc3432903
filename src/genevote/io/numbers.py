"""From the text of cells to numbers, with either decimal mark."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from genevote.arrays import Floats, Mask
from genevote.errors import InputError

MISSING = ["", "na", "n/a", "nan", "null", "none", "?", "-", ".", "#n/a", "#na", "<na>"]
MARKS = {"point": (".", ","), "comma": (",", ".")}  # the decimal mark, then the thousands mark
BLANKS = " '\u00a0\u202f"  # the other marks between thousands
CELLS_TO_JUDGE = 200_000
STRAY_CELLS = 0.01  # of the cells with a mark: so few that need one reading may be typing errors
NEARLY_EVERY_CELL = 0.7


def _pattern(decimal: str) -> str:
    mark, thousands = MARKS[decimal]
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands}{BLANKS}]\d{{3}})+)"
    return rf"(?i)^[+\-−]?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?|inf|infinity)$"


def _matches(cells: pa.Array, pattern: str) -> Mask:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def count_numbers(cells: list[str]) -> int:
    array = pc.utf8_trim_whitespace(pa.array(cells, pa.string()))
    return int((_matches(array, _pattern("point")) | _matches(array, _pattern("comma"))).sum())


def decimal_mark(cells: pa.Array) -> str:
    """The mark that more cells need. Where only cells like 1,234 could tell, the user must."""
    if len(cells) > CELLS_TO_JUDGE:
        cells = cells.take(np.random.default_rng(0).integers(len(cells), size=CELLS_TO_JUDGE))
    point, comma = (_matches(cells, _pattern(decimal)) for decimal in MARKS)
    only_point, only_comma = (point & ~comma).sum(), (comma & ~point).sum()
    marked = point & comma & _matches(cells, "[.,]")
    if max(only_point, only_comma) > STRAY_CELLS * marked.sum() or not marked.any():
        return "comma" if only_comma > only_point else "point"
    example = cells[int(marked.argmax())].as_py()
    # With three fixed decimals nearly every number has a point; with thousands, small ones have
    # none.
    if "." in example and marked.sum() > NEARLY_EVERY_CELL * point.sum():
        return "point"
    raise InputError(
        f"'{example}' could have decimals or thousands. Name the decimal mark with decimal=point "
        "or decimal=comma."
    )


def parse_numbers(cells: pa.Array, decimal: str) -> tuple[Floats, Mask]:
    """Each cell's number or NaN, and whether it is text that does not stand for a missing value."""
    is_number = _matches(cells, _pattern(decimal))
    digits, (mark, thousands) = cells.filter(is_number), MARKS[decimal]
    text = digits.buffers()[2].to_pybytes()  # all cells at once, which is quick to search
    for old, new in [*((sign, "") for sign in thousands + BLANKS), (mark, "."), ("−", "-")]:
        if old != new and old.encode() in text:
            digits = pc.replace_substring(digits, old, new)
    numbers, is_text = np.full(len(cells), np.nan), ~is_number
    numbers[is_number] = pc.cast(digits, pa.float64()).to_numpy()
    is_missing = pc.is_in(pc.utf8_lower(cells.filter(is_text)), pa.array(MISSING, cells.type))
    is_text[is_text] = ~is_missing.to_numpy(zero_copy_only=False)
    return numbers, is_text
