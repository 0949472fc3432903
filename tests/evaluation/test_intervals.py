import runpy
from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import binomtest
from support import ROOT

from genevote.evaluation import metrics
from genevote.evaluation.results import flattened
from genevote.reporting.console import readable_arms
from genevote.reporting.score_figures import roc_figure

coverage = runpy.run_path(str(ROOT / "experiments" / "coverage.py"))


def scored(probabilities, codes, units=None, repeats=0, folds=0):
    units = np.arange(len(codes)) if units is None else units
    return coverage["scored"](probabilities, codes, units, repeats, folds)


def from_matrix(matrix, **places):
    """Hard votes with this confusion matrix. Of two classes, the first is positive."""
    codes, calls = np.divmod(np.repeat(np.arange(np.size(matrix)), np.ravel(matrix)), len(matrix))
    return scored(np.eye(len(matrix))[calls], codes, **places)


def noisy(codes, n_classes, seed=0):
    noise = np.random.default_rng(seed).normal(size=(len(codes), n_classes))
    return softmax(np.eye(n_classes)[codes] + noise, axis=1)


def test_precision_rests_on_the_positive_calls():
    precision = from_matrix([[3, 27], [0, 30]]).estimates["precision"]
    assert astuple(precision) == pytest.approx((1, 0.4385, 1), abs=1e-4)
    assert "precision" not in from_matrix([[0, 30], [0, 30]]).estimates


def test_f1_is_a_wilson_interval_of_jaccards_index():
    jaccard = np.array(binomtest(10, 20).proportion_ci(method="wilson"))
    f1 = from_matrix([[10, 4], [6, 80]]).estimates["f1"]
    assert [f1.low, f1.high] == pytest.approx(2 * jaccard / (1 + jaccard))


def test_a_class_that_is_never_called_may_have_any_precision():
    precision = from_matrix([[50, 0, 0], [0, 50, 0], [1, 1, 0]]).estimates["precision"]
    assert precision.low < precision.value < 2 / 3
    assert precision.high > 0.99


@pytest.mark.parametrize("decimals", [1, 9])
def test_a_large_validations_auc_has_delongs_interval(decimals):
    codes = np.repeat([0, 1], [300, 500])
    p = noisy(codes, 2)[:, 0].round(decimals)
    wins = (np.sign(p[:300, None] - p[300:]) + 1) / 2
    error = np.sqrt(wins.mean(axis=1).var(ddof=1) / 300 + wins.mean(axis=0).var(ddof=1) / 500)
    auc = scored(np.column_stack([p, 1 - p]), codes).estimates["roc_auc"]
    assert auc.value == pytest.approx(wins.mean())
    assert 1 < (auc.high - auc.low) / (2 * 1.96 * error) < 1.05  # the added half sample


def test_a_perfect_auc_leaves_the_doubt_of_the_rarer_class():
    lows = [from_matrix([[n, 0], [0, 100]]).estimates["roc_auc"].low for n in (1, 3, 10, 100)]
    assert lows == sorted(lows)
    assert lows[1] < 0.6
    assert 0.95 < lows[-1] < 1


def test_the_mccs_slopes_are_its_derivatives():
    matrix = np.array([[9.0, 2, 1], [4, 20, 3], [0, 5, 7]])
    mcc, slopes = metrics.mcc_slopes(matrix)
    steps = 1e-6 * np.eye(9).reshape(9, 3, 3)
    numeric = [(metrics.mcc_slopes(matrix + step)[0] - mcc) / 1e-6 for step in steps]
    assert slopes.ravel() == pytest.approx(numeric, abs=1e-6)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_copies_of_a_patients_sample_narrow_no_interval(n_classes):
    codes = np.arange(30) % n_classes
    probabilities, rows = noisy(codes, n_classes), np.repeat(np.arange(30), 4)
    copied = scored(probabilities[rows], codes[rows], rows).estimates
    assert flattened(copied) == pytest.approx(flattened(scored(probabilities, codes).estimates))


def test_scores_that_need_an_absent_class_are_left_out():
    positives, negatives = from_matrix([[8, 2], [0, 0]]), from_matrix([[0, 0], [2, 8]])
    assert set(positives.values) == {"accuracy", "brier", "recall", "sensitivity"}
    assert set(negatives.estimates) == {"accuracy", "brier", "specificity"}
    two_of_three = from_matrix([[8, 1, 1], [0, 5, 0], [0, 0, 0]])
    assert two_of_three.estimates["balanced_accuracy"].value == pytest.approx(0.9)


def test_folds_of_one_class_give_every_score_but_auc():
    result = from_matrix([[16, 4], [2, 18]], folds=np.repeat([0, 1, 2, 3], 10))
    balanced = result.estimates["balanced_accuracy"]
    assert balanced.low < 0.75 < balanced.value == pytest.approx(0.85)
    assert set(result.per_fold) - set(result.estimates) == {"roc_auc"}


@settings(deadline=None)
@given(st.integers(0, 9999), st.integers(2, 4), st.integers(1, 12), st.integers(1, 3))
def test_tiny_cohorts_have_wide_intervals_within_bounds(seed, n_classes, n_samples, n_folds):
    rng = np.random.default_rng(seed)
    codes, units = rng.integers(n_classes, size=n_samples), rng.integers(8, size=n_samples)
    probabilities = noisy(codes, n_classes, seed)
    if seed % 2:
        probabilities = np.eye(n_classes)[probabilities.argmax(axis=1)]
    for metric, e in scored(probabilities, codes, units, folds=units % n_folds).estimates.items():
        assert -(metric == "mcc") <= e.low <= e.value <= e.high <= 1 + (metric == "brier")
        assert e.high - e.low > 0.1


def test_the_auc_is_shown_with_its_interval():
    result = from_matrix([[16, 4], [2, 18]])
    auc = result.estimates["roc_auc"]
    text = f"0.850 ({auc.low:.3f}–{auc.high:.3f})"
    row = {"arm": "a", "panel_size": 1, "stability": 1, **flattened(result.estimates)}
    assert readable_arms(pd.DataFrame([row]))["AUC"].item() == text
    assert text in roc_figure({"a": result}).legends[0].get_texts()[0].get_text()


def test_intervals_cover_in_a_small_simulation():
    chosen = [setting for setting in coverage["SETTINGS"] if setting.patients == 110]
    rows = pd.concat(coverage["simulate"](setting, draws=50, seed=2) for setting in chosen)
    means = rows.groupby(["design", "metric"])[["covered", "width"]].mean()
    assert means["covered"].min() >= 0.9  # 100 to 150 draws: two standard errors below 95%
    assert means["width"].max() < 0.5
