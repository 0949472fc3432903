"""Adapting to a laboratory, and noticing one, on simulated platforms."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from support import laboratory, quick_keys

import genevote as gv
from genevote.models.one_class import ClassSigns, check_calls
from genevote.models.storage import read_model, write_model
from genevote.models.whole_file import OtherPlatform, call_file

ARMS = ["auto", "portable", "svm_all_genes", "pcc_paper", "efsm_paper"]
SCALES = ["logs", "ratios", "intensities", "counts"]


@pytest.fixture(scope="module")
def models():
    keys = quick_keys(cv={"folds": 2, "repeats": 1, "inner_folds": 2})
    result = gv.compare(laboratory((30, 30)), arms=ARMS, **keys)
    return {name: arm.model for name, arm in result.arms.items()}


def share_right(model, cohort):
    return (model.predict(cohort.X)["predicted"] == cohort.y).groupby(cohort.y).mean().min()


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("arm", ARMS)
def test_later_samples_are_called_after_adapting_on_other_class_shares(models, arm, scale):
    first, later = (laboratory(n, scale, seed) for seed, n in ((1, (24, 8)), (2, (30, 30))))
    adapted = models[arm].adapt(first.X)
    assert share_right(adapted, later) >= 0.8
    assert call_file(adapted, later)["predicted"].notna().all()
    pd.testing.assert_frame_equal(adapted.predict(later.X[:1]), adapted.predict(later.X)[:1])


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("sizes", [(30, 0), (0, 30)])
def test_one_class_is_refused_without_labels_and_aligned_with_them(models, scale, sizes):
    alone = laboratory(sizes, scale, seed=3)
    with pytest.raises(ValueError, match="all of one class"):
        models["auto"].adapt(alone.X)
    assert share_right(models["auto"].adapt(alone.X, alone.y), laboratory((30, 30), scale, 4)) > 0.8


def test_a_fifth_of_the_panel_may_be_lacking_and_a_second_adapting_starts_anew(models, tmp_path):
    model, cohort = models["portable"], laboratory((20, 20), "counts", seed=5)
    with pytest.warns(UserWarning, match=f"lack 6 of the panel's genes.*{model.panel[0]}"):
        adapted = model.adapt(cohort.X.drop(columns=model.panel[:6]))
    write_model(adapted, tmp_path / "model")
    adapted = read_model(tmp_path / "model")
    assert adapted.genes == model.panel[6:]
    assert share_right(adapted, gv.Cohort(cohort.X[adapted.genes], cohort.y)) >= 0.9
    with pytest.raises(ValueError, match="lack 7 of the panel's 32"):
        model.adapt(cohort.X.drop(columns=model.panel[:7]))
    other = laboratory((20, 20), "ratios", seed=6).X
    assert adapted.adapt(other).predict(other).equals(model.adapt(other).predict(other))
    assert adapted.predict(other)["predicted"].isna().all()


def test_genes_that_most_samples_lack_do_not_count_against_that_fifth(models):
    model, cohort = models["portable"], laboratory((20, 20), "logs", seed=5)
    X = cohort.X.drop(columns=model.panel[-6:])
    X.loc[X.index[:30], model.panel[-14:-6]] = np.nan
    with pytest.warns(UserWarning, match="lack 14 of the panel's genes"):
        adapted = model.adapt(X)
    assert adapted.genes == model.panel[:-14]
    assert share_right(adapted, gv.Cohort(X, cohort.y)) >= 0.9
    X.loc[X.index[:30], model.panel[0]] = np.nan
    with pytest.raises(ValueError, match=r"Most of the samples lack 15 .* without 14 at most"):
        model.adapt(X)


def test_a_gene_that_shows_nothing_in_the_laboratory_loses_its_weight(models):
    model, cohort = models["auto"], laboratory((100, 100), "logs", seed=7)
    noise = np.random.default_rng(0).normal(8, 1, len(cohort.X))
    sound, poor = (model.adapt(X) for X in (cohort.X, cohort.X.assign(**{model.panel[0]: noise})))
    assert poor.steps[1].slopes[0] < sound.steps[1].slopes[0] / 3


def test_mistakes_name_their_remedy(models):
    model, cohort = models["auto"], laboratory((10, 10), "logs", seed=8)
    for few in (cohort.X[:9], pd.concat([cohort.X[:5]] * 3)):
        with pytest.raises(ValueError, match="10 or more different samples"):
            model.adapt(few)
    with pytest.raises(ValueError, match="labels include other"):
        model.adapt(cohort.X, ["other"] * 20)
    with pytest.raises(ValueError, match="Train it again"):
        replace(model, class_summary=None).adapt(cohort.X)


@pytest.mark.parametrize("sizes", [(20, 20), (20, 0), (0, 3), (1, 0)])
def test_another_platform_on_the_same_scale_is_noticed_and_the_own_is_not(models, sizes):
    assert call_file(models["auto"], laboratory(sizes, seed=9))["predicted"].notna().all()
    with pytest.raises(OtherPlatform, match="another platform"):
        call_file(models["auto"], laboratory(sizes, "logs", seed=9))


def share_of_one_class(model, cohort):
    """Of its samples that the adapted model calls rightly; all, if adapting is refused."""
    try:
        return share_right(model.adapt(cohort.X), cohort)
    except gv.InputError as error:
        if "all of one class" not in str(error):
            raise
        return 1.0


@pytest.mark.filterwarnings("ignore:The samples seem")
@pytest.mark.parametrize("arm", ["auto", "portable"])
def test_a_few_samples_of_one_class_are_never_split(models, arm):
    for seed, (scale, n) in enumerate(product([None, *SCALES], [10, 17, 30])):
        for sizes in ((n, 0), (0, n)):
            assert share_of_one_class(models[arm], laboratory(sizes, scale, 20 + seed)) >= 0.8


def graded(sizes, seed):
    """The markers also vary together within a class, as with a tumour's purity."""
    cohort = laboratory(sizes, seed=seed)
    purity = np.random.default_rng(seed).normal(0, 0.5, len(cohort.X))
    X = cohort.X.copy()
    X.iloc[:, :20] += np.outer(purity, np.tile([1, -1], 10))
    return replace(cohort, X=X)


@pytest.mark.filterwarnings("ignore:The samples seem")
def test_a_class_that_varies_along_the_markers_is_not_taken_for_two():
    training = graded((40, 40), 0)
    model = gv.PortableClassifier().fit(training.X, training.y).model_
    shifts = np.random.default_rng(1).normal(0, 1, 120)
    for seed, sizes in enumerate([(12, 0), (0, 12), (25, 0), (0, 25), (60, 0), (0, 60)], start=1):
        alone = graded(sizes, seed)
        assert share_of_one_class(model, replace(alone, X=alone.X + shifts)) >= 0.8
    mixed = graded((15, 15), 9)
    mixed = replace(mixed, X=mixed.X + shifts)
    assert share_right(model.adapt(mixed.X), mixed) >= 0.9


def test_a_split_comes_with_a_warning_unless_the_samples_fall_into_groups(models):
    alone = laboratory((60, 0), seed=10).X
    alone.iloc[:, :20] += np.outer(np.random.default_rng(10).normal(0, 0.6, 60), [1, -1] * 10)
    centred = alone - alone.mean()  # so that no gene's level shows the class
    with pytest.warns(UserWarning, match="If they are all of one class"):
        models["auto"].adapt(centred)
    mixed = laboratory((30, 30), "ratios", seed=10).X
    assert models["auto"].adapt(mixed).adaptation.warnings(["neg", "pos"]) == []


def test_samples_that_scatter_over_many_classes_are_refused_only_for_unrelated_markers():
    signs, calls = ClassSigns(0.8, 0.0, 1.0, 0.3, is_scattered=True), np.arange(20) % 4
    check_calls(calls, signs.chance_of_one_class)
    for other in (replace(signs, is_scattered=False), replace(signs, coherence=0.0)):
        with pytest.raises(gv.InputError, match="all of one class"):
            check_calls(calls, other.chance_of_one_class)


def test_a_split_needs_more_signs_of_two_classes_than_lopsided_calls_do():
    split, lopsided = np.repeat([0, 1], [12, 8]), np.repeat([0, 1], [17, 3])
    check_calls(split, 0.5)
    check_calls(lopsided, 0.9)
    for calls, chance in ((split, 0.7), (lopsided, 0.99)):
        with pytest.raises(gv.InputError, match="all of one class"):
            check_calls(calls, chance)
