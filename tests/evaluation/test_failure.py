"""The rules by which a validation or a lower score counts against a version."""

import numpy as np
import pandas as pd
import pytest

from genevote.evaluation.failure import why_failed
from genevote.evaluation.scoring import Scored


def validation(*results, samples_a_patient=1):
    """From each class's right calls and samples."""
    classes = [f"c{code}" for code in range(len(results))]
    rows = [
        (name, name if sample < right else classes[code - 1])
        for code, (name, (right, size)) in enumerate(zip(classes, results, strict=True))
        for sample in range(size)
    ]
    table = pd.DataFrame(rows, columns=["label", "predicted"])
    return Scored(table, classes, None, np.arange(len(rows)) // samples_a_patient)


@pytest.mark.parametrize("cross_validated", [0.7, 0.9, 1.0])
@pytest.mark.parametrize(
    "results",
    [
        [(2, 2), (1, 1)],
        [(3, 3), (0, 0)],
        [(3, 3), (2, 3)],
        [(5, 5), (0, 1)],
        [(5, 6), (0, 0)],
        [(2, 3), (2, 3)],
        [(0, 1), (0, 0)],
        [(2, 2), (2, 2), (1, 2)],
        [(170, 200), (160, 200)],
    ],
    ids=str,
)
def test_a_small_or_a_fair_validation_is_no_failure(results, cross_validated):
    assert why_failed(validation(*results), cross_validated) is None


@pytest.mark.parametrize(
    ("results", "cross_validated", "reason"),
    [
        ([(10, 20), (10, 20)], 0.62, "50.0% on 40 samples is not above chance"),
        ([(12, 20), (11, 20)], 0.7, "not above chance"),
        ([(20, 20), (0, 20)], 0.95, "not above chance"),
        ([(13, 20), (12, 20)], 0.95, "not shown to be above chance"),
        ([(2, 3), (1, 3)], 0.95, "not shown to be above chance"),
        ([(124, 200), (124, 200)], 0.95, "below the 72.5% that is needed"),
        ([(0, 0), (2, 20)], 0.95, "a recall of 10.0%"),
        ([(0, 3), (0, 0)], 0.95, "a recall of 0.0%"),
        ([(20, 20), (20, 20), (20, 20), (1, 20)], 0.95, "5.0% of the class c3"),
    ],
    ids=str,
)
def test_evidence_against_a_model_is_a_failure(results, cross_validated, reason):
    assert reason in why_failed(validation(*results), cross_validated)


def test_a_modest_model_that_keeps_its_score_passes():
    assert why_failed(validation((130, 200), (130, 200)), 0.66) is None


def test_one_patients_samples_count_once():
    assert why_failed(validation((20, 20), (0, 10)), 0.95)
    assert why_failed(validation((20, 20), (0, 10), samples_a_patient=10), 0.95) is None
