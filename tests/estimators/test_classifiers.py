import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler, minmax_scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from genevote import WeightedVoteClassifier, load_cohort
from genevote.estimators.linear_svm import LinearSVMClassifier
from genevote.models import scaling


@pytest.fixture(params=["colon", "srbct"])
def data(request):
    cohort = load_cohort(request.param)
    X, y = minmax_scale(cohort.values[:, :40]), np.array(cohort.labels)
    return X[::2], y[::2], X[1::2]


def plain_members():
    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    return [("svm", SVC()), ("knn", KNeighborsClassifier(3)), ("tree", tree)]


@pytest.mark.parametrize("weights", [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 2, 3), (3, 1, 2)])
def test_hard_vote_equals_scikit_learn(data, weights):
    X, y, new = data
    expected = VotingClassifier(plain_members(), weights=weights).fit(X, y).predict(new)
    assert_array_equal(WeightedVoteClassifier(weights=weights).fit(X, y).predict(new), expected)


def test_soft_vote_averages_probabilities(data):
    X, y, new = data
    plain = VotingClassifier(plain_members()[1:], weights=(2, 1), voting="soft").fit(X, y)
    ours = WeightedVoteClassifier(weights=(0, 2, 1), voting="soft").fit(X, y)
    assert_allclose(ours.predict_proba(new), plain.predict_proba(new))


def test_soft_svm_is_one_against_the_rest(data):
    X, y, new = data
    ours = WeightedVoteClassifier(weights=(1, 0, 0), voting="soft", C=5).fit(X, y)
    assert_array_equal(ours.predict(new), OneVsRestClassifier(SVC(C=5)).fit(X, y).predict(new))


def test_class_weights_reach_the_svm(data):
    X, y, new = data
    ours = WeightedVoteClassifier(weights=(1, 0, 0), class_weight="balanced").fit(X, y)
    assert_array_equal(ours.predict(new), SVC(class_weight="balanced").fit(X, y).predict(new))


def test_linear_svm(data):
    X, y, new = data
    expected = OneVsRestClassifier(SVC(kernel="linear")).fit(X, y).predict(new)
    assert_array_equal(LinearSVMClassifier().fit(X, y).predict(new), expected)


@pytest.mark.parametrize(
    ("ours", "plain"), [(scaling.min_max, MinMaxScaler), (scaling.standard, StandardScaler)]
)
def test_scaling_with_gaps_and_a_constant_gene(ours, plain):
    X, new = np.random.default_rng(0).normal(5, 2, (2, 10, 4))
    X[:, 0], X[3, 1], new[2, 2] = 0.1, np.nan, np.nan
    expected = make_pipeline(SimpleImputer(), plain()).fit(X).transform(new)
    assert_allclose(ours(X).apply(new), expected)
