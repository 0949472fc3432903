"""Gives qPCR cycles the sign that they had in training, where a file's reader negates them."""

import numpy as np

from genevote.arrays import Floats

LAST_CYCLE = 40  # of the usual run. A signal after it is noise
# A fixed Ct, so that no sample's value depends on another's. A round one would pass for a gap code.
NOT_DETECTED = LAST_CYCLE + 0.5
EARLIEST_CT, LATEST_CT = 4, 50
NEARLY_ALL = 0.9
LEAST_MEAN_CT = 15  # a sample's logs of expression are lower


def ct_sign(training_means: Floats) -> int:
    """1 if the training data were Cts, -1 if they were negated ones, and else 0."""
    means = training_means[np.newaxis]
    return int(_are_cts(means)[0]) - int(_are_cts(-means)[0])


def with_sign(sign: int, values: Floats) -> Floats:
    """Each row by itself. With a `ct_sign` of 0, nothing changes."""
    if sign < 0:
        capped = np.where(values >= LAST_CYCLE, NOT_DETECTED, values)
        return np.where(_are_cts(values)[:, np.newaxis], -capped, values)
    if sign > 0:
        return np.where(_are_cts(-values)[:, np.newaxis], -values, values)
    return values


def _are_cts(values: Floats) -> np.ndarray:
    in_range = (values >= EARLIEST_CT) & (values <= LATEST_CT)
    count = in_range.sum(axis=1)
    total = np.where(in_range, values, 0).sum(axis=1)
    return (count >= NEARLY_ALL * (~np.isnan(values)).sum(axis=1)) & (total > LEAST_MEAN_CT * count)
