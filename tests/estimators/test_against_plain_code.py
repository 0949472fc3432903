import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.decomposition import PCA
from sklearn.feature_selection import RFE
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import genevote as gv
from genevote.estimators.split_genes import split_genes
from genevote.estimators.training import TrainingSet


@pytest.fixture(params=["colon", "srbct"])
def data(request):
    cohort = gv.load_cohort(request.param)
    return minmax_scale(cohort.values), cohort.codes


def kept(selector, X, y=None):
    return selector.fit(X, y).get_support(indices=True)


def plain_redundancy(X, threshold):
    with np.errstate(invalid="ignore"):
        r = np.abs(np.corrcoef(X, rowvar=False))
    return np.flatnonzero(~(np.triu(r, 1) > threshold).any(axis=0))


@pytest.mark.parametrize("n_components", [1, 24, 0.95])
@pytest.mark.parametrize("n_genes", [30, 2000])
def test_pca(data, n_components, n_genes):
    X = data[0][:, :n_genes]
    loadings = PCA(n_components, svd_solver="full").fit(X).components_
    expected = np.unique(np.abs(loadings).argmax(axis=1))
    assert_array_equal(kept(gv.PCASelector(n_components=n_components), X), expected)


@pytest.mark.parametrize("n_genes", [1, 10, 75])
def test_rfe_one_gene_a_round(data, n_genes):
    X, y = data[0][:, 100:250], data[1]
    expected = kept(RFE(SVC(kernel="linear"), n_features_to_select=n_genes, step=1), X, y)
    assert_array_equal(kept(gv.SVMRFESelector(n_genes=n_genes, step=1), X, y), expected)


def test_rfe_drops_a_tenth_of_the_remaining_genes(data):
    X, y = data
    genes = np.arange(X.shape[1])
    while len(genes) > 50:
        weights = np.square(SVC(kernel="linear").fit(X[:, genes], y).coef_).sum(axis=0)
        leaving = min(round(0.1 * len(genes)), len(genes) - 50)
        genes = np.sort(genes[np.argsort(weights)[leaving:]])
    assert_array_equal(kept(gv.SVMRFESelector(n_genes=50), X, y), genes)


def test_rfe_answers_alike_in_any_order_of_questions(data):
    training = TrainingSet(*data)
    for n_genes in (900, 1500, 3, 200):
        selector = gv.SVMRFESelector(n_genes=n_genes)
        best = np.argsort(-selector.fit(*data).scores_)[:n_genes]
        assert_array_equal(np.flatnonzero(selector.choose(training)), np.sort(best))


@pytest.mark.parametrize("threshold", [0.6, 0.9])
def test_redundancy(data, threshold):
    selector = gv.RedundancyFilter(threshold=threshold)
    assert_array_equal(kept(selector, data[0]), plain_redundancy(data[0], threshold))


@pytest.mark.parametrize("seed", range(5))
def test_redundancy_among_enough_samples_to_be_screened(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(120, 8)) @ rng.normal(size=(8, 900)) * rng.random(900)
    X += rng.normal(size=X.shape) * rng.random(900)
    X[:, 700:720] = rng.normal(size=(120, 20))  # off the leading axes, with their near copies
    X[:, 720:740] = -X[:, 700:720] + rng.normal(size=(120, 20)) * np.linspace(0, 0.8, 20)
    X[:, 5:7] = 0.5
    training = TrainingSet(X, np.zeros(120, dtype=int))
    for threshold in (0.9, 0.6, 0.97, 0.8):  # later questions build on earlier ones
        chosen = gv.RedundancyFilter(threshold=threshold).choose(training)
        assert_array_equal(np.flatnonzero(chosen), plain_redundancy(X, threshold))


@pytest.mark.parametrize("margin", [-1e-10, 1e-10])
def test_redundancy_is_exact_at_the_threshold(data, margin):
    X = data[0][:, :2]
    threshold = abs(np.corrcoef(X.T)[0, 1]) + margin
    assert len(kept(gv.RedundancyFilter(threshold=threshold), X)) == (2 if margin > 0 else 1)


def test_ridge(data):
    X, y = data
    positive = np.flatnonzero(Ridge(0.4).fit(X, y).coef_ > 0)
    assert_array_equal(kept(gv.RidgeSelector(alpha=0.4), X, y), positive)
    sizes = np.abs(np.atleast_2d(RidgeClassifier(5).fit(X, y).coef_)).max(axis=0)
    selector = gv.RidgeSelector(alpha=5, rule="magnitude", n_genes=40)
    assert_array_equal(kept(selector, X, y), np.sort(np.argsort(-sizes)[:40]))


def test_variance(data):
    expected = np.sort(np.argsort(-data[0].var(axis=0))[:980])
    assert_array_equal(kept(gv.VarianceSelector(n_genes=980), data[0]), expected)


def test_target_correlation(data):
    X, y = data
    r = np.max([np.abs(np.corrcoef(X.T, y == code)[-1, :-1]) for code in set(y)], axis=0)
    assert_array_equal(kept(gv.TargetCorrelationSelector(), X, y), np.flatnonzero(r >= 0.5))
    assert_array_equal(kept(gv.TargetCorrelationSelector(threshold=1), X, y), [r.argmax()])


@pytest.mark.parametrize("tree_genes", [1, 20])
def test_the_votes_tree_splits_on_the_genes_that_correlate_most(data, tree_genes):
    X, y = data
    r = np.max([np.abs(np.corrcoef(X.T, y == code)[-1, :-1]) for code in set(y)], axis=0)
    best = np.sort(np.argsort(-r)[:tree_genes])
    tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X[:, best], y)
    vote = gv.WeightedVoteClassifier(weights=(0, 0, 1), max_depth=3, tree_genes=tree_genes)
    new = np.random.default_rng(0).random(X.shape)
    assert_array_equal(vote.fit(X, y).predict(new), tree.predict(new[:, best]))


@given(st.integers(0, 999), st.integers(2, 4), st.integers(1, 3), st.sampled_from([0, 1, 8]))
def test_split_genes_are_those_of_the_tree_on_all_genes(seed, n_classes, depth, decimals):
    rng = np.random.default_rng(seed)
    y = rng.integers(n_classes, size=150)
    X = (rng.normal(size=(150, 70)) + rng.normal(0, 0.2, (n_classes, 70))[y]).round(decimals)
    X[:, 3] = 1
    genes = split_genes(X, y, depth)
    assume(genes is not None)
    tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
    whole, screened = tree.fit(X, y).tree_, tree.fit(X[:, genes], y).tree_
    assert_array_equal(genes, np.unique(whole.feature[whole.feature >= 0]))
    assert_array_equal(screened.threshold, whole.threshold)


@pytest.mark.parametrize("copies", [1, 6])
def test_the_votes_tree_on_a_large_panel_breaks_ties_as_scikit_learn_does(copies):
    rng = np.random.default_rng(0)
    X = np.tile(rng.normal(size=(400, 600 // copies)), copies)
    y = (X[:, 5] + X[:, 9] + rng.normal(size=400) > 0).astype(int)
    assert (split_genes(X, y, 2) is None) == (copies > 1)
    ours = gv.WeightedVoteClassifier().fit(X, y).scorer_.tree
    theirs = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y).tree_
    assert_array_equal(ours.genes, theirs.feature)
    assert_array_equal(ours.cuts, theirs.threshold)


@pytest.mark.parametrize("min_votes", [2, 3, 4])
def test_ensemble_counts_votes(data, min_votes):
    kinds = gv.PCASelector, gv.SVMRFESelector, gv.RedundancyFilter, gv.RidgeSelector
    votes = sum(kind().fit(*data).get_support() for kind in (*kinds, gv.VarianceSelector))
    ensemble = gv.EnsembleSelector(min_votes=min_votes)
    assert_array_equal(kept(ensemble, *data), np.flatnonzero(votes >= min_votes))
    assert_array_equal(ensemble.scores_, votes)


def test_ensemble_without_agreement_keeps_the_genes_with_most_votes():
    X, y = [[0, 9, 0], [0, -9, 0], [1, 9, 0], [1, -9, 0]], [0, 0, 1, 1]
    voters = [gv.VarianceSelector(n_genes=1), gv.TargetCorrelationSelector()]
    assert_array_equal(kept(gv.EnsembleSelector(selectors=voters, min_votes=2), X, y), [0, 1])


@given(st.integers(0, 999), st.integers(4, 30), st.integers(3, 40), st.floats(0.05, 0.99))
def test_any_shape_with_a_constant_gene(seed, n_samples, n_genes, threshold):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(100, 3, (n_samples, n_genes)), np.arange(n_samples) % 2
    X[:, 1] = 0.5
    assert_array_equal(
        kept(gv.RedundancyFilter(threshold=threshold), X), plain_redundancy(X, threshold)
    )
    assert_array_equal(
        kept(gv.RidgeSelector(), X, y), np.flatnonzero(Ridge().fit(X, y).coef_ > 1e-12)
    )
