"""Transforms that need nothing but the sample itself, so that new samples are treated alike."""

import numpy as np

from genevote.arrays import Floats
from genevote.errors import unknown

TRANSFORMS = {
    "none": "none",
    "log2": "log2, which is log2(1 + value)",
    "log_cpm": "log_cpm, which is log2(1 + counts per million of the sample's total)",
}
PSEUDOCOUNT, PER_MILLION = 1.0, 1e6
HIGHEST_LOG = 30.0  # no logged expression value is larger
FEWEST_GENES_FOR_A_LIBRARY = 20  # the total of fewer says more about those genes than about depth
MOST_REFERENCES = 20  # genes that stand for the total
MOST_REFERENCES_LACKING = 0.5  # the share of them that a sample can do without


def transformed(values: Floats, transform: str) -> Floats:
    if transform not in TRANSFORMS:
        raise unknown("transform", transform, TRANSFORMS)
    if transform == "none":
        return values
    return logged(values, PSEUDOCOUNT, PER_MILLION if transform == "log_cpm" else None)


def logged(values: Floats, pseudocount: float, total: float | None) -> Floats:
    if total is not None:
        values = per_total(values, np.nansum(values, axis=1), total)
    return np.log2(pseudocount + np.maximum(values, 0))


def per_total(counts: Floats, totals: Floats, total: float) -> Floats:
    return counts * (total / np.where(totals > 0, totals, np.inf))[:, None]
