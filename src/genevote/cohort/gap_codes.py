"""Numbers that a table may use in place of an empty cell, such as -999, or 0 among logs."""

import numpy as np

from genevote.arrays import Floats

GENES_TO_JUDGE, FEWEST_VALUES = 2000, 100
# A floor or a ceiling has measurements right beside it. A code has none, for this many times
# the spread of the middle half of the values.
EMPTY_STRETCH = 2
# Among log ratios, 0 is in the midst, and only its frequency shows.
SPIKE, LEAST_SHARE = 20, 0.005


def gap_codes(raw: Floats) -> list[float]:
    """
    >>> logs = np.linspace(4, 12, 200).reshape(20, 10)
    >>> gap_codes(np.where(logs < 5, -999, logs)), gap_codes(logs.clip(min=5))
    ([-999.0], [])
    """
    values = raw[:, :: 1 + raw.shape[1] // GENES_TO_JUDGE]
    is_varied = np.fmax.reduce(values) > np.fmin.reduce(values)
    values = values[:, is_varied]
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(levels) < FEWEST_VALUES:
        return []
    low, high = np.quantile(levels, [0.25, 0.75])
    stretch, width = EMPTY_STRETCH * (high - low), levels[-2] - levels[1]
    codes = []
    if counts[0] > 1 and levels[1] - levels[0] > stretch and _is_round(levels[0]):
        codes.append(levels[0])
    is_zero = levels == 0
    least = max(SPIKE * counts[~is_zero].max(), LEAST_SHARE * counts.sum())
    if low < 0 < high and counts[is_zero].sum() > least:
        codes.append(0)
    if counts[-1] > 1 and levels[-1] - levels[-2] > width and _is_round(levels[-1]):
        codes.append(levels[-1])
    return [float(code) for code in codes]


def _is_round(value: float) -> bool:
    """As a person would type it. The log of a pseudocount is not."""
    return float(value).is_integer()
