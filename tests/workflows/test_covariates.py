from dataclasses import replace

import mlflow
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from support import QUICK, findings, laboratory, quick_keys, refusal, simulated, succeeds

import genevote as gv

pytestmark = pytest.mark.usefixtures("blank_reports")


def table(n_samples=120, shift=1.0, seed=0):
    """Age and grade go with the class, and each has gaps."""
    cohort, rng = simulated(n_samples, shift=shift, seed=seed), np.random.default_rng([3, seed])
    age = (55 + 9 * cohort.codes + rng.normal(0, 9, n_samples)).round()
    grade = np.array(["low", "Mid", "high"], dtype=object)[
        rng.binomial(2, 0.3 + 0.3 * cohort.codes)
    ]
    age[::17], grade[::13] = np.nan, None
    front = pd.DataFrame({"type": cohort.y, "age": age, "grade": grade})
    return front.join(cohort.X).rename(lambda name: f"{name}_{seed}")


def compared(data, **keys):
    keys = {"label": "type", "arms": ["auto"], "covariates": ["age", "grade"]} | keys
    return gv.compare(data, **quick_keys(**keys))


@pytest.fixture(scope="module")
def result():
    return compared(table(), cv={"repeats": 2, "inner_folds": 3})


def test_genes_with_a_signal_add_to_the_covariates(result):
    assert list(result.arms) == ["auto", "clinical", "auto_clinical"]
    alone, both = (result.arms[arm].metrics for arm in ("clinical", "auto_clinical"))
    assert both["roc_auc_gain"] == pytest.approx(both["roc_auc"] - alone["roc_auc"])
    assert both["roc_auc_gain"] > 0.03 and alone["roc_auc"] > 0.75
    assert not result.arms["clinical"].model.genes and not result.arms["auto"].model.covariates
    assert "age (a number; 8 missing), grade (high, low, mid; 10 missing)" in findings(
        result.cohort
    )


def test_genes_of_pure_noise_add_nothing():
    results = [compared(table(shift=0, seed=seed)) for seed in range(3)]
    metrics = pd.DataFrame(result.arms["auto_clinical"].metrics for result in results)
    assert abs(metrics["roc_auc_gain"].mean()) < 0.02 and (metrics["roc_auc_gain_ci_low"] < 0).all()
    assert "do not show that the genes add anything to age, grade" in repr(results[0])


def test_cells_may_be_spelled_otherwise_and_an_unknown_one_gets_no_call(result):
    model, new = result.arms["auto_clinical"].model, table(6, seed=1)
    expected = model.predict(new)
    assert "no value of age, grade" in expected["warning"].iloc[0]
    typed = new.assign(grade=" " + new["grade"].str.upper(), age=new["age"].map("{:.1f}".format))
    typed = typed.assign(age=typed["age"].str.replace(".", ",")).rename(columns={"age": "Age"})
    pd.testing.assert_frame_equal(model.predict(typed), expected)
    calls = model.predict(new.assign(grade=["G3", *new["grade"][1:]]))
    assert calls["predicted"].isna().tolist() == [True, *[False] * 5]
    assert "its grade is 'G3'" in calls["warning"].iloc[0]
    in_months = model.predict(new.assign(age=12 * new["age"]))[1:]
    assert in_months["predicted"].isna().all() and "another unit" in in_months["warning"].iloc[0]


def test_the_table_of_coefficients_is_the_whole_clinical_model(result):
    arm, new = result.arms["clinical"], table(12, seed=1)[1:]
    rows = arm.coefficients.set_index("gene")
    terms = pd.get_dummies(new["grade"].str.lower(), "grade", "=", dtype=float).assign(
        age=new["age"]
    )
    weights = rows.filter(like="coefficient_")
    scores = (terms - rows["centre"][:-1]) @ weights[:-1] + weights.loc["(intercept)"]
    assert_allclose(arm.model.predict(new).filter(like="p_"), softmax(scores, axis=1))


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (lambda t: t["type"].map({"class_0": "benign", "class_1": "cancer"}), "in other words"),
        (lambda t: (t["type"] == "class_1") * 60 + np.arange(120) % 40, "in other words"),
        (
            lambda t: np.where(t["type"] == "class_1", 2, 1 + 2 * (np.arange(120) % 2)),
            "in other words",
        ),
        (lambda t: t["age"].where(t["type"] == "class_1"), "its gaps alone"),
        (lambda t: t["age"].astype(object).mask(t["age"] > 75, ">75"), "also holds '>75'"),
        (lambda t: [f"note {number}" for number in range(120)], "120 different values"),
        (lambda t: t["age"].fillna(-999), "holds -999, which looks like a code"),
        (lambda t: "same", "one value"),
    ],
)
def test_covariates_that_would_spoil_the_answer(column, message):
    with pytest.raises(gv.InputError, match=message):
        compared(table().assign(extra=column), covariates=["age", "extra"])


def test_a_clinical_arm_needs_covariates_and_a_cohort_may_bring_them():
    with pytest.raises(gv.InputError, match="Add covariates="):
        compared(table(), covariates=None, arms=["clinical"])
    cohort = replace(simulated(120), covariates=table()[["age"]].reset_index(drop=True))
    assert "clinical" in gv.compare(cohort, **quick_keys(arms=["auto"])).arms


def test_the_lifecycle_of_a_model_with_covariates(workspace):
    train, new, clinical = table(), table(40, seed=1), ["type", "age", "grade"]
    for name, frame in {"a": train, "b": new}.items():
        frame.drop(columns=clinical).to_csv(f"{name}.csv", index_label="sample")
        frame[clinical][::-1].to_csv(f"{name}_sheet.csv", index_label="sample")
    keys = [
        "label=type",
        "covariates=[age,grade]",
        "arms=auto",
        "sensitivity=0.8",
        "prevalence=0.2",
    ]
    succeeds("run", "dataset=a.csv", "sheet=a_sheet.csv", "name=m", *keys, *QUICK)
    model = "model=m@auto_clinical"
    assert "needs the covariates age, grade" in refusal("predict", model, "dataset=b.csv")
    printed = succeeds("predict", model, "dataset=b.csv", "sheet=b_sheet.csv", "output=calls.csv")
    assert "prevalence of 20% for class_1" in printed
    served = mlflow.pyfunc.load_model("models:/m@auto_clinical").predict(new)
    assert_allclose(pd.read_csv("calls.csv")["p_class_1"], served["p_class_1"])
    for version in ("m@auto_clinical", "m/2"):
        validation = gv.validate(version, "b.csv", sheet="b_sheet.csv", label="type")
        assert {"ppv", "npv", "calibration_slope", "calibration_intercept"} < set(
            validation.metrics
        )
    run = workspace.client.get_run(validation.run_id)
    assert workspace.artifact(run, "decision_curve.csv").exists()
    alone = gv.load_model("m/2").predict(new[["age", "grade"]])
    assert_allclose(alone["p_class_1"], validation.predictions["p_class_1"])


def test_across_studies_the_genes_enter_by_a_score_that_needs_no_common_scale():
    studies = {}
    for seed, scale in enumerate([None, "ratios", "intensities"]):
        cohort = laboratory([15, 15], scale, seed)
        age = np.random.default_rng(seed).normal(60, 9, 30).round()
        studies[str(scale)] = cohort.X.assign(type=cohort.y, age=age)
    keys = quick_keys(label="type", arms=["portable"], covariates=["age"])
    both = gv.compare(studies=studies, **keys).arms["auto_clinical"]
    assert both.metrics["roc_auc"] > 0.95 and not both.model.depends_on_scale
    assert both.coefficients["gene"].tolist()[-2:] == ["age", "(intercept)"]
