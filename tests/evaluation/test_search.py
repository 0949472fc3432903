from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier
from support import quick_keys, quick_plan, simulated

import genevote as gv
from genevote.arms.folds import ArmData, ScaledSamples
from genevote.evaluation.search import search
from genevote.evaluation.splits import inner_folds


def prepared(dataset, arm_name, **keys):
    cohort, plan = gv.load_cohort(dataset), quick_plan(arms=[arm_name], **keys)
    X, y, arm = cohort.values[:, :300], cohort.codes, plan.arms[0]
    folds = inner_folds(y, cohort.units, 3, seed=0)
    part = ScaledSamples(
        replace(cohort.samples, values=X), arm.load_recipe().scaler, lambda *_: folds
    )
    return X, y, folds, arm, ArmData(part, sorted_classes=True), plan


def public_ensemble(p):
    selectors = [
        gv.PCASelector(n_components=p["pca_components"]),
        gv.SVMRFESelector(n_genes=p["rfe_genes"], step=p["rfe_step"]),
        gv.RedundancyFilter(threshold=p["redundancy_threshold"]),
        gv.RidgeSelector(alpha=p["ridge_alpha"], rule=p["ridge_rule"], n_genes=p["ridge_genes"]),
        gv.VarianceSelector(n_genes=p["variance_genes"]),
    ]
    return gv.EnsembleSelector(selectors=selectors, min_votes=p["min_votes"])


def public_vote(p):
    return gv.WeightedVoteClassifier(
        weights=(p["weight_svm"], p["weight_knn"], p["weight_tree"]),
        voting=p["voting"],
        C=p["svm_c"],
        gamma_factor=p["svm_gamma_factor"],
        n_neighbors=p["n_neighbors"],
        max_depth=p["max_depth"],
        tree_genes=p["tree_genes"],
        class_weight=p["class_weight"],
    )


@pytest.mark.parametrize("dataset", ["colon", "srbct"])
def test_a_trial_equals_the_public_estimators(dataset):
    X, y, folds, arm, data, plan = prepared(
        dataset, "efsm_tuned", search={"trials": 6, "prune": False}
    )
    recipe, order = arm.load_recipe(), np.concatenate([test for _, test in folds])
    for trial in search(arm, recipe, data, plan.search, seed=0):
        p = trial.params
        pipeline = make_pipeline(MinMaxScaler(), public_ensemble(p), public_vote(p))
        expected = cross_val_predict(pipeline, X, y, cv=folds, method="predict_proba")
        ours = np.vstack([recipe.inner_prediction(p, inner)[1] for inner in data.inner_folds])
        assert_allclose(ours, expected[order], atol=1e-3)  # the SVM solver's tolerance
        assert trial.inner_brier == pytest.approx(brier_score_loss(y, expected), abs=1e-4)


@pytest.mark.parametrize("dataset", ["colon", "srbct"])
def test_the_papers_depth_equals_a_grid_search(dataset):
    X, y, folds, arm, data, _ = prepared(dataset, "pcc_paper", pcc={"grid_min_depth": 1})
    tree = DecisionTreeClassifier(random_state=0)
    pipeline = make_pipeline(MinMaxScaler(), gv.TargetCorrelationSelector(), tree)
    grid = GridSearchCV(pipeline, {"decisiontreeclassifier__max_depth": range(1, 31)}, cv=folds)
    (expected,) = grid.fit(X, y).best_params_.values()
    assert arm.load_recipe().resolve_params(arm.fixed_values, data)["max_depth"] == expected


def test_the_papers_weights_follow_inner_accuracy():
    X, y, folds, arm, data, _ = prepared("srbct", "efsm_paper")
    selector = public_ensemble(arm.fixed_values)
    members = [gv.WeightedVoteClassifier(weights=only) for only in np.eye(3)]
    pipelines = [make_pipeline(MinMaxScaler(), selector, member) for member in members]
    accuracy = [cross_val_score(pipeline, X, y, cv=folds).mean() for pipeline in pipelines]
    resolved = arm.load_recipe().resolve_params(arm.fixed_values, data)
    weights = np.array([resolved[f"weight_{member}"] for member in ("svm", "knn", "tree")])
    assert weights[np.argsort(accuracy)].tolist() == [1, 2, 3]


def test_the_first_trial_is_nearest_to_the_paper_and_ranges_bind():
    ranges = {"max_depth": {"low": 4, "high": 5}}
    result = gv.compare("colon", **quick_keys(arms=["efsm_tuned"], efsm=ranges))
    trials = result.arms["efsm_tuned"].trials
    first = trials[trials["trial"] == 0]
    expected = {"pca_components": 24, "rfe_genes": 1000, "variance_genes": 980, "min_votes": 3}
    expected |= {"redundancy_threshold": 0.9, "ridge_alpha": 0.4, "voting": "hard", "max_depth": 4}
    assert len(first) == 4
    assert first[list(expected)].drop_duplicates().to_dict("records") == [expected]
    assert set(trials["max_depth"]) == {4, 5}


def test_the_sampler_can_be_changed():
    runs = [
        gv.compare(
            simulated(), **quick_keys(arms=["pcc_tuned"], search={"trials": 13, "sampler": s})
        )
        for s in ("tpe", "RandomSampler")
    ]
    tpe, random = (run.arms["pcc_tuned"].trials["threshold"].tolist() for run in runs)
    assert tpe != random


def test_three_samples_a_class_are_enough():
    result = gv.compare(simulated(6, shift=5), n_jobs=1, search={"trials": 3})
    assert {arm.predictions["fold"].nunique() for arm in result.arms.values()} == {3}


def test_folds_that_are_scaled_on_demand_give_the_same_trials(monkeypatch):
    kept = gv.compare("colon", **quick_keys())
    monkeypatch.setattr("genevote.arms.folds.MOST_BYTES_COPIED", 0)
    for name, arm in gv.compare("colon", **quick_keys()).arms.items():
        assert arm.trials.equals(kept.arms[name].trials)
        assert arm.predictions.equals(kept.arms[name].predictions)


def test_random_trials_are_scored_from_the_smallest_panel_up(monkeypatch):
    _, _, _, arm, data, plan = prepared("colon", "pcc_tuned", search={"trials": 10})
    recipe, scored = arm.load_recipe(), []
    predict = recipe.inner_prediction

    def watched(params, fold):
        size, probabilities = predict(params, fold)
        if fold is data.inner_folds[0]:
            scored.append(size)
        return size, probabilities

    monkeypatch.setattr(recipe, "inner_prediction", watched)
    trials = search(arm, recipe, data, plan.search, seed=0)
    drawn = [len(recipe.genes(trial.params, data.inner_folds[0].training)) for trial in trials]
    assert scored == [drawn[0], *sorted(drawn[1:])] != drawn
