"""Which samples of a validation come from patients that the model was trained on."""

import re

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Mask
from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.names import folded
from genevote.cohort.patient_ids import barcode_patient, specimen_patient
from genevote.cohort.resemblance import resemblance
from genevote.errors import InputError, first_few

# Ids that any study might give: 12, P12, patient_012.
RUNNING_NUMBER = re.compile(r"[a-z]{0,8}[ ._-]?\d{1,4}")


def patient_table(cohort: Cohort) -> pd.DataFrame:
    """Each sample's `patient`, `label` and `row` in the matrix."""
    patients = [""] * len(cohort.X) if cohort.patients is None else cohort.patients.fillna("")
    columns = {"sample": cohort.sample_ids, "patient": list(map(str, patients))}
    return pd.DataFrame(columns | {"label": cohort.labels, "row": range(len(cohort.X))})


def of_training_patients(
    new: pd.DataFrame, training: pd.DataFrame, distances: Floats | None, same: bool | None
) -> tuple[Mask, list[Finding]]:
    """Given two patient tables and the distances between their rows. `same` is `same_patients=`.

    Ids that are equal may still be two studies' numbering, so the samples' likeness decides.
    """
    if same is False:
        return np.zeros(len(new), dtype=bool), []
    barcodes = _partners(_barcodes(new), _barcodes(training))
    named = _partners(_patients(new), _patients(training))
    # Equal sample ids are so common that they count only where the values agree.
    by_sample = _partners(_patients(new, or_sample=True), _patients(training, or_sample=True))
    partners = named if (named >= 0).any() else by_sample
    shared = (partners >= 0) & (barcodes < 0)
    ids = sorted(set(np.array(_patients(new, or_sample=True))[shared]))
    is_numbering = all(RUNNING_NUMBER.fullmatch(patient) for patient in ids)
    if not ids or same or (partners is named and not is_numbering):
        return shared | (barcodes >= 0), []

    likeness = None
    if distances is not None:
        classes = pd.factorize(training["label"])[0]
        likeness = resemblance(distances[shared], partners[shared], classes)
    if likeness and likeness.is_shown:
        return shared | (barcodes >= 0), []
    if partners is not named:
        return barcodes >= 0, []
    if likeness and likeness.is_ruled_out:
        text = (
            f"{len(ids):,} patient ids are also in the training data, but their samples are not "
            "alike, so they are taken for other patients. same_patients=true leaves them out."
        )
        return barcodes >= 0, [Finding(text)]
    raise InputError(
        f"These patient ids are also in the training data: {first_few(ids)}. The values cannot "
        "show whether they are the same people. Add same_patients=true to leave them out, or "
        "same_patients=false if this study has a numbering of its own."
    )


def _barcodes(table: pd.DataFrame) -> list[str]:
    rows = zip(table["sample"], table["patient"], strict=True)
    return [barcode_patient(sample) or barcode_patient(patient) or "" for sample, patient in rows]


def _patients(table: pd.DataFrame, *, or_sample: bool = False) -> list[str]:
    """As the column names them, else as the sample ids do; empty where neither does."""
    names = []
    for sample, patient in zip(table["sample"], table["patient"], strict=True):
        name = specimen_patient(sample) if words.is_missing(patient) else folded(patient)
        names.append(name or (folded(sample) if or_sample else ""))
    return names


def _partners(new: list[str], training: list[str]) -> np.ndarray:
    """For each new name, a row of the training data that has it, or −1."""
    row_of = {name: row for row, name in enumerate(training) if name}
    return np.array([row_of.get(name, -1) for name in new], dtype=int)
