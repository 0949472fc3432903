"""What auto does without importing scikit-learn must equal scikit-learn's."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import roc_curve
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import NearestNeighbors

from genevote.cohort import replicates
from genevote.cohort.resemblance import profiles
from genevote.evaluation.splits import stratified_folds
from genevote.reporting.plots import mean_roc


@pytest.mark.parametrize("seed", range(20))
def test_the_folds(seed):
    rng = np.random.default_rng(seed)
    sizes, n_folds = rng.integers(7, 30, size=rng.integers(2, 6)), rng.integers(2, 8)
    codes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    theirs = StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(codes, codes)
    ours = stratified_folds(codes, np.arange(len(codes)), n_folds, seed)
    np.testing.assert_equal(ours, list(theirs))


@pytest.mark.parametrize("digits", [0, 1, 6])
def test_the_roc_curve_with_and_without_ties(digits):
    rng = np.random.default_rng(digits)
    codes = rng.integers(2, size=60)
    scores = (0.3 * codes + 0.7 * rng.random(60)).round(digits)
    false, true, _ = roc_curve(codes, scores)
    ours = mean_roc(codes, np.column_stack([1 - scores, scores]), positive=1)
    np.testing.assert_allclose(ours, np.interp(np.linspace(0, 1, len(ours)), false, true))


def test_the_nearest_samples(monkeypatch):
    monkeypatch.setattr(replicates, "ROWS_AT_ONCE", 16)
    values = np.random.default_rng(0).normal(size=(40, 300))
    theirs = NearestNeighbors(n_neighbors=5).fit(profiles(values)).kneighbors()
    np.testing.assert_allclose(replicates._neighbours(values, 5), theirs)


def test_auto_imports_neither_it_nor_scipy_stats():
    script = """
import sys, genevote
genevote.compare("colon", arms=["auto"], cv={"repeats": 1}, n_jobs=1)
print({"sklearn", "scipy.stats"} & sys.modules.keys())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr
