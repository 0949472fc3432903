"""Several studies, each left out in turn."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import QUICK, findings, quick_keys, refusal, simulated, succeeds, write_cohort

import genevote as gv
from genevote.arms import folds
from genevote.cohort.gene_identity import other_names
from genevote.cohort.gene_ids import human_genes

GENES = [names for names in map(other_names, human_genes()["symbol"]) if names[1]][200:8200:100]
SYMBOLS, ENSEMBL = ([names[kind][0] for names in GENES] for kind in (0, 1))
LEVELS = np.random.default_rng(0).normal(0, 1.5, 80)


def study(n_samples, seed, names=SYMBOLS):
    cohort = simulated(n_samples, 80, shift=3, seed=seed)
    return replace(cohort, X=(cohort.X + LEVELS).set_axis(names, axis=1))


LOGS, RAW = study(30, 1), study(24, 2, ENSEMBL)
COUNTS = study(20, 3)
COUNTS = replace(COUNTS, X=(2**COUNTS.X / 8).round())


def test_files_on_their_own_scales_ids_and_sheets_to_a_portable_model(workspace):
    write_cohort(LOGS, "logs.csv")
    (2**RAW.X).iloc[:, :75].T.to_csv("raw.tsv", sep="\t", index_label="gene")
    RAW.y.str.upper().rename("type").to_csv("sheet.csv")
    write_cohort(COUNTS, "c.csv", kind=COUNTS.y)
    Path("conf/dataset").mkdir(parents=True)
    Path("conf/dataset/seq.yaml").write_text("dataset: c.csv\nlabel: kind")
    words = ["studies=[logs.csv,raw.tsv,seq]", "sheets=[none,sheet.csv,none]", "label=type"]
    assert "seq: Values run from" in succeeds("check", *words)
    printed = succeeds("run", *words, "arms=[auto,portable]", "name=m", *QUICK)
    assert "74 samples × 75 genes" in printed
    assert "The worst for portable is" in printed
    assert workspace.client.get_registered_model("m").aliases == {"challenger": 2, "portable": 2}

    run = workspace.arm_run("portable")
    calls = pd.read_csv(workspace.artifact(run, "predictions.csv"))
    assert calls.groupby("study")["fold"].agg(["nunique", "size"]).T.to_numpy().tolist() == [
        [1, 1, 1],
        [30, 24, 20],
    ]
    table = pd.read_csv(workspace.artifact(run, "by_study.csv"))
    assert table["balanced_accuracy"].min() > 0.85
    parent = workspace.runs("tags.dataset = 'logs+raw+seq'")[0]
    assert "<h2>Each study</h2>" in workspace.artifact(parent, "report.html").read_text()
    succeeds("promote", "model=m")
    for file in ("logs.csv", "c.csv"):
        assert "in the training data" in refusal(
            "validate", "model=m", f"dataset={file}", "label=type"
        )
    write_cohort(study(20, 9), "new.csv")
    assert "20 samples scored" in succeeds("validate", "model=m", "dataset=new.csv", "label=type")
    (validation,) = workspace.runs("tags.cohort = 'new.csv'")
    for file in ("report.html", "roc.png", "confusion.png", "calibration_curve.csv"):
        assert workspace.artifact(validation, file).exists()
    again = succeeds(
        "run", f"experiment={workspace.artifact(parent, 'config.yaml')}", "arms=portable"
    )
    assert "74 samples × 75 genes" in again


def test_a_large_study_does_not_hide_the_failure_of_a_small_one():
    parts = [study(120, 1), study(100, 2), study(12, 3)]
    parts[2] = replace(parts[2], y=parts[2].y.map({"class_0": "class_1", "class_1": "class_0"}))
    X = pd.concat([part.X for part in parts], ignore_index=True)
    sites = pd.DataFrame({"site": np.repeat(["a", "b", "c"], [120, 100, 12])})
    cohort = gv.Cohort(X, [label for part in parts for label in part.labels], notes=sites)
    result = gv.compare(cohort, **quick_keys(arms=["auto"], cv={"split": "site"}))
    arm = result.challenger
    assert arm.by_study["accuracy"].round().tolist() == [1, 1, 0]
    for metric in ("accuracy", "balanced_accuracy", "roc_auc"):
        assert arm.metrics[metric] == pytest.approx(arm.by_study[metric].mean())
    assert arm.metrics["accuracy_ci_low"] < 0.5
    assert "The worst for auto is c, at 0.0% (0 of 6 class_0, 0 of 6 class_1)" in repr(result)


def test_the_inner_loop_leaves_studies_out_too(monkeypatch):
    shared, plain = [], folds.ScaledSamples._fold

    def watched(scaled, train, test, **how):
        studies = scaled.samples.metadata.studies
        if scaled.samples.values.shape[1] == 80:  # not the toy matrix that checks the settings
            shared.append(set(studies[train]) & set(studies[test]))
        return plain(scaled, train, test, **how)

    monkeypatch.setattr(folds.ScaledSamples, "_fold", watched)
    one_class = study(20, 4)
    one_class = one_class.of_samples(one_class.codes == 0)
    studies = {"a": LOGS, "b": RAW, "c": study(20, 3), "controls": one_class}
    result = gv.compare(studies=studies, **quick_keys(arms=["auto", "pcc_paper"]))
    assert shared
    assert not any(shared)
    assert result.challenger.by_study["study"].tolist() == list(studies)


def test_a_sample_that_two_studies_share_never_trains_for_itself():
    both = gv.Cohort(
        pd.concat([LOGS.X[:3], study(20, 5).X[3:]]), [*LOGS.labels[:3], *study(20, 5).labels[3:]]
    )
    result = gv.compare(studies=[LOGS, both], **quick_keys(arms=["portable"]))
    assert "Some groups span these folds" in findings(result.cohort)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"studies": [LOGS]}, "two or more"),
        ({"studies": [LOGS, "colon"]}, "share no gene"),
        ({"studies": [LOGS, RAW], "cv": {"split": "x"}}, "takes the place of"),
        ({"studies": [LOGS, RAW], "sheets": ["a"]}, "one entry for each"),
        ({"studies": {"a": LOGS, "b": RAW.X}}, "The study b: It has no labels"),
    ],
)
def test_a_mistake_is_named(keys, message):
    with pytest.raises(gv.InputError, match=message):
        gv.compare(**keys)
