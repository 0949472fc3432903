import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_selection import SelectFromModel, SelectKBest
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import simulated

import genevote

SELECTORS = [name for name in genevote.__all__ if name.endswith(("Selector", "Filter"))]
CLASSIFIERS = [name for name in genevote.__all__ if name.endswith("Classifier")]


@parametrize_with_checks(
    [getattr(genevote, name)() for name in SELECTORS + CLASSIFIERS]
    + [genevote.WeightedVoteClassifier(voting="soft"), genevote.RidgeSelector(rule="magnitude")]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", SELECTORS)
def test_works_in_a_users_grid_search(name):
    cohort = simulated(shift=4, n_genes=20)
    steps = MinMaxScaler(), getattr(genevote, name)(), genevote.WeightedVoteClassifier()
    pipeline = make_pipeline(*steps).set_output(transform="pandas")
    grid = GridSearchCV(pipeline, {"weightedvoteclassifier__voting": ["hard", "soft"]}, cv=2)
    grid.fit(cohort.X, cohort.y)
    assert grid.best_score_ > 0.85
    assert set(grid.best_estimator_[:-1].get_feature_names_out()) <= set(cohort.X.columns)


@pytest.mark.parametrize("counts", [False, True])
def test_the_auto_classifier_is_the_arms_final_model(counts):
    cohort = simulated(45, n_classes=3)
    X = (2**cohort.X / 20).round() if counts else cohort.X.mask(cohort.X > 11)
    y, groups = cohort.y.map({"class_0": 10, "class_1": 2, "class_2": 3}), np.arange(45) // 2
    keys = {"arms": ["auto"], "cv": {"folds": 3, "repeats": 1}, "seed": 4, "n_jobs": 1}
    model = genevote.compare(genevote.Cohort(X, y, groups), max_genes=20, **keys).challenger.model
    fitted = genevote.AutoClassifier(max_genes=20, random_state=4).fit(X, y, groups)
    calls = model.predict(X)
    assert fitted.genes_.tolist() == model.panel
    assert set(X.columns[fitted.support_]) == set(model.panel)
    assert fitted.predict(X).tolist() == calls["predicted"].astype(int).tolist()
    np.testing.assert_allclose(fitted.predict_proba(X), calls[["p_2", "p_3", "p_10"]])


def test_the_ensemble_takes_any_selector_and_a_search_reaches_its_voters():
    cohort = simulated(shift=3)
    voters = [
        SelectKBest(k=6),
        SelectFromModel(RidgeClassifier()),
        genevote.SVMRFESelector(n_genes=9),
    ]
    ensemble = genevote.EnsembleSelector(selectors=voters, min_votes=3)
    votes = sum(clone(voter).fit(cohort.X, cohort.y).get_support() * 1 for voter in voters)
    assert ensemble.fit(cohort.X, cohort.y).get_support().tolist() == (votes == 3).tolist()
    pipeline = make_pipeline(ensemble, RidgeClassifier())
    space = {"ensembleselector__selectkbest__k": [2], "ensembleselector__min_votes": [3]}
    best = GridSearchCV(pipeline, space, cv=2).fit(cohort.X, cohort.y).best_estimator_
    assert best[0].get_support().sum() == 2
    assert voters[0].k == 6
    named = genevote.EnsembleSelector(selectors=[("f", SelectKBest()), ("g", SelectKBest())])
    assert named.set_params(g__k=4).get_params()["g__k"] == 4
