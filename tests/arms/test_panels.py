"""max_genes=, include=, and the panels of counts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from support import DEFAULT_ARMS, findings, quick_keys, quick_plan, simulated

from genevote import Cohort, InputError, compare, load_cohort, predict
from genevote.arms import folds
from genevote.evaluation.fitting import fit_split
from genevote.evaluation.splits import outer_splits

CHOOSING = [arm for arm in DEFAULT_ARMS if arm != "svm_all_genes"]
FAINT = [f"g{number}" for number in range(10, 20)]


def counts(n_samples=40, seed=0):
    """Ten bright and ten faint markers among 300 genes, at depths that vary tenfold."""
    levels = np.random.default_rng(0).lognormal(5, 1.5, 300)
    levels[:10], levels[10:20] = 200, 0.1
    rng = np.random.default_rng([2, seed])
    codes = np.arange(n_samples) % 2
    means = levels * rng.lognormal(0, 0.3, (n_samples, 300))
    means[codes == 1, :10] *= np.tile([2, 0.5], 5)
    means[codes == 1, 10:20] *= 20
    values = rng.poisson(means * rng.uniform(0.3, 3, (n_samples, 1)))
    X = pd.DataFrame(values, columns=[f"g{number}" for number in range(300)], dtype=float)
    return Cohort(X, pd.Series(np.array(["a", "b"])[codes]))


@pytest.fixture(scope="module")
def of_counts():
    return compare(counts(), **quick_keys(arms=["auto", "pcc_paper", "portable"]))


def test_every_arm_that_chooses_genes_is_capped_and_takes_the_included_one():
    result = compare(simulated(shift=2.5), **quick_keys(max_genes=4, include=["G50"]))
    for arm in (result.arms[name] for name in CHOOSING):
        for panel in [*(fold["genes"] for fold in arm.gene_sets), arm.model.panel]:
            assert len(panel) <= 4 and "g50" in panel
        assert arm.metrics["accuracy"] > 0.7
    assert "max_genes cannot cap svm_all_genes" in findings(result.cohort)
    assert "cannot force a gene into svm_all_genes" in findings(result.cohort)


def test_a_symbol_includes_its_ensembl_id():
    cohort = simulated()
    cohort = replace(cohort, X=cohort.X.rename(columns={"g40": "ENSG00000091831.24"}))
    result = compare(cohort, **quick_keys(arms=["auto"], include=["ESR1"])).challenger
    assert result.coefficients.iloc[0][["gene", "symbol"]].tolist() == [
        "ENSG00000091831.24",
        "ESR1",
    ]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"arms": ["svm_all_genes"], "max_genes": 5}, "max_genes= would have no effect"),
        ({"arms": ["svm_all_genes"], "include": ["g1"]}, "include= would have no effect"),
        ({"include": ["ESR1"]}, "ESR1"),
        ({"include": ["g1", "g2"], "max_genes": 1}, "include= names 2 genes"),
        ({"reference": ["g1"]}, "not taken for counts"),
    ],
)
def test_keys_that_cannot_be_obeyed(keys, message):
    with pytest.raises(InputError, match=message):
        compare(simulated(), **quick_keys(**{"arms": ["auto"]} | keys))


def test_a_counts_model_needs_its_panel_and_20_references_at_any_depth(of_counts):
    model, new = of_counts.challenger.model, counts(seed=1)
    assert len(model.references) == 20
    assert set(model.genes) == {*model.panel, *model.references}
    calls = predict(model, new.X[model.genes])
    assert (calls["predicted"] == new.y).mean() > 0.9
    assert_allclose(model.predict(new.X * 7)["p_a"], calls["p_a"])


def test_faint_genes_stay_out_unless_they_are_included(of_counts):
    for arm in of_counts.arms.values():
        assert not set(arm.genes["gene"]) & set(FAINT)
    assert (
        "g10"
        in compare(counts(), **quick_keys(arms=["auto"], include=["g10"])).challenger.model.panel
    )


def test_the_tables_give_a_counts_models_probabilities(of_counts):
    arm, X = of_counts.challenger, counts(seed=1).X
    usual, table = arm.references.set_index("gene")["usual"], arm.coefficients.set_index("gene")
    genes, weights = table[:-1], table.filter(like="coefficient_")
    millions = np.exp(np.log(X[usual.index] / usual).mean(axis=1))
    values = np.log2(1 + X[genes.index].div(millions, axis=0))
    scores = (np.arcsinh(values / genes["cofactor"]) - genes["centre"]) @ weights[:-1]
    expected = softmax(scores + weights.loc["(intercept)"], axis=1)
    assert_allclose(arm.model.predict(X).filter(like="p_"), expected, atol=1e-9)


def test_a_sample_may_lack_some_references_but_not_most(of_counts):
    model, X = of_counts.challenger.model, counts(seed=1).X[:2].copy()
    whole = model.predict(X)
    X.loc[0, model.references[:3]] = [np.nan, 0, np.nan]
    X.loc[1, model.references[:11]] = np.nan
    calls = model.predict(X)
    assert calls["p_a"][0] == pytest.approx(whole["p_a"][0], abs=0.02)
    assert "3 of 20 reference genes" in calls["warning"][0]
    assert calls["predicted"][1] is None and "reference genes" in calls["warning"][1]
    spare = [gene for gene in model.references if gene not in model.panel]
    assert "1 of 20 reference" in model.predict(counts().X.drop(columns=spare[0]))["warning"][0]
    with pytest.raises(InputError, match="20 reference genes"):
        model.predict(counts().X.drop(columns=spare))
    with pytest.raises(InputError, match="too few genes besides the panel"):
        model.adapt(counts(seed=1).X[model.panel])
    shallowest = counts().X.loc[[counts().X.sum(axis=1).idxmin()]]
    assert "shallow" in model.predict(shallowest // 15)["warning"].item()


def test_a_folder_of_counts_gets_reference_genes_as_a_table_does(tmp_path):
    cohort = counts(12)
    (tmp_path / "counts").mkdir()
    for row, values in cohort.X.astype(int).iterrows():
        values = pd.concat([values, pd.Series({"__no_feature": 9})])
        values.to_csv(tmp_path / "counts" / f"s{row}.txt", sep="\t", header=False)
    assert load_cohort(tmp_path / "counts").uses_references
    assert not load_cohort(tmp_path / "counts", transform="log_cpm").uses_references


def test_named_references_and_a_short_list_of_candidates(tmp_path):
    (tmp_path / "list.txt").write_text("g0\ng1\ng2\ng3\n")
    keys = quick_keys(arms=["auto"], candidates=[str(tmp_path / "list.txt")])
    model = compare(counts(), **keys).challenger.model
    assert sorted(model.panel) == ["g0", "g1", "g2", "g3"] and len(model.references) == 20
    named = compare(counts(), **keys, reference=["g31", "g32"]).challenger.model
    assert named.references == ["g31", "g32"] and len(named.genes) == 6
    with pytest.raises(InputError, match="no count of most genes in reference="):
        compare(counts(), **keys, reference=["g10"])


def test_log_cpm_when_asked_for_is_of_the_total():
    model = compare(counts(), **quick_keys(arms=["auto"], transform="log_cpm")).challenger.model
    assert len(model.genes) == 300 and not model.references


def test_an_adapted_model_does_without_the_references_that_its_laboratory_lacks(of_counts):
    model, new = of_counts.challenger.model, counts(seed=2)
    kept = [gene for gene in model.references if gene not in model.panel][5:]
    X = new.X[[*model.panel, *kept]] * np.random.default_rng(0).integers(
        1, 5, len(model.panel) + len(kept)
    )
    adapted = model.adapt(X)
    assert adapted.references == kept
    assert (adapted.predict(X)["predicted"] == new.y).mean() > 0.9


def test_references_and_faint_genes_are_chosen_without_the_test_fold(monkeypatch):
    cohort, plan = counts(), quick_plan(arms=["auto", "pcc_tuned"], sensitivity=0.8)
    split, samples = outer_splits(cohort, plan.cv, 0)[0], cohort.samples
    before, values = fit_split(samples, split, plan), samples.values.copy()
    values[split.test[1:]] = values[split.test[1:], ::-1] * 50
    monkeypatch.setattr(folds, "MOST_BYTES_COPIED", 0)  # folds that are made on demand agree too
    after = fit_split(replace(samples, values=values), split, plan)
    for arm in before:
        assert_array_equal(before[arm].genes, after[arm].genes)
        assert_allclose(before[arm].test[1][0], after[arm].test[1][0], rtol=1e-6)
