"""Which samples are one patient's: by a column, by their ids, or by both ids and likeness."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from genevote.arrays import Floats
from genevote.cohort import labels
from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.names import find_name, folded
from genevote.cohort.patient_ids import (
    FEWEST_PATIENTS,
    barcode_patient,
    could_be_patients,
    readings,
)
from genevote.cohort.replicates import linked, repeats
from genevote.cohort.resemblance import CLOSE, distances_between, profiles, resemblance
from genevote.errors import first_few

NO_GROUPS = "none"
PAIRS_TO_JUDGE = 200


def with_patients(cohort: Cohort, asked: str | None) -> Cohort:
    """Group by `group=`, or else by what the notes and ids show. Barcodes always group."""
    notes = cohort.note_columns()
    is_declined = asked == NO_GROUPS and find_name(asked, list(notes)) is None
    if column := (None if is_declined else asked or _patient_column(cohort)):
        patients = pd.Series(labels.note(notes, "group", column), cohort.X.index)
        cohort = replace(cohort, patients=patients)
    elif cohort.patients is None:
        unnamed = pd.Series("", cohort.X.index)
        cohort = replace(cohort, patients=unnamed if cohort.groups is None else cohort.groups)
    if is_declined:
        own = pd.Series(cohort.X.index, cohort.X.index, name="sample")
        cohort = _grouped_by(cohort, own)
    elif asked:
        cohort = _by_column(cohort, asked, labels.note(notes, "group", asked))
        if cohort.groups is not None and cohort.groups.is_unique:
            text = f"group={asked} groups nothing: every sample has a value of its own."
            cohort = cohort.noting(Finding(text, warning=True))
    elif cohort.groups is None:
        cohort = _guessed(cohort)
    samples = cohort.sample_ids
    if pairs := repeats([re.sub(r"__\d+$", "", sample) for sample in samples]):
        cohort = linked(cohort, pairs)
    barcodes = [barcode_patient(sample) or sample for sample in samples]
    if any(cohort.units[a] != cohort.units[b] for a, b in repeats(barcodes)):
        cohort = _by_ids(cohort, barcodes, "barcodes", "")
    return cohort


def _patient_column(cohort: Cohort) -> str | None:
    """The note that is named like a column of patients; of several, one whose values repeat."""
    found = []
    for name, cells in cohort.note_columns().items():
        known = [cell for cell in cells if not words.is_missing(cell)]
        count = len(set(known))
        # `case` may just as well hold 0 and 1.
        fewest = 2 if words.means(words.PATIENT, name) else FEWEST_PATIENTS
        if words.means(words.PATIENT_OR_KIN, name) and count >= fewest:
            found.append((count == len(known), not words.means(words.PATIENT, name), name))
    return min(found, key=lambda entry: entry[:2])[2] if found else None


def _guessed(cohort: Cohort) -> Cohort:
    notes, column = cohort.note_columns(), _patient_column(cohort)
    if column and repeats(labels.read_groups(notes[column], cohort.X.index).tolist()):
        text = f"Samples of one '{column}' stay in one fold; group= names another column."
        return _by_column(cohort, column, notes[column]).noting(Finding(text))
    points = None
    for source, patients, is_plain in _candidates(cohort, column):
        if not is_plain and points is None:
            points = profiles(cohort.values)
        if is_plain or _are_alike(cohort, points, patients):
            escape = f" group= names a column instead, and group={NO_GROUPS} parts them."
            return _by_ids(cohort, patients, source, escape)
    return cohort


def _candidates(cohort: Cohort, column: str | None) -> Iterator[tuple[str, list[str], bool]]:
    """Where patients may be spelled, each sample's patient, and whether that needs no proof."""
    notes = cohort.note_columns()
    # A barcode says by itself whose it is, and its other parts only look like specimens.
    if not any(map(barcode_patient, cohort.sample_ids)):
        for reading in readings(cohort.sample_ids):
            yield "ids", reading.patients, reading.is_plain
    for name in [name for name in (column, "title") if name in notes]:
        for reading in readings(notes[name]):
            yield f"'{name}'", reading.patients, reading.is_plain
    for name, cells in notes.items():  # a column of patients under a name of the user's own
        patients = labels.read_groups(cells, cohort.X.index).tolist()
        if could_be_patients(patients) and not words.means(words.BATCH, name):
            yield f"'{name}'", patients, False


def _are_alike(cohort: Cohort, points: Floats | None, patients: list[str]) -> bool:
    assert points is not None
    firsts, later = np.array(repeats(patients)[:PAIRS_TO_JUDGE]).T
    distances = distances_between(points[later], points)
    distances[np.arange(len(later)), later] = np.nan
    codes = np.zeros(len(points), dtype=int) if cohort.y is None else cohort.codes
    found = resemblance(distances, firsts, codes)
    return found.is_shown and found.rank < CLOSE


def _by_column(cohort: Cohort, name: str, cells: list[str]) -> Cohort:
    return _grouped_by(cohort, labels.read_groups(cells, cohort.X.index).rename(name))


def _by_ids(cohort: Cohort, patients: list[str], source: str, escape: str) -> Cohort:
    samples = cohort.X.index
    examples = first_few((f"{samples[a]} with {samples[b]}" for a, b in repeats(patients)), 2)
    text = f"By their {source}, samples share patients and stay in one fold: {examples}.{escape}"
    groups = pd.Series(list(map(folded, patients)), samples, name=f"patients by their {source}")
    return _grouped_by(cohort, groups).noting(Finding(text))


def _grouped_by(cohort: Cohort, groups: pd.Series) -> Cohort:
    """Earlier groups stay whole."""
    earlier = [] if cohort.groups is None else repeats(cohort.units.tolist())
    cohort = replace(cohort, groups=groups)
    apart = [(a, b) for a, b in earlier if cohort.units[a] != cohort.units[b]]
    return linked(cohort, apart) if apart else cohort
