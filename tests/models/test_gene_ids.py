"""A model finds its genes under other ids, and never guesses between two."""

from dataclasses import replace
from pathlib import Path

import mlflow
import numpy as np
import pandas as pd
import pytest
from support import (
    QUICK,
    findings,
    genevote,
    quick_keys,
    refusal,
    simulated,
    succeeds,
    write_cohort,
)

import genevote as gv
from genevote.cohort.gene_identity import identify, other_names
from genevote.cohort.gene_ids import human_genes

pytestmark = pytest.mark.usefixtures("blank_reports")

KINDS = ["symbol", "ensembl", "entrez", "alias"]
IDS = pd.DataFrame(
    [
        [kind[0] for kind in names]
        for names in map(other_names, human_genes()["symbol"])
        if all(names)
    ][100:4900:80],
    columns=KINDS,
)
WORLD = simulated(52, shift=2.5)
TRAIN, NEW = WORLD.of_samples(np.arange(52) < 40), WORLD.X[40:]
KEYS = quick_keys(arms=["auto"], max_genes=8)


def named(X, kind):
    return X.set_axis(IDS[kind].tolist(), axis=1)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("trained", KINDS[:3])
def test_any_kind_of_id_gives_the_same_calls(trained):
    model = gv.compare(gv.Cohort(named(TRAIN.X, trained), TRAIN.y), **KEYS).challenger.model
    expected = model.predict(named(NEW, trained))
    spellings = [named(NEW, kind) for kind in KINDS]
    spellings += [
        named(NEW, "ensembl").add_suffix(".12"),
        named(NEW, "symbol").rename(columns=str.title),
    ]
    for samples in spellings:
        assert model.predict(samples.iloc[:, ::-1]).equals(expected)


def test_a_name_of_two_genes_or_two_names_of_one_match_nothing():
    assert identify(["ESR1", "HER2", "ERBB2__2", "p53", "PSA", "MYC"]) == [
        "ESR1", "ERBB2", "", "", "", "MYC"
    ]  # fmt: skip
    assert identify(["7157", "2099", "4609"]) == ["TP53", "ESR1", "MYC"]
    assert not any(identify([str(number) for number in range(9, 17)]))
    model = gv.compare(gv.Cohort(named(TRAIN.X, "symbol"), TRAIN.y), **KEYS).challenger.model
    samples = named(NEW, "ensembl")
    lost = IDS.set_index("symbol")["ensembl"][model.genes[0]]
    twice = samples.rename(columns={lost: f"{lost}.1"}).assign(**{f"{lost}.2": 0.0})
    with pytest.raises(gv.InputError, match=f"lack 1 of the model's 8 genes: {model.genes[0]}"):
        model.predict(twice)


def probes(X):
    """Two probes a gene, whose mean is the gene; one probe of two genes; and one of none."""
    values = np.column_stack([X - 0.5, X + 0.5, X.iloc[:, :2]])
    names = [f"{number}_at" for number in range(values.shape[1])]
    symbols = [*IDS["symbol"], *IDS["symbol"], "TP53 /// MYC", ""]
    pd.DataFrame({"ID": names, "Gene Symbol": symbols}).to_csv(
        "platform.txt", sep="\t", index=False
    )
    return pd.DataFrame(values, X.index, names)


def test_from_probes_to_symbols_and_ensembl_ids_through_every_interface(workspace):
    write_cohort(gv.Cohort(probes(TRAIN.X), TRAIN.y), "t.csv")
    words = ["dataset=t.csv", "label=type", "annotation=platform.txt"]
    printed = succeeds("run", *words, "collapse=true", "name=m", "arms=auto", "max_genes=8", *QUICK)
    assert "120 probes became 60 genes" in printed
    expected = gv.load_model("m/1").predict(named(NEW, "symbol"))

    named(NEW, "ensembl").T.to_csv("ensembl.csv")
    named(NEW, "entrez").T.to_csv("entrez.csv", index_label="id")
    probes(NEW).to_csv("probes.csv")
    for file, *keys in (["ensembl.csv"], ["entrez.csv"], ["probes.csv", words[2]]):
        outcome = genevote("predict", "model=m/1", f"dataset={file}", *keys, "output=calls.csv")
        assert "Matched 8 of the model's 8 genes" in outcome.err
        assert pd.read_csv("calls.csv")["p_class_1"].tolist() == pytest.approx(
            expected["p_class_1"]
        )
    assert "the mean of 2 probes" in outcome.err
    assert "annotation=" in refusal(
        "predict", "model=m/1", "dataset=probes.csv", "layout=samples_in_rows"
    )
    assert mlflow.pyfunc.load_model("models:/m/1").predict(named(NEW, "ensembl")).equals(expected)

    write_cohort(gv.Cohort(named(WORLD.X, "ensembl"), WORLD.y), "all.csv")
    printed = succeeds("validate", "model=m/1", "dataset=all.csv", "label=type")
    assert "they were in the training data (40)" in printed


def test_a_model_of_probes_takes_their_genes():
    X = TRAIN.X.add_suffix("_at")
    annotation = pd.DataFrame({"symbol": IDS["symbol"].tolist()}, X.columns)
    model = gv.compare(replace(TRAIN, X=X, annotation=annotation), **KEYS).challenger.model
    assert model.predict(named(NEW, "ensembl")).equals(model.predict(NEW.add_suffix("_at")))


def test_candidates_are_the_genes_that_every_source_has():
    cohort = gv.Cohort(named(TRAIN.X, "symbol"), TRAIN.y)
    Path("list.txt").write_text("\n".join(IDS["ensembl"][:50]))
    named(NEW, "entrez").iloc[:, 10:].to_csv("in_rows.csv")
    named(NEW, "symbol").iloc[:, ::2].T.assign(s40="broken").to_csv("by_gene.tsv", sep="\t")
    probes(NEW)
    sources = ["list.txt", "in_rows.csv", "by_gene.tsv", "platform.txt"]
    kept = gv.load_cohort(cohort, candidates=sources)
    assert list(kept.X) == IDS["symbol"][10:50:2].tolist()
    assert "list.txt has 50, in_rows.csv has 50, by_gene.tsv has 30" in findings(kept)
    with pytest.raises(gv.InputError, match="colon, which has none of the genes"):
        gv.load_cohort(cohort, candidates="colon")


def test_a_label_may_bear_the_old_name_of_a_models_gene():
    model = gv.compare(gv.Cohort(named(TRAIN.X, "symbol"), TRAIN.y), **KEYS).challenger.model
    alias = IDS.set_index("symbol")["alias"][model.genes[0]]
    samples = named(NEW, "symbol")
    assert gv.predict(model, samples.assign(**{alias: "positive"})).equals(model.predict(samples))
