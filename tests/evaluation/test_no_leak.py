from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from support import DEFAULT_ARMS, quick_keys, quick_plan, simulated

from genevote import compare
from genevote.cohort.replicates import group_replicates
from genevote.cohort.samples import Samples
from genevote.evaluation import fitting
from genevote.evaluation.splits import inner_folds, outer_splits


def test_every_arm_scores_at_chance_on_noise():
    cohorts = [simulated(60, 5000, shift=0, seed=seed) for seed in range(3)]
    keys = quick_keys(search={"trials": 12}, n_jobs=2)
    tables = pd.concat(compare(cohort, **keys).table for cohort in cohorts)
    accuracy = tables.groupby("arm")["accuracy"].mean()
    assert set(accuracy.index) == set(DEFAULT_ARMS)
    assert accuracy.between(0.38, 0.62).all(), accuracy  # 3.2 standard errors on 180 samples


def test_a_test_fold_changes_nothing_that_is_fitted():
    cohort, plan = simulated(), quick_plan()
    split = outer_splits(cohort, plan.cv, plan.seed)[0]
    values, codes = cohort.values.copy(), cohort.codes.copy()
    values[split.train[0], 0] = np.nan
    before = fitting.fit_split(Samples(values, codes, cohort.samples.metadata), split, plan)
    codes[split.test] = 1 - codes[split.test]
    values[split.test[1:]] *= -100  # the first test sample stays, as a probe of the whole model
    after = fitting.fit_split(Samples(values, codes, cohort.samples.metadata), split, plan)
    for arm in DEFAULT_ARMS:
        assert before[arm].params == after[arm].params
        assert before[arm].trials == after[arm].trials
        assert_array_equal(before[arm].genes, after[arm].genes)
        assert_array_equal(before[arm].test[1][0], after[arm].test[1][0])


@given(st.integers(0, 9999), st.integers(2, 4), st.booleans())
def test_no_group_and_no_identical_pair_is_split(seed, n_classes, mixed):
    rng = np.random.default_rng(seed)
    cohort = simulated(60, 20, n_classes, seed=seed)
    groups = rng.integers(0, 25, 60) + (0 if mixed else 100 * cohort.codes)
    X = cohort.X.copy()
    X.iloc[1] = X.iloc[0]
    cohort = group_replicates(replace(cohort, X=X, groups=pd.Series(groups, X.index)))

    def check(train, test):
        assert not set(groups[train]) & set(groups[test])
        assert len({0, 1} & set(test)) != 1

    splits = outer_splits(cohort, quick_plan().cv, seed)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(60))
    for split in splits:
        rows = split.train
        check(rows, split.test)
        for train, test in inner_folds(cohort.codes[rows], cohort.units[rows], 5, seed):
            check(rows[train], rows[test])


def test_the_engine_hands_the_groups_to_every_inner_split(monkeypatch):
    cohort = simulated(24)
    doubled = replace(
        cohort,
        X=pd.concat([cohort.X] * 2, ignore_index=True),
        y=pd.concat([cohort.y] * 2, ignore_index=True),
    )
    shared, plain = [], fitting.ScaledSamples._fold

    def watched(part, train, test, **how):
        shared.append(len(set(part.samples.values[train, 0]) & set(part.samples.values[test, 0])))
        return plain(part, train, test, **how)

    monkeypatch.setattr(fitting.ScaledSamples, "_fold", watched)
    result = compare(doubled, **quick_keys())
    assert shared
    assert not any(shared)
    folds = result.arms["pcc_paper"].predictions.set_index("sample")["fold"].sort_index().to_numpy()
    assert_array_equal(folds[:24], folds[24:])


def test_one_worker_and_two_agree():
    one, two = (compare(simulated(48, 400, 4), **quick_keys(n_jobs=n_jobs)) for n_jobs in (1, 2))
    for arm in DEFAULT_ARMS:
        assert one.arms[arm].predictions.equals(two.arms[arm].predictions)
        assert one.arms[arm].trials.equals(two.arms[arm].trials)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_only_the_paper_arms_depend_on_the_classes_names(n_classes):
    cohort = simulated(36, n_classes=n_classes, shift=0.7)
    names = {"class_0": "z", "class_1": "y", "class_2": "x"}
    keys = quick_keys(arms=[arm for arm in DEFAULT_ARMS if not arm.endswith("_paper")])
    first, second = compare(cohort, **keys), compare(replace(cohort, y=cohort.y.map(names)), **keys)
    for arm in keys["arms"]:
        a, b = first.arms[arm].predictions, second.arms[arm].predictions
        assert a["predicted"].map(names).tolist() == b["predicted"].tolist()
        assert_allclose(a["p_class_0"], b["p_z"])
