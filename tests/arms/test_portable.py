"""The arm whose calls rest on the order of a sample's own values."""

from dataclasses import replace

import mlflow.pyfunc
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.special import softmax
from support import quick_keys, simulated

from genevote import Cohort, InputError, PortableClassifier, compare, read_model
from genevote.estimators.study_means import StudyMeans
from genevote.models.class_summary import sample_ranks
from genevote.models.storage import write_model
from genevote.models.whole_file import call_file
from genevote.tracking.packaging import save_model

WORLD = simulated(80, 200, shift=3)
COUNTS = np.floor(2 ** (WORLD.X - 6))  # small, so with ties and zeros
NEW, TRUTH = COUNTS[50:], WORLD.y[50:]


def trained(cohort, **keys):
    return compare(cohort, **quick_keys(arms=["portable"], **keys)).arms["portable"]


@pytest.fixture(scope="module")
def model():
    return trained(Cohort(COUNTS[:50], WORLD.y[:50], transform="log_cpm")).model


def test_a_call_needs_one_sample_and_the_panel_on_any_scale(model):
    calls = model.predict(NEW)
    assert (calls["predicted"] == TRUTH).mean() > 0.9
    assert model.genes == model.panel
    assert len(model.panel) == 32
    cpm = NEW.div(NEW.sum(axis=1), axis=0) * 1e6
    with np.errstate(divide="ignore"):
        scales = [cpm, np.log2(cpm + 1), np.log10(NEW + 0.1) - 20, np.log(NEW), NEW[model.panel]]
    for values in scales:
        assert_frame_equal(call_file(model, Cohort(values)), calls, check_exact=True)
    assert_frame_equal(model.predict(NEW[:1]), calls[:1])


def test_a_fifth_of_the_panel_may_be_missing(model):
    lost = model.panel[-6:]
    calls = model.predict(NEW.drop(columns=lost))
    assert_frame_equal(calls, model.predict(NEW.assign(**dict.fromkeys(lost, np.nan))))
    assert (calls["predicted"] == TRUTH).mean() > 0.9
    assert calls["warning"].str.contains("6 of 32 values are missing").all()
    with pytest.raises(InputError, match=r"lack 7 of the model's 32 genes.*without 6 at most"):
        model.predict(NEW.drop(columns=model.panel[:7]))


def test_a_sample_may_have_some_gaps_besides(model):
    rows = NEW.drop(columns=model.panel[-6:])
    rows.loc[:, model.panel[-14:-6]] = np.nan
    rows.loc[rows.index[0], model.panel[0]] = np.nan
    calls = model.predict(rows)
    assert "no call: more than 45% of the model's genes" in calls["warning"].iloc[0]
    assert calls["warning"][1:].str.contains("14 of 32 values are missing").all()
    assert (calls["predicted"] == TRUTH)[1:].mean() > 0.9


@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_missing_gene_favours_no_class(n_classes):
    world = simulated(80, 200, n_classes, shift=3)
    levels = np.random.default_rng(0).normal(0, 1.5, 200)
    model = PortableClassifier().fit(world.X + levels, world.y).model_
    nothing = np.full((1, len(model.panel)), np.nan)
    np.testing.assert_allclose(model.scorer.apply(nothing), 1 / n_classes)


def test_gaps_show_the_genes_levels_as_the_samples_other_values_do():
    world, levels = simulated(160, 200, shift=1), np.random.default_rng(0).normal(0, 3, 200)
    model = PortableClassifier().fit(world.X[:80] + levels, world.y[:80]).model_
    blind = replace(model.scorer, levels=np.zeros(32))
    for platform in (world.X + levels, world.X - world.X.mean()):
        whole = platform[model.panel][80:].to_numpy()
        np.testing.assert_array_equal(model.scorer.inputs(whole), blind.inputs(whole))
        part = np.where(np.arange(32) % 5 == 4, np.nan, whole)
        ours, theirs = (s.inputs(part) - s.inputs(whole) for s in (model.scorer, blind))
        assert np.square(ours.mean(axis=0)).sum() < np.square(theirs.mean(axis=0)).sum() * 0.7


def test_a_panel_that_is_nearly_all_tied_gets_no_call(model):
    rows = pd.DataFrame(0.0, range(3), model.panel)
    rows.iloc[1, :2], rows.iloc[2, :16] = [1, 2], np.arange(16) + 1
    calls = model.predict(rows)
    assert calls["predicted"].isna().tolist() == [True, True, False]
    assert "the same value" in calls["warning"][0]


def test_it_is_stored_and_served_with_its_checks(model, tmp_path):
    rows = np.log2(NEW + 1).drop(columns=model.panel[:3])
    write_model(model, tmp_path / "plain")
    assert_frame_equal(read_model(tmp_path / "plain").predict(rows), model.predict(rows))
    save_model(model, tmp_path / "served", NEW)
    served = mlflow.pyfunc.load_model(str(tmp_path / "served"))
    assert_frame_equal(served.predict(rows), model.predict(rows))


def test_training_with_gaps_is_the_same_whatever_each_samples_scale():
    rng = np.random.default_rng(0)
    gappy = replace(WORLD, X=WORLD.X.mask(rng.random(WORLD.X.shape) < 0.05))
    rescaled = replace(gappy, X=gappy.X.mul(rng.uniform(0.01, 100, 80), axis=0))
    first, second = (trained(cohort, max_genes=10) for cohort in (gappy, rescaled))
    assert len(first.model.panel) == 10
    assert first.metrics["balanced_accuracy"] > 0.9
    assert_frame_equal(first.predictions, second.predictions)


def test_the_estimator_is_the_arms_final_model():
    studies = np.arange(80) % 4
    arm = trained(replace(WORLD, folds=pd.Series(studies, WORLD.X.index)), max_genes=12)
    fitted = PortableClassifier(max_genes=12).fit(WORLD.X, WORLD.y, studies=studies)
    assert_frame_equal(fitted.model_.predict(NEW), arm.model.predict(NEW))
    assert fitted.predict(NEW).tolist() == arm.model.predict(NEW)["predicted"].tolist()


def test_a_gene_that_only_marks_a_study_is_not_taken_for_a_class_marker():
    world = simulated(120, 200, shift=1.2)
    place = world.y.groupby(world.y).cumcount().to_numpy()
    # The first study is mostly of one class, the second of the other, and the third lacks a class.
    studies = np.where(place < 45, world.codes, np.where(place < 55, 1 - world.codes, 0))
    studies[(place >= 55) & (world.codes == 1)] = 2
    X = world.X.copy()
    X.iloc[:, 100:110] += np.where(studies == 0, -2, 2)[:, None]
    X[studies == 1] = 2 ** X[studies == 1]

    def panel(studies):
        return set(PortableClassifier(max_genes=6).fit(X, world.y, studies=studies).genes_)

    assert not panel(studies) & set(X.columns[100:110])
    assert len(panel(studies) & set(X.columns[:6])) >= 4
    assert panel(None) & set(X.columns[100:110])


def test_a_gene_that_repeats_a_chosen_one_loses_to_a_fresh_one():
    rng, codes = np.random.default_rng(0), np.arange(1000) % 2
    X = rng.normal(size=(1000, 200))
    X[:, 2:12] = X[:, :2].repeat(5, axis=1) + rng.normal(0, 0.01, (1000, 10))
    X[:, :12] += np.outer(codes - 0.5, [1, -1, *[1] * 5, *[-1] * 5])
    X[:, 12:14] += np.outer(codes - 0.5, [0.9, -0.9])
    assert {"x12", "x13"} <= set(PortableClassifier(max_genes=4).fit(X, codes).genes_)


def test_class_means_are_free_of_the_studies_shifts_and_sizes():
    codes, studies = np.array([0, 0, 0, 1, 1, 2, 2]), np.array([0, 0, 0, 0, 1, 1, 2])
    values = np.array([1.0, 2, 4])[codes] + np.array([-10, 0, 10])[studies]
    means = StudyMeans.of(values[:, None], codes, studies)
    np.testing.assert_allclose(means.classes[:, 0], [1, 2, 4], atol=1e-3)
    np.testing.assert_allclose(means.variance_between, 100, rtol=1e-3)
    np.testing.assert_allclose(means.weights * 15, [1, 1, 1, 3, 3, 3, 3])
    confounded = StudyMeans.of(np.array([[1.0], [3.0]]), np.arange(2), np.arange(2))
    np.testing.assert_allclose(confounded.classes[:, 0], [1, 3])


def test_it_calls_a_platform_that_shows_no_genes_usual_level():
    rng = np.random.default_rng(0)
    world = simulated(160, 200, shift=2.5)
    levels = rng.normal(0, 1.5, 200)
    fitted = PortableClassifier().fit(world.X[:80] + levels, world.y[:80])
    assert fitted.score(world.X[80:] + levels, world.y[80:]) > 0.9
    assert fitted.score(world.X[80:] - world.X[80:].mean(), world.y[80:]) > 0.9


def test_the_table_of_coefficients_gives_the_models_probabilities():
    arm = trained(simulated(45, n_classes=3))
    table, rows = arm.coefficients.set_index("gene").drop(columns="symbol"), NEW[arm.model.panel]
    scores = rows.rank(axis=1) @ table.loc[arm.model.panel] + table.loc["(intercept)"]
    np.testing.assert_allclose(softmax(scores, axis=1), arm.model.predict(rows).filter(like="p_"))


def test_ranks_are_those_of_pandas_with_ties_and_gaps():
    values = np.random.default_rng(0).integers(-2, 4, (30, 6)).astype(float)
    values[values == 3], values[0], values[1, 0] = np.nan, np.nan, -np.inf
    table = pd.DataFrame(values)
    expected = (table.rank(axis=1) - 0.5).div(table.count(axis=1), axis=0)
    np.testing.assert_allclose(sample_ranks(values), expected)
