from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import quick_keys, simulated

from genevote import Cohort, InputError, compare, load_cohort
from genevote.cohort.gene_names import find_genes
from genevote.evaluation.known_patients import patient_table
from genevote.evaluation.new_samples import validate
from genevote.models.whole_file import call_file


def fitted(cohort, arm="pcc_paper"):
    return compare(cohort, **quick_keys(arms=[arm])).arms[arm].model


@pytest.fixture(scope="module")
def colon():
    return load_cohort("colon")


@pytest.mark.parametrize("arm", ["pcc_paper", "svm_all_genes"])
@pytest.mark.parametrize("logged", [False, True])
def test_another_scale_gets_no_call_and_new_samples_do(colon, arm, logged):
    own, other = (np.log2(colon.X), colon.X) if logged else (colon.X, np.log2(colon.X))
    model = fitted(Cohort(own[:40], colon.y[:40]), arm)
    calls = model.predict(pd.concat([own[40:], other[:1]]))
    assert calls["predicted"][:-1].notna().all()
    assert calls.iloc[-1, :-1].isna().all()
    assert "scale" in calls["warning"].iloc[-1]
    with pytest.raises(InputError, match="not on the training data's scale"):
        call_file(model, Cohort(other))


def test_a_whole_file_shows_a_scale_that_one_gene_cannot(colon):
    X = colon.X.assign(**{"Hsa.0": 5 + 900.0 * colon.codes + np.arange(62) * 1.2345})
    result = compare(Cohort(X, colon.y), **quick_keys(arms=["pcc_paper"], pcc={"threshold": 0.95}))
    model = result.arms["pcc_paper"].model
    assert model.predict(np.log2(X))["predicted"].notna().all()
    with pytest.raises(InputError, match="far below"):
        call_file(model, Cohort(np.log2(X)))


def test_unusual_missing_and_infinite_values():
    cohort = simulated()
    rows = cohort.X[:5].copy()
    rows.iloc[1] += 4
    rows.iloc[2, 0], rows.iloc[3, 0], rows.iloc[4] = np.nan, np.inf, np.nan
    calls = fitted(cohort, "svm_all_genes").predict(rows)
    assert calls["predicted"].notna().tolist() == [True, True, True, False, False]
    assert [text[:7] for text in calls["warning"]] == [
        "",
        "unusual",
        "1 of 60",
        "no call",
        "no call",
    ]


@pytest.fixture(scope="module")
def counts():
    cohort = simulated(shift=3)
    levels = 2**cohort.X * np.geomspace(1, 0.01, 60)
    return Cohort(levels.round().astype(int), cohort.y, transform="log_cpm")


def test_a_count_model_needs_every_gene_and_ignores_depth(counts):
    model = fitted(counts)
    assert len(model.genes) == 60 > len(model.panel)
    assert model.predict(counts.X * 20).equals(model.predict(counts.X))
    assert model.predict(counts.X * 1.37)["warning"].str.contains("needs raw counts").all()
    assert model.predict(model.example())["warning"].tolist() == [""]


@pytest.mark.parametrize("filler", [np.nan, 0])
def test_a_count_model_makes_no_call_without_the_total(counts, filler):
    flat = replace(counts, X=counts.X.iloc[:, :6].join(counts.X.iloc[:, 6:] * 20))
    model = fitted(flat)
    others = flat.X.columns.drop(model.panel)
    calls = model.predict(flat.X.assign(**dict.fromkeys(others, filler)))
    assert calls["predicted"].isna().all()
    assert calls["warning"].str.contains("sample's total").all()
    assert model.predict(flat.X.assign(g59=filler))["predicted"].notna().all()


def test_whole_numbers_that_are_never_small_may_come_unrounded():
    cohort = simulated(shift=3)
    model = fitted(Cohort((2**cohort.X).round(), cohort.y, transform="log_cpm"))
    assert model.predict(2**cohort.X)["predicted"].notna().all()


def test_gene_matching():
    assert find_genes(["ENSG01.4", "ENSG02", "Tp53"], ["TP53", "ENSG02.9", "ENSG01"]).tolist() == [
        2,
        1,
        0,
    ]
    for wanted, offered in [
        (["ENSG01"], ["ENSG01.1", "ENSG01.2"]),
        (["ENSG01.1", "ENSG01.2"], ["ENSG01"]),
    ]:
        with pytest.raises(InputError, match="ambiguous"):
            find_genes(wanted, offered)
    with pytest.raises(InputError, match="lack 7 of the model's 8 genes: b, c, d, e, f and 2 more"):
        find_genes(list("abcdefgh"), ["a"])


def test_repeated_ids_in_another_order_are_refused(colon):
    model = fitted(colon, "svm_all_genes")
    repeated = replace(colon, repeated_genes=("Hsa.13491",))
    assert call_file(model, repeated)["predicted"].notna().all()
    with pytest.raises(InputError, match="stand more than once"):
        call_file(model, replace(repeated, X=colon.X.iloc[:, ::-1]))


@pytest.mark.parametrize("form", ["rounded", "panel alone"])
def test_training_samples_are_recognised_under_other_names(colon, form):
    model = fitted(Cohort(colon.X[:40], colon.y[:40]))
    X = colon.X[38:].round() if form == "rounded" else colon.X[38:][model.genes]
    other = Cohort(X.rename("new {}".format), colon.y[38:].rename("new {}".format).str.upper())
    result = validate(model, other, "tumor", patient_table(Cohort(colon.X[:40], colon.y[:40])))
    assert len(result.scored.predictions) == 22
    assert "training data (2): new sample_39, new sample_40" in result.findings[-1].text
