"""Tables that give each sample several columns, as S1.AVG_Signal and S1.BEAD_STDERR are."""

import re

import numpy as np

from genevote.arrays import Mask
from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Finding
from genevote.cohort.names import folded
from genevote.io.grid import Grid
from genevote.io.layers import chosen_layer, layer_finding

MEASURE = rf"{words.EXPRESSION_MEASURE.pattern}|{words.QUALITY_MEASURE.pattern}"
IN_A_NAME = re.compile(rf"^({MEASURE})(?:[ ._:-]|$)|[ ._:-]({MEASURE})$", re.IGNORECASE)
WHOLE_CELL = re.compile(MEASURE, re.IGNORECASE)
FIRST_CHOICE = re.compile(r"avg.signal|((raw|read|expected).)?counts?", re.IGNORECASE)


def other_measures(
    grid: Grid, is_sample: Mask, layer: str | None
) -> tuple[Mask, str | None, list[Finding]]:
    """The columns that hold another measure of a sample, and the measure that is taken."""
    measures = _measures(grid)
    found = list(dict.fromkeys(measures[is_sample]))
    offered = [name for name in found if words.EXPRESSION_MEASURE.fullmatch(name)]
    if len(found) < 2 or not offered or (measures[is_sample] == "").mean() > 0.5:
        return np.zeros_like(is_sample), None, []
    chosen = chosen_layer(offered, layer, next(filter(FIRST_CHOICE.fullmatch, offered), None))
    finding = layer_finding(chosen, [name for name in found if name], "each sample's")
    return is_sample & (measures != chosen), chosen, [finding]


def _measures(grid: Grid) -> np.ndarray:
    """From each column's name, or as in TCGA's Firehose, from a second header row."""
    matches = map(IN_A_NAME.search, grid.header)
    measures = [folded(match[1] or match[2]) if match else "" for match in matches]
    if not any(measures) and grid.is_text[0, 1:].all():
        below = grid.row(0, np.arange(len(grid.header)))
        measures = [folded(cell) if WHOLE_CELL.fullmatch(cell) else "" for cell in below]
    return np.array(measures, dtype=object)
