"""A validation scores other patients, and says what it had to make up."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import QUICK, refusal, simulated, succeeds, write_cohort

from genevote import Cohort

pytestmark = pytest.mark.usefixtures("blank_reports")

PEOPLE = simulated(60, 300, shift=0)
NUMBERS = np.arange(60)


def biopsy(people, seed, ids):
    noise = simulated(60, 300, shift=0, seed=seed).values - 8
    X = (people.X + noise).set_axis([ids.format(number) for number in NUMBERS])
    return Cohort(X, people.labels)


STRANGERS = replace(PEOPLE, X=simulated(60, 300, shift=0, seed=9).X)


@pytest.fixture(scope="module", autouse=True)
def models(shared_workspace):
    write_cohort(biopsy(PEOPLE, 1, "a{}"), "column.csv", patient=NUMBERS + 1)
    write_cohort(biopsy(PEOPLE, 1, "P{}_T1"), "ids.csv")
    write_cohort(biopsy(PEOPLE, 1, "TCGA-AB-{:04}-01A"), "barcodes.csv")
    succeeds("run", "dataset=column.csv,ids.csv,barcodes.csv", "label=type", "arms=auto", *QUICK)


def words(model, cohort, **notes):
    write_cohort(cohort, "new.csv", **notes)
    return ["validate", f"model={model}-type", "dataset=new.csv", "label=type"]


def test_second_samples_of_training_patients_are_not_scored():
    asked = words("column", biopsy(PEOPLE, 2, "b{}"), who=NUMBERS + 1)
    assert "share a patient" in refusal(*asked, "group=who")
    assert "share a patient" in refusal(
        *words("column", biopsy(PEOPLE, 2, "b{}"), case_id=NUMBERS + 1)
    )
    assert "share a patient" in refusal(*words("ids", biopsy(PEOPLE, 2, "P{}_T2")))
    assert "share a patient" in refusal(*words("ids", biopsy(PEOPLE, 2, "P{}_T1")))


def test_only_the_shared_patients_are_left_out():
    second, new = biopsy(PEOPLE, 2, "TCGA.AB.{:04}.06A"), biopsy(STRANGERS, 3, "TCGA.CD.{:04}.01A")
    mixed = Cohort(pd.concat([second.X[:2], new.X]), pd.concat([second.y[:2], new.y]))
    printed = succeeds(*words("barcodes", mixed))
    assert "with a training sample (2)" in printed
    assert "60 samples scored" in printed


def test_another_study_may_number_its_patients_from_one_too():
    asked = words("column", biopsy(STRANGERS, 3, "a{}"), patient=NUMBERS + 1)
    printed = succeeds(*asked)
    assert "taken for other patients" in printed
    assert "60 samples scored" in printed
    assert "No sample is left" in refusal(*asked, "same_patients=true")


def test_too_few_shared_ids_to_tell_are_a_question():
    asked = words("column", biopsy(STRANGERS, 3, "b{}"), patient=NUMBERS + 60)
    assert "same_patients=true to leave them out" in refusal(*asked)
    assert "59 samples scored" in succeeds(*asked, "same_patients=true")
    assert "60 samples scored" in succeeds(*asked, "same_patients=false")


def test_filled_gaps_are_reported():
    new = biopsy(STRANGERS, 3, "n{}")
    gappy = replace(new, X=new.X.mask(np.random.default_rng(0).random(new.X.shape) < 0.3))
    assert "of the panel's values are missing" in succeeds(*words("ids", gappy))
    assert "are missing" not in succeeds(*words("ids", new))
