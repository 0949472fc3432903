"""Transforms that need nothing but the sample itself, so that new samples are treated alike."""

import numpy as np

from genevote.arrays import Floats
from genevote.errors import unknown

TRANSFORMS = {
    "none": "none",
    "log2": "log2, which is log2(1 + value)",
    "log_cpm": "log_cpm, which is log2(1 + counts per million of the sample's total)",
}
HIGHEST_LOG = 30.0  # no logged expression value is larger
FEWEST_GENES_FOR_A_LIBRARY = 20  # the total of fewer says more about those genes than about depth


def transformed(values: Floats, transform: str) -> Floats:
    if transform not in TRANSFORMS:
        raise unknown("transform", transform, TRANSFORMS)
    if transform == "none":
        return values
    if transform == "log_cpm":
        totals = np.nansum(values, axis=1, keepdims=True)
        values = values * (1e6 / np.where(totals > 0, totals, np.inf))
    return np.log2(1 + np.maximum(values, 0))
