"""Any scikit-learn pipeline as an arm."""

from typing import ClassVar

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as with_samplers
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.impute import KNNImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from support import quick_keys, simulated

import genevote as gv
from genevote.estimators.pipeline import may_keep_samples

COHORT = simulated(48, 60)
K = {"selectkbest__k": {"value": 10, "low": 2, "high": 30, "log": True}}


def compared(estimator, space=None, cohort=COHORT, **keys):
    arm = gv.Arm("mine", estimator, space or {})
    return gv.compare(cohort, **quick_keys(arms=[arm, "mine_fixed"], **keys))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_fixed_arm_gives_what_scikit_learn_gives_on_those_folds(n_classes):
    cohort = simulated(48, 60, n_classes)
    pipeline = make_pipeline(StandardScaler(), SelectKBest(k=3), LogisticRegression())
    result = compared(pipeline, K, cohort)
    calls = result.arms["mine_fixed"].predictions.set_index("sample").loc[cohort.X.index]
    folds = [(np.flatnonzero(calls.fold != n), np.flatnonzero(calls.fold == n)) for n in range(3)]
    pipeline.set_params(selectkbest__k=10)
    expected = cross_val_predict(pipeline, cohort.X, cohort.y, cv=folds, method="predict_proba")
    assert_allclose(calls.filter(regex="^p_"), expected, atol=1e-9)
    assert result.table["twin"][0] == "mine_fixed"
    assert result.arms["mine"].trials["selectkbest__k"].nunique() > 2


LASSO = LogisticRegression(l1_ratio=1, solver="liblinear", C=0.2)


@pytest.mark.parametrize(
    ("stages", "n_genes"),
    [
        ([StandardScaler(), SelectKBest(k=10), SVC()], [10]),
        ([SelectKBest(k=20), PCA(3), SelectKBest(k=2), RidgeClassifier()], [20]),
        ([gv.RidgeSelector(rule="magnitude", n_genes=7), gv.WeightedVoteClassifier()], [7]),
        ([StandardScaler(), LASSO], range(2, 15)),
        ([DecisionTreeClassifier(max_depth=1)], [1]),
        ([PCA(10), LASSO], [60]),
        ([Normalizer(), SelectKBest(k=10), KNeighborsClassifier()], [60]),
    ],
)
def test_its_genes_are_those_that_its_calls_rest_on(stages, n_genes):
    pipeline = make_pipeline(*stages)
    arm, new = compared(pipeline).arms["mine"], simulated(30, 60, seed=1).X
    assert len(arm.model.genes) in n_genes
    assert int(arm.metrics["n_genes"]) in n_genes
    assert (arm.metrics["stability"] == 1) == (n_genes == [60]) or n_genes == [1]
    seeds = [key for key in pipeline.get_params() if key.endswith("random_state")]
    expected = pipeline.set_params(**dict.fromkeys(seeds, 0)).fit(COHORT.X, COHORT.y).predict(new)
    assert arm.model.predict(new[arm.model.genes])["predicted"].tolist() == expected.tolist()


class WatchedSMOTE(SMOTE):
    seen: ClassVar[list] = []

    def fit_resample(self, X, y):
        self.seen.append(set(X[:, 0]))
        return super().fit_resample(X, y)


def test_smote_sees_no_test_sample_and_makes_none():
    cohort = COHORT.of_samples((COHORT.codes == 0) | (np.arange(48) < 28))
    pipeline = with_samplers(WatchedSMOTE(k_neighbors=2), SelectKBest(), LogisticRegression())
    arm = gv.Arm("smote", pipeline, K)
    calls = gv.compare(cohort, **quick_keys(arms=[arm])).challenger.predictions
    assert sorted(calls["sample"]) == sorted(cohort.X.index)
    # In order: three tries; then the final fit and each fold, with 4 × 3 fits and a refit.
    fits = WatchedSMOTE.seen[3:]
    assert len(fits) == 4 * 13
    for fold, rows in calls.groupby("fold"):
        tested = set(cohort.X.loc[rows["sample"], "g0"])
        *inner, refit = fits[13 * (fold + 1) : 13 * (fold + 2)]
        assert refit == set(cohort.X["g0"]) - tested
        assert all(seen < refit for seen in inner)


@pytest.mark.slow
def test_an_unseeded_forest_repeats_on_any_number_of_workers():
    forest = RandomForestClassifier(n_estimators=5)
    one, two = (compared(forest, {"max_depth": [1, None]}, n_jobs=n).challenger for n in (1, 2))
    assert one.predictions.equals(two.predictions)


def test_values_that_do_not_go_together_cost_only_their_trial():
    space = {"solver": ["liblinear", "lbfgs"], "l1_ratio": [0.0, 1.0]}
    arm = compared(LogisticRegression(solver="liblinear"), space).arms["mine"]
    assert arm.trials["inner_brier"].isna().sum() == 4
    assert any("trials failed" in remark for remark in arm.remarks)


@pytest.mark.parametrize(
    ("estimator", "space", "message"),
    [
        (SVC(), {"c": [1]}, r"Arm\('mine'\): Unknown parameter in space 'c'"),
        (SVC(), {"C": {"low": 1}}, "space.C is not allowed: give both low and high"),
        (SVC(), {"kernel": ["rbf", "lin"]}, "with mine.kernel.choices=lin"),
        (make_pipeline(PCA(40), SVC()), {}, r"on a fold of 32 samples × 60 genes.*n_components=40"),
        (StandardScaler(), {}, "must be a classifier"),
        (SVC, {}, "must be a classifier"),
    ],
)
def test_a_mistake_is_found_before_the_search(estimator, space, message):
    with pytest.raises(gv.InputError, match=message):
        compared(estimator, space)


@pytest.mark.parametrize("name", ["auto", "forest_fixed/x"])
def test_a_name_must_be_plain_and_free(name):
    with pytest.raises(gv.InputError, match="name"):
        gv.compare(COHORT, arms=[gv.Arm(name, SVC())])


def test_the_shipped_baselines_find_planted_genes():
    keys = quick_keys(arms=["elastic_net", "forest_fixed"], forest={"n_estimators": 30})
    result = gv.compare(simulated(shift=3), **keys)
    assert result.table["accuracy"].min() > 0.9
    assert result.arms["elastic_net"].metrics["n_genes"] < 40


def test_only_estimators_known_to_hold_constants_count_as_keeping_no_samples():
    assert not may_keep_samples(with_samplers(SMOTE(), PCA(), gv.PCASelector(), LASSO))
    for estimator in (
        SVC(),
        BaggingClassifier(KNeighborsClassifier()),
        gv.WeightedVoteClassifier(),
    ):
        assert may_keep_samples(make_pipeline(StandardScaler(), estimator))
    assert may_keep_samples(make_pipeline(KNNImputer(), LASSO))
