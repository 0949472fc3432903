"""Samples that are not independent, although no one said so."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from genevote.arrays import Floats, Ints
from genevote.data.cohort import Cohort, Finding
from genevote.errors import first_few
from genevote.models.scaling import standard
from genevote.models.transform import FEWEST_GENES_FOR_A_LIBRARY

MOST_COPIES = 10
GENES_TO_COMPARE = 4000
# How near samples must be, as a share of the distance to the nearest sample outside their set.
UNMISTAKABLE, SUSPICIOUS = 0.55, 0.9
Pairs = list[tuple[int, int]]


def group_replicates(cohort: Cohort, *, near_copies: bool = True) -> Cohort:
    """Group identical samples and unmistakable replicates, and report weaker pairing."""
    samples = cohort.X.index
    identical = _identical_pairs(cohort.raw)
    if pairs := _apart(cohort, identical):
        named = first_few(f"{samples[a]} = {samples[b]}" for a, b in pairs)
        cohort = linked(cohort, pairs).noting(
            Finding(f"Identical samples stay in one fold: {named}.", True)
        )
    if not near_copies:
        return cohort
    sure, likely = _close_pairs(
        cohort, np.delete(np.arange(len(samples)), [b for _, b in identical])
    )
    if pairs := _apart(cohort, sure):
        named = first_few(f"{samples[a]} ≈ {samples[b]}" for a, b in pairs)
        text = (
            f"Near copies stay in one fold, as replicates: {named}. "
            "find_replicates=false parts them."
        )
        cohort = linked(cohort, pairs).noting(Finding(text, warning=True))
    pairs = _apart(cohort, likely)
    if len(np.unique(pairs)) >= max(6, 0.4 * len(samples)):
        text = (
            f"{len(np.unique(pairs)):,} samples seem to come in pairs or sets, such as "
            f"{first_few((f'{samples[a]} with {samples[b]}' for a, b in pairs), 3)}. If they share "
            "patients, name these with group=, or the scores will be too high."
        )
        cohort = cohort.noting(Finding(text, warning=True))
    return cohort


def linked(cohort: Cohort, pairs: Pairs) -> Cohort:
    """The cohort with the groups of each pair's samples merged."""
    units, size = cohort.units, cohort.units.max() + 1
    links = coo_array((np.ones(len(pairs)), tuple(units[np.array(pairs)].T)), shape=(size, size))
    merged = connected_components(links, directed=False)[1][units]
    names = cohort.X.index if cohort.groups is None else cohort.groups
    title = "replicates" if cohort.groups is None else f"{cohort.groups.name} and replicates"
    groups = pd.Series(list(names), cohort.X.index, name=title).groupby(merged).transform("first")
    return replace(cohort, groups=groups)


def repeats(keys: Sequence[Hashable]) -> Pairs:
    """Each repeat of a key, with the place where that key first stood."""
    first: dict[Hashable, int] = {}
    firsts = [first.setdefault(key, place) for place, key in enumerate(keys)]
    return [(a, b) for b, a in enumerate(firsts) if a != b]


def _identical_pairs(values: Floats) -> Pairs:
    return repeats([hashlib.sha1((row + 0.0).data).digest() for row in values])  # −0 + 0 is 0


def _apart(cohort: Cohort, pairs: Pairs) -> Pairs:
    return [(a, b) for a, b in pairs if cohort.units[a] != cohort.units[b]]


def _close_pairs(cohort: Cohort, rows: Ints) -> tuple[Pairs, Pairs]:
    """Sets of samples that are each other's nearest, with a gap to all others: sure, and likely."""
    most = min(MOST_COPIES, len(rows) // 3)
    if most < 2:
        return [], []
    distances, neighbours = _neighbours(cohort.values[rows], min(4 * most, len(rows) - 1))
    ratios = distances[:, : most - 1] / distances[:, 1:most]
    # Where samples spread in few dimensions, near neighbours arise by chance.
    growth = np.median(np.log(distances[:, -1] / distances[:, distances.shape[1] // 2 - 1]))
    by_chance = (0.01 / len(rows)) ** (growth / np.log(2))
    sure: Pairs = []
    likely: Pairs = []
    for first, size in zip(*np.nonzero(ratios < SUSPICIOUS), strict=True):
        members = np.sort([first, *neighbours[first, : size + 1]])
        if first != members[0] or not np.isin(neighbours[members, : size + 1], members).all():
            continue
        if _is_a_whole_class(cohort, rows[members]):
            continue
        ratio, pairs = ratios[members, size].max(), [(rows[first], b) for b in rows[members[1:]]]
        if ratio < min(UNMISTAKABLE, by_chance):
            sure += pairs
        elif ratio < min(SUSPICIOUS, by_chance**0.25):
            likely += pairs
    # Sets that hold nearly every sample are the study's design, however loose each one is.
    pervasive = len(np.unique(sure + likely)) >= max(12, 0.8 * len(rows))
    return (sure + likely, []) if pervasive else (sure, likely)


def _neighbours(values: Floats, count: int) -> tuple[Floats, Ints]:
    values = values[:, :: 1 + values.shape[1] // GENES_TO_COMPARE]
    # arcsinh, so that a few extreme values do not decide a distance.
    profiles = np.arcsinh(standard(values).apply(values))
    if profiles.shape[1] >= FEWEST_GENES_FOR_A_LIBRARY:  # replicates may differ in brightness
        profiles = normalize(profiles - profiles.mean(axis=1, keepdims=True))
    distances, neighbours = (
        NearestNeighbors(n_neighbors=count, algorithm="brute").fit(profiles).kneighbors()
    )
    return np.maximum(distances, 1e-5), neighbours


def _is_a_whole_class(cohort: Cohort, members: Ints) -> bool:
    if cohort.y is None:
        return False
    return np.array_equal(np.flatnonzero(cohort.codes == cohort.codes[members[0]]), members)
