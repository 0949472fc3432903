"""Samples that are not independent, although no one said so."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from genevote.arrays import Floats, Ints
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.resemblance import distances_between, profiles
from genevote.errors import first_few

MOST_COPIES = 10
ROWS_AT_ONCE = 1000  # of the distances between samples
# How near samples must be, as a share of the distance to the nearest sample outside their set.
COPIES, UNMISTAKABLE, SUSPICIOUS = 0.1, 0.55, 0.9
# Normal tissue is alike from person to person. A set that is much of one class is such a tissue.
SMALLEST_TISSUE, TISSUE_SHARE = 4, 0.25
# A few loose pairs arise among any samples. So many, as a number and a share, are a design.
FEWEST_PAIRED, MANY_PAIRED, NEARLY_ALL_PAIRED = 6, 0.4, 0.8
BY_CHANCE = 0.01  # how often a cohort of independent samples may hold an unmistakable set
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
    if len(np.unique(pairs)) >= max(FEWEST_PAIRED, MANY_PAIRED * len(samples)):
        text = (
            f"{len(np.unique(pairs)):,} samples seem to come in pairs or sets, such as "
            f"{first_few((f'{samples[a]} with {samples[b]}' for a, b in pairs), 3)}. These stay "
            "in one fold, but others may have gone unseen: name the patients with group=."
        )
        cohort = linked(cohort, pairs).noting(Finding(text, warning=True))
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
    by_chance = (BY_CHANCE / len(rows)) ** (growth / np.log(2))
    sure: Pairs = []
    likely: Pairs = []
    tissues: Pairs = []
    for first, size in zip(*np.nonzero(ratios < SUSPICIOUS), strict=True):
        members = np.sort([first, *neighbours[first, : size + 1]])
        if first != members[0] or not np.isin(neighbours[members, : size + 1], members).all():
            continue
        share = _share_of_a_class(cohort, rows[members])
        ratio, pairs = ratios[members, size].max(), [(rows[first], b) for b in rows[members[1:]]]
        is_tissue = len(members) >= SMALLEST_TISSUE and share >= TISSUE_SHARE and ratio > COPIES
        if ratio < min(UNMISTAKABLE, by_chance) and share < 1:
            (tissues if is_tissue else sure).extend(pairs)
        elif ratio < min(SUSPICIOUS, by_chance**0.25) and share < 1 and not is_tissue:
            likely += pairs
    # Sets that hold nearly every sample are the study's design, however loose each one is.
    everything = sure + likely + tissues
    is_design = len(np.unique(everything)) >= max(2 * FEWEST_PAIRED, NEARLY_ALL_PAIRED * len(rows))
    if is_design and _leaves_enough(cohort, everything):
        return everything, []
    return sure, likely


def _leaves_enough(cohort: Cohort, pairs: Pairs) -> bool:
    """No study has a class of one or two patients, so such sets are kinds of tissue."""
    if cohort.y is None:
        return True
    return pd.Series(linked(cohort, pairs).units).groupby(cohort.codes).nunique().min() > 2


def _neighbours(values: Floats, count: int) -> tuple[Floats, Ints]:
    """Each sample's nearest others, and how far they are."""
    points, distances, neighbours = profiles(values), [], []
    for start in range(0, len(points), ROWS_AT_ONCE):
        block = distances_between(points[start : start + ROWS_AT_ONCE], points)
        np.fill_diagonal(block[:, start:], np.inf)
        neighbours.append(np.argsort(block, axis=1)[:, :count].copy())
        distances.append(np.take_along_axis(block, neighbours[-1], axis=1))
    return np.maximum(np.vstack(distances), 1e-5), np.vstack(neighbours)


def _share_of_a_class(cohort: Cohort, members: Ints) -> float:
    """0 for a set that has several classes."""
    if cohort.y is None or np.ptp(cohort.codes[members]) > 0:
        return 0.0
    return len(members) / (cohort.codes == cohort.codes[members[0]]).sum()
