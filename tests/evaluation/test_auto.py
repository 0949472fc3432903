from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from support import QUICK, quick_keys, simulated, succeeds

from genevote import Cohort, compare, load_cohort
from genevote.estimators.discriminant import Discriminant
from genevote.estimators.moderated_t import Markers, marker_order
from genevote.estimators.training import Rows, TrainingSet
from genevote.evaluation.insight import suspect_labels
from genevote.evaluation.permutation import permuted_codes


@pytest.mark.parametrize("n_classes", [2, 4])
def test_without_shrinkage_the_discriminant_is_scikit_learns(n_classes):
    cohort = simulated(48, 12, n_classes)
    X, y = cohort.values, cohort.codes
    ours = Discriminant.of(X, y, trust=1.0, floor=0.0).scorer(np.arange(12), rungs=[12])
    plain = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert_allclose(replace(ours, slope=1.0).apply(X), plain.predict_proba(X), atol=1e-8)


@given(st.integers(0, 999))
def test_forward_selection_adds_the_gene_that_most_parts_the_classes(seed):
    cohort = simulated(30, 12, shift=1, seed=seed)
    X = cohort.values + cohort.values[:, [0]]
    fitted = Discriminant.of(X, cohort.codes, trust=0.6, floor=0.2)
    covariance = 0.6 * fitted.residuals.T @ fitted.residuals
    np.fill_diagonal(covariance, fitted.variances)
    gap, chosen = fitted.means[0] - fitted.means[1], [0]

    def distance(gene):
        genes = [*chosen, gene]
        return gap[genes] @ np.linalg.solve(covariance[np.ix_(genes, genes)], gap[genes])

    for _ in range(5):
        chosen.append(max(set(range(12)) - set(chosen), key=distance))
    assert fitted.forward_order(6, n_forced=1).tolist() == chosen


def test_a_panel_has_16_genes_a_class_at_most_unless_more_are_asked_for():
    cohort = simulated(60, 400, 3)
    cohort = replace(cohort, X=cohort.X + 0.5 * np.eye(3)[cohort.codes][:, np.arange(400) % 3])
    usual = compare(cohort, **quick_keys(arms=["auto"])).challenger
    assert max(len(fold["genes"]) for fold in usual.gene_sets) == 48
    more = compare(cohort, **quick_keys(arms=["auto"], auto={"genes_per_class": 64})).challenger
    assert more.metrics["panel_size"] == len(more.model.panel) == 192


def test_every_class_gets_its_turn_and_constant_genes_come_last():
    cohort = simulated(60, n_classes=3, shift=3)
    X = cohort.values.copy()
    X[cohort.codes == 0, 20:40] += 10
    X[:, 50] = 1
    order = marker_order(TrainingSet(X, cohort.codes))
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


@pytest.mark.parametrize("keys", [{}, {"sensitivity": 0.6, "prevalence": 0.01}])
def test_a_wrong_label_is_a_suspect_wherever_the_cut_off_lies(keys):
    cohort = simulated(shift=4)
    y = cohort.y.copy()
    y["s5"] = "class_1" if y["s5"] == "class_0" else "class_0"
    result = compare(Cohort(cohort.X, y), arms=["auto"], n_jobs=1, **keys)
    arm = result.challenger
    assert suspect_labels(arm.scored, arm.model)["sample"].tolist() == ["s5"]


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


@given(st.integers(0, 999), st.integers(2, 4))
def test_a_shortlist_from_shared_values_is_that_of_a_plain_t_statistic(seed, n_classes):
    cohort, rng = simulated(40, 90, n_classes, seed=seed), np.random.default_rng(seed)
    X, rows = 2**cohort.values - 200, np.sort(rng.choice(40, 32, replace=False))
    markers = Markers.of(Rows(TrainingSet(X, cohort.codes), rows), cofactor=64, moderation=0.25)
    by_class = pd.DataFrame(np.arcsinh(X[rows] / 64)).groupby(cohort.codes[rows])
    variances = by_class.transform(lambda values: values - values.mean()).pow(2).mean()
    gaps = by_class.mean() - by_class.mean().mean()
    expected = gaps / np.sqrt(0.75 * variances + 0.25 * variances.median())
    assert_allclose(markers.t, expected, atol=1e-4)
    assert markers.order(12).tolist() == markers.order()[:12].tolist()
