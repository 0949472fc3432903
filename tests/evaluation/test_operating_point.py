from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression
from support import findings, quick_keys, quick_plan, simulated

from genevote import InputError, compare
from genevote.evaluation import clinical_use
from genevote.evaluation.final_models import final_models
from genevote.evaluation.fitting import fit_split
from genevote.evaluation.scoring import Scored
from genevote.evaluation.splits import final_split
from genevote.reporting.clinical_text import missed_targets

NEW = simulated(2000, 30, shift=0.8, seed=99)
IS_POSITIVE = NEW.codes == 1


def models(arm, **keys):
    plan = quick_plan(arms=[arm], cv={"inner_folds": 5}, **keys)
    for seed in range(8):
        cohort = simulated(200, 30, shift=0.8, seed=seed)
        yield final_models(cohort, plan, fit_split(cohort.samples, final_split(200), plan))[arm]


@pytest.mark.parametrize(
    ("arm", "key"),
    [("auto", "sensitivity"), ("portable", "specificity"), ("svm_all_genes", "sensitivity")],
)
def test_a_target_is_met_on_new_samples(arm, key):
    rows = (key == "sensitivity") == IS_POSITIVE
    calls = [model.predict(NEW.X[rows])["predicted"] for model in models(arm, **{key: 0.9})]
    assert 0.87 <= np.mean([called == NEW.y[rows] for called in calls]) <= 0.95


@pytest.mark.parametrize("arm", ["auto", "svm_all_genes"])
def test_probabilities_are_those_of_the_stated_population_and_the_calls_stay(arm):
    means = []
    for model, plain in zip(models(arm, prevalence=0.05), models(arm), strict=True):
        calls = model.predict(NEW.X)
        assert calls["predicted"].equals(plain.predict(NEW.X)["predicted"])
        means.append(calls["p_class_1"].groupby(IS_POSITIVE).mean() @ [0.95, 0.05])
    assert model.prevalence == 0.05
    assert 0.035 <= np.mean(means) <= 0.07


def test_calibrated_probabilities_have_a_slope_near_1():
    log_odds = [logit(model.predict(NEW.X)[["p_class_1"]]) for model in models("auto")]
    slopes = [LogisticRegression(C=1e6).fit(x, IS_POSITIVE).coef_.item() for x in log_odds]
    assert 0.85 <= np.mean(slopes) <= 1.25


@pytest.fixture(scope="module")
def aimed():
    keys = quick_keys(arms=["auto"], sensitivity=0.99, prevalence=0.1)
    return compare(simulated(60), **keys)


def test_predictive_values_follow_from_the_achieved_rates(aimed):
    metrics = aimed.challenger.metrics
    found, cleared = 0.1 * metrics["sensitivity"], 0.9 * metrics["specificity"]
    assert metrics["ppv"] == pytest.approx(found / (found + 0.9 - cleared))
    assert metrics["npv"] == pytest.approx(cleared / (cleared + 0.1 - found))
    assert metrics["ppv_ci_low"] < metrics["ppv"] < metrics["ppv_ci_high"]
    assert "At a prevalence of 10%, PPV is" in repr(aimed)
    assert "Too few samples for sensitivity=0.99" in findings(aimed.cohort)


def test_a_validation_that_clearly_misses_the_target_says_so(aimed):
    model, rates = aimed.challenger.model, {"sensitivity": 0.9, "sensitivity_ci_low": 0.8}
    assert not missed_targets(rates | {"sensitivity_ci_high": 0.995}, model)
    assert (
        "aims at 99% sensitivity" in missed_targets(rates | {"sensitivity_ci_high": 0.95}, model)[0]
    )


def test_the_table_holds_the_prevalence_and_the_threshold(aimed):
    table, X = aimed.challenger.coefficients.set_index("gene"), simulated(50, seed=1).X
    genes, weights = table[:-1], table.filter(like="coefficient_")
    scores = (np.arcsinh(X[genes.index] / genes["cofactor"]) - genes["centre"]) @ weights[:-1]
    positive = softmax(scores + weights.loc["(intercept)"], axis=1)[:, 1]
    calls = aimed.challenger.model.predict(X)
    assert_allclose(calls["p_class_1"], positive)
    is_called = positive >= table.loc["(intercept)", "threshold_class_1"]
    assert (calls["predicted"] == np.where(is_called, "class_1", "class_0")).all()


@pytest.mark.parametrize(
    ("n_classes", "keys", "message"),
    [
        (3, {"prevalence": 0.1}, "prevalence= needs two classes"),
        (2, {"sensitivity": 0.9, "specificity": 0.9}, "keep one"),
        (2, {"sensitivity": 95}, "less than 1"),
    ],
)
def test_targets_that_cannot_be_meant(n_classes, keys, message):
    with pytest.raises(InputError, match=message):
        compare(simulated(n_classes=n_classes), **quick_keys(arms=["auto"], **keys))


def scored(stated, truth):
    names = np.array(["class_0", "class_1"])
    calls = {"label": names[truth * 1], "predicted": names[(stated > 0.5) * 1]}
    table = pd.DataFrame(
        calls | {"repeat": 0, "fold": 0, "p_class_0": 1 - stated, "p_class_1": stated}
    )
    return Scored(table, list(names), "class_1", np.arange(len(truth)))


def test_slope_intercept_and_curves_of_probabilities_with_a_known_fault(aimed):
    rng, model = np.random.default_rng(0), replace(aimed.challenger.model, class_shares=None)
    log_odds = rng.normal(-1, 1.5, 20_000)
    truth = rng.random(len(log_odds)) < expit(log_odds)
    too_sure = clinical_use.use_estimates(scored(expit(2 * log_odds), truth), model)
    assert too_sure["calibration_slope"].low < 0.5 < too_sure["calibration_slope"].high < 0.55
    too_high = scored(expit(log_odds + 1), truth)
    shift = clinical_use.use_estimates(too_high, model)["calibration_intercept"]
    assert shift.value == pytest.approx(-1, abs=0.05)

    # The same probabilities are right for a population with more positives.
    odds = np.e * truth.mean() / (1 - truth.mean())
    model = replace(
        model, class_shares=np.array([1, odds]) / (1 + odds), has_stated_prevalence=False
    )
    assert clinical_use.use_estimates(too_high, model)[
        "calibration_intercept"
    ].value == pytest.approx(0, abs=0.05)
    curve = clinical_use.calibration_curve(too_high, model)
    assert_allclose(curve["observed"], curve["stated"], atol=0.03)
    acts, at_20 = expit(log_odds) >= 0.2, clinical_use.decision_curve(too_high, model).iloc[19]
    assert at_20["net_benefit"] == pytest.approx((acts & truth).mean() - (acts & ~truth).mean() / 4)
