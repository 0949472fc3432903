import pytest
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
