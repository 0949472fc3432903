import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import QUICK, quick_keys, refusal, simulated, succeeds

from genevote import Cohort, compare, load_cohort
from genevote.estimators.ladder import LadderClassifier
from genevote.estimators.moderated_t import marker_order
from genevote.evaluation.insight import suspect_labels
from genevote.evaluation.permutation import permuted_codes
from genevote.models.scaling import Scaling


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_ladder_is_the_mean_of_plain_regressions(n_classes):
    cohort = simulated(31, 80, n_classes)
    X, y = cohort.values - cohort.values.mean(axis=0), cohort.codes
    plain = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced", tol=1e-8))
    scores = np.mean([plain.fit(X[:, :k], y).decision_function(X[:, :k]) for k in (4, 80)], axis=0)
    expected = softmax(np.c_[np.zeros(31), scores] if n_classes == 2 else scores, axis=1)
    assert_allclose(LadderClassifier(sizes=(4, 80)).fit(X, y).predict_proba(X), expected, atol=5e-3)


def test_the_final_model_equals_a_ladder_fitted_without_the_cache():
    cohort = simulated(n_classes=3)
    result = compare(cohort, **quick_keys(arms=["auto"])).arms["auto"]
    model = result.model
    X = model.step(Scaling).apply(cohort.X[model.panel].to_numpy())
    sizes = [3 * 2**doublings for doublings in range(9) if 3 * 2**doublings < X.shape[1]]
    rungs = [*sizes, X.shape[1]] if result.params["rungs"] == "all" else [X.shape[1]]
    plain = LadderClassifier(sizes=rungs).fit(X, cohort.codes)
    assert_allclose(model.predict(cohort.X).filter(regex="^p_"), plain.predict_proba(X), atol=1e-3)


def test_every_class_gets_its_turn_and_constant_genes_come_last():
    cohort = simulated(60, n_classes=3, shift=3)
    X = cohort.values.copy()
    X[cohort.codes == 0, 20:40] += 10
    X[:, 50] = 1
    order = marker_order(X, cohort.codes, 0.25)
    assert order[0] in range(20, 40) and order[1] in (3, 4, 5) and order[2] in (6, 7, 8)
    assert order[-1] == 50
    assert sorted(order) == list(range(60))


@pytest.mark.parametrize("dataset", ["colon", "srbct"])
def test_the_printed_table_gives_the_capped_models_calls(workspace, dataset):
    succeeds("run", f"dataset={dataset}", "arms=auto", "max_genes=10", *QUICK)
    run, cohort = workspace.arm_run("auto"), load_cohort(dataset)
    table = pd.read_csv(
        workspace.artifact(run, "coefficients.csv"), dtype={"gene": str}, index_col=0
    )
    genes, weights = table[:-1], table.filter(like="coefficient_")
    assert len(genes) <= 10 and run.data.metrics["n_genes"] <= 10
    values = np.arcsinh(cohort.X[genes.index] / genes["cofactor"]) - genes["centre"]
    scores = values @ weights[:-1] + weights.loc["(intercept)"]
    succeeds("predict", f"model={dataset}@challenger", f"dataset={dataset}", "output=calls.csv")
    assert_allclose(
        pd.read_csv("calls.csv").filter(regex="^p_"), softmax(scores, axis=1), atol=1e-9
    )


def test_a_cap_that_would_not_bind_the_challenger_is_refused():
    assert "max_genes caps auto" in refusal("run", "arms=efsm_tuned", "max_genes=10")


def test_planted_genes_beat_random_ones_and_are_described():
    cohort = simulated(60, 2000, shift=2)
    result = compare(cohort, **quick_keys(arms=["auto", "random_genes"], search={"trials": 16}))
    auto, lot = (arm.panel_curve.set_index("n_genes")["accuracy"] for arm in result.arms.values())
    assert auto[8] > 0.9 and lot[8] < 0.7
    best = result.arms["auto"].genes.set_index("gene").loc["g3"]
    inside, outside = (cohort.X["g3"][cohort.codes == code] for code in (1, 0))
    cohens_d = (inside.mean() - outside.mean()) / np.sqrt((inside.var() + outside.var()) / 2)
    assert best["effect_size"] == pytest.approx(cohens_d)
    assert (best["direction"], best["fold_frequency"]) == ("higher in class_1", 1)


def test_a_wrong_label_is_a_suspect():
    cohort = simulated(shift=4)
    y = cohort.y.copy()
    y["s5"] = "class_1" if y["s5"] == "class_0" else "class_0"
    result = compare(Cohort(cohort.X, y), arms=["auto"], n_jobs=1)
    assert suspect_labels(result.challenger.scored)["sample"].tolist() == ["s5"]


def test_differences_from_the_challenger_are_corrected_for_their_number():
    def width(arms):
        row = compare(simulated(shift=1), **quick_keys(arms=arms)).table.iloc[1]
        return row["vs_challenger_ci_high"] - row["vs_challenger"]

    assert width(["auto", "svm_all_genes", "pcc_paper"]) > 1.2 * width(["auto", "svm_all_genes"])


def test_the_permutation_p_value():
    keys = quick_keys(arms=["auto"], permutations=9)
    signal, noise = (compare(simulated(shift=s), **keys).permutation_test for s in (3, 0))
    assert signal.p_value == 1 / 10
    assert (
        noise.p_value == (sum(score >= noise.observed - 1e-9 for score in noise.permuted) + 1) / 10
    )
    assert np.mean(signal.permuted) == pytest.approx(0.5, abs=0.1)


@given(st.integers(0, 999))
def test_permutations_keep_the_groups_structure(seed):
    units, rng = np.arange(60) // 2, np.random.default_rng(seed)
    by_group, paired = units % 2, np.arange(60) % 2
    whole, within = (permuted_codes(codes, units, rng) for codes in (by_group, paired))
    assert (whole[::2] == whole[1::2]).all() and whole.sum() == 30 and (whole != by_group).any()
    assert (within[::2] != within[1::2]).all() and (within != paired).any()
