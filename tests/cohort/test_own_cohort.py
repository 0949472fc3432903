"""A `Cohort` that a user built passes the same gate as a file."""

import numpy as np
import pandas as pd
import pytest
from support import findings, quick_keys, simulated

from genevote import Cohort, InputError, compare

COHORT, NUMBERS = simulated(), np.arange(40)
KEYS = quick_keys(arms=["svm_all_genes"])


def test_labels_and_groups_follow_their_index():
    shuffled = COHORT.y.sample(frac=1, random_state=0)
    cohort = Cohort(COHORT.X[5:], shuffled, groups=shuffled.index.to_series())
    assert cohort.labels == COHORT.labels[5:]
    assert cohort.groups.tolist() == COHORT.X.index[5:].tolist()


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_labels_without_ids_go_by_position(kind):
    assert Cohort(COHORT.X, kind(COHORT.labels)).y.equals(COHORT.y)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"y": COHORT.y[3:]}, "index of y does not match that of X: it lacks s0, s1, s2"),
        ({"y": COHORT.y.add_prefix("other")}, "index of y does not match"),
        ({"y": COHORT.labels[1:]}, "y has 39 samples, but X has 40"),
        ({"transform": "log"}, "Unknown transform 'log'"),
    ],
)
def test_what_does_not_fit_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        Cohort(COHORT.X, **keys)


def test_nan_is_no_class_and_no_group():
    cohort = Cohort(COHORT.X, COHORT.y.mask(NUMBERS < 4), np.where(NUMBERS < 20, np.nan, 1))
    assert cohort.classes == ["class_0", "class_1"]
    assert "having no label (4)" in findings(cohort)
    assert len(set(cohort.units)) == 16 + 1


@pytest.mark.parametrize("where", ["X", "notes"])
def test_compare_applies_the_keys(where):
    notes = pd.DataFrame({"who": NUMBERS // 2, "part": NUMBERS // 10}, COHORT.X.index)
    if where == "X":
        cohort = Cohort(COHORT.X.join(notes), COHORT.y)
    else:
        cohort = Cohort(COHORT.X, COHORT.y, notes=notes)
    keys = {"group": "who", "transform": "log2", "positive": "class_0", "cv": {"split": "part"}}
    result = compare(cohort, **KEYS | keys)
    assert list(result.cohort.X) == list(COHORT.X)
    assert result.cohort.units.tolist() == (NUMBERS // 2).tolist()
    assert (result.cohort.transform, result.cohort.positive_class) == ("log2", "class_0")
    assert result.arms["svm_all_genes"].predictions["fold"].tolist() == (NUMBERS // 10).tolist()


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"group": "who"}, "group=who names no column"), ({"decimal": "comma"}, "how to read a file")],
)
def test_a_key_that_cannot_apply_is_a_mistake(keys, message):
    with pytest.raises(InputError, match=message):
        compare(COHORT, **KEYS, **keys)


def test_counts_are_normalised_and_infinity_is_refused():
    counts = np.random.default_rng(0).poisson(np.geomspace(1, 900, 60), (40, 60))
    assert compare(Cohort(counts, COHORT.labels), **KEYS).cohort.transform == "log_cpm"
    with pytest.raises(InputError, match="'g3' is infinite"):
        compare(Cohort(COHORT.X.assign(g3=np.inf), COHORT.y), **KEYS)
