"""Samples that are not independent, although no one said so."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from genevote.arrays import Floats, Ints
from genevote.data.cohort import Cohort, Finding
from genevote.errors import first_few


def group_replicates(cohort: Cohort) -> Cohort:
    """Put identical samples into one group."""
    pairs = _identical_pairs(cohort.values)
    pairs = pairs[cohort.units[pairs[:, 0]] != cohort.units[pairs[:, 1]]]
    if not len(pairs):
        return cohort
    samples = cohort.X.index
    named = first_few(f"{samples[a]} = {samples[b]}" for a, b in pairs)
    finding = Finding(f"Identical samples stay in one fold: {named}.")
    return replace(
        cohort, groups=_merged_groups(cohort, pairs), findings=(*cohort.findings, finding)
    )


def _identical_pairs(values: Floats) -> Ints:
    first_with: dict[bytes, int] = {}
    firsts = [first_with.setdefault((row + 0.0).tobytes(), i) for i, row in enumerate(values)]
    return np.array([(a, b) for b, a in enumerate(firsts) if a != b], dtype=int).reshape(-1, 2)


def _merged_groups(cohort: Cohort, pairs: Ints) -> pd.Series:
    units, size = cohort.units, cohort.units.max() + 1
    links = coo_array((np.ones(len(pairs)), tuple(units[pairs].T)), shape=(size, size))
    merged = connected_components(links, directed=False)[1][units]
    names = cohort.X.index if cohort.groups is None else cohort.groups
    return pd.Series(list(names), cohort.X.index, name="group").groupby(merged).transform("first")
