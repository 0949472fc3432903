"""Tables of qPCR cycles. A lower Ct is more RNA, so each is negated.

Negated values do not look like Cts, so a table that was read before is not turned over again.
"""

import re
from dataclasses import replace

import numpy as np

from genevote.arrays import Floats, Mask
from genevote.cohort.cohort import Finding
from genevote.io.grid import Grid
from genevote.io.matrix import Matrix
from genevote.models.ct import EARLIEST_CT, LAST_CYCLE, LATEST_CT, NEARLY_ALL, NOT_DETECTED

UNDETECTED = re.compile(
    r"undet(\.|ermined|ected)?|no (ct|cq|amp(lification)?)|not detected|> ?\d\d", re.IGNORECASE
)
FAILED = (0, 999)  # what some instruments write in place of Undetermined
# The median Ct is above this, and the median log of expression is below. Where cells say
# Undetermined, less is asked, as samples may have been amplified beforehand.
USUAL_CT, USUAL_CT_IF_MARKED = 20, 10
MOST_ASSAYS = 2000  # the largest plates have about 1,100


def with_undetected(grid: Grid) -> tuple[Grid, bool]:
    """The grid with a Ct for each Undetermined, and whether there was one."""
    if not grid.is_text.any() or not _are_cycles(grid.numbers, USUAL_CT_IF_MARKED):
        return grid, False
    rows, columns = np.nonzero(grid.is_text)
    marked = np.zeros_like(grid.is_text)
    marked[rows, columns] = [
        UNDETECTED.fullmatch(cell.strip()) is not None for cell in grid.typed(rows, columns)
    ]
    # Among other words, as in a column of labels, it is one more word.
    other_words, has_number = grid.is_text & ~marked, ~np.isnan(grid.numbers)
    of_words = other_words.any(axis=0) & ~has_number.any(axis=0)
    marked[:, of_words] = False
    marked[other_words[:, ~of_words].any(axis=1) & ~has_number.any(axis=1)] = False
    numbers = np.where(marked, NOT_DETECTED, grid.numbers)
    return replace(grid, numbers=numbers, is_text=grid.is_text & ~marked), bool(marked.any())


def as_expression(matrix: Matrix, asked: bool | None) -> Matrix:
    """`asked` is `ct=`. Without it, the values tell."""
    values = matrix.values
    if asked is False or (asked is None and not _looks_like_cts(matrix)):
        return matrix
    if not _are_cycles(values, USUAL_CT_IF_MARKED):
        text = (
            "The values are taken for differences of Ct, and negated, so that more RNA is higher."
        )
        return replace(matrix, values=-values, findings=(*matrix.findings, Finding(text)))
    failed = np.isin(values, FAILED)
    measured = ~failed & ~np.isnan(values)
    # Other columns are clinical, and stay as they are.
    is_assay = _in_range(values).sum(axis=0) >= NEARLY_ALL * measured.sum(axis=0)
    undetected = (failed | (values >= LAST_CYCLE)) & is_assay
    negated = np.where(is_assay, -np.where(undetected, NOT_DETECTED, values), values)
    text = (
        "The values are taken for Ct, and negated, so that more RNA is higher; ct=false keeps "
        f"them. {undetected.sum():,} are below detection, and count as Ct {NOT_DETECTED}."
    )
    return replace(matrix, values=negated, findings=(*matrix.findings, Finding(text)))


def _looks_like_cts(matrix: Matrix) -> bool:
    values = matrix.values
    if matrix.has_undetected and (values == NOT_DETECTED).any():
        return True
    if matrix.is_counts or values.shape[1] > MOST_ASSAYS or not _are_cycles(values, USUAL_CT):
        return False
    cycles = values[(values > 0) & (values < LAST_CYCLE)]
    return bool((cycles % 1 > 0).sum() > len(cycles) / 2)


def _are_cycles(values: Floats, least_median: float) -> bool:
    if min(values.shape) > MOST_ASSAYS:
        return False
    some = values[:: 1 + len(values) // MOST_ASSAYS, :: 1 + values.shape[1] // MOST_ASSAYS]
    measured = some[~np.isnan(some) & ~np.isin(some, FAILED)]
    if not len(measured):
        return False
    return bool(_in_range(measured).mean() >= NEARLY_ALL and np.median(measured) >= least_median)


def _in_range(values: Floats) -> Mask:
    return (values >= EARLIEST_CT) & (values <= LATEST_CT)
