"""One patient's samples stay together, and other people's do not."""

import numpy as np
import pandas as pd
import pytest
from support import simulated, write_cohort

from genevote import Cohort, load_cohort

PATIENT, SECOND = np.arange(40) // 2, np.arange(40) % 2
UNLIKE = simulated(40, 300, shift=0).X
ALIKE = UNLIKE + 0.45 * np.repeat(simulated(20, 300, shift=0, seed=1).values, 2, axis=0)


@pytest.fixture
def units(tmp_path):
    def units(X, ids=None, notes=None, **keys):
        X = (
            X
            if ids is None
            else X.set_axis([ids(n + 1, k) for n, k in zip(PATIENT, SECOND, strict=True)])
        )
        path = write_cohort(Cohort(X, PATIENT % 2), tmp_path / "t.csv", **(notes or {}))
        return load_cohort(path, label="type", find_replicates=False, **keys).units.tolist()

    return units


@pytest.mark.parametrize(
    "ids",
    [
        lambda n, k: f"TCGA-A1-A0{n:02}-{('01A', '11B')[k]}-11R",
        lambda n, k: f"TCGA.A1.{1000 + n}.{('01', '06')[k]}",
        lambda n, k: f"GTEX-1{n:03}F-0{k}26-SM-5GZZ7",
        lambda n, k: f"P{n}_{'TN'[k]}",
        lambda n, k: f"{n}{'TN'[k]}",
        lambda n, k: f"BC-2019-{n}.{('pre', 'post')[k]}_RNA",
        lambda n, k: f"pt{n} biopsy{k + 1}",
        lambda n, k: f"S{2 * n + k}_P{n}",
        lambda n, k: f"{2 * n + k}-PT{n:03}-RNA",
    ],
)
def test_ids_that_spell_a_patient_group(units, ids):
    assert units(UNLIKE, ids) == PATIENT.tolist()


@pytest.mark.parametrize(
    "ids",
    [
        lambda n, k: f"X{n}.{k + 1}",
        lambda n, k: f"LCS-{n}{'AB'[k]}",
        lambda n, k: f"lib{2 * n + k}_K{n}_L001",
        lambda n, k: f"{('tumor', 'normal')[k]}_{n}",
    ],
)
def test_ids_that_might_spell_one_group_if_the_samples_are_alike(units, ids):
    assert units(ALIKE, ids) == PATIENT.tolist()
    assert units(UNLIKE, ids) == list(range(40))
    assert units(ALIKE, ids, group="none") == list(range(40))


def test_wells_of_a_plate_are_no_patient(units):
    assert units(ALIKE, lambda n, k: f"plate{n % 2}_P{2 * n + k}") == list(range(40))


@pytest.mark.parametrize(
    "column", ["case_id", "Case", "PID", "pair", "bcr_patient_barcode", "cases.submitter_id"]
)
def test_a_column_of_patients_groups_under_its_usual_names(units, column):
    assert units(UNLIKE, notes={column: PATIENT + 100}) == PATIENT.tolist()


def test_a_column_under_another_name_groups_if_its_samples_are_alike(units):
    notes = {"block": [f"b{number}" for number in PATIENT]}
    assert units(ALIKE, notes=notes) == PATIENT.tolist()
    assert units(UNLIKE, notes=notes) == list(range(40))
    assert units(UNLIKE, notes={"case": SECOND}) == list(range(40))


def test_patients_without_an_id_are_not_one_patient(units):
    ids = np.where(PATIENT < 5, "NA", PATIENT.astype(str))
    assert len(set(units(UNLIKE, notes={"patient": ids}))) == 10 + 15


@pytest.mark.parametrize(("n_tight", "spread"), [(7, 0.35), (5, 0.2), (8, 0.3)])
def test_a_class_of_similar_samples_is_no_set_of_replicates(tmp_path, n_tight, spread):
    X = simulated(48, 200, shift=0).X
    X.iloc[:n_tight] = X.iloc[-1].to_numpy()[::-1] + spread * (X.iloc[:n_tight] - 8)
    path = write_cohort(Cohort(X, pd.Series(np.arange(48) < 8, X.index)), tmp_path / "t.csv")
    assert load_cohort(path, label="type").groups is None
