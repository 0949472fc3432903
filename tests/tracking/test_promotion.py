import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import (
    QUICK,
    ROOT,
    free_port,
    genevote,
    refusal,
    serving,
    simulated,
    succeeds,
    tracking_server,
    write_cohort,
)

from genevote import Cohort
from genevote.tracking.promotion import review
from genevote.tracking.store import Store

pytestmark = pytest.mark.usefixtures("blank_reports")


def train(cohort, *keys, arms="svm_all_genes"):
    write_cohort(cohort, "train.csv")
    succeeds("run", "dataset=train.csv", "label=type", "name=m", f"arms={arms}", *QUICK, *keys)


def champion(workspace):
    return int(workspace.client.get_registered_model("m").aliases["champion"])


def moves(workspace, version):
    tags = workspace.client.get_model_version("m", version).tags
    return [json.loads(tags[key]) for key in sorted(tags) if key.startswith("move.")]


@pytest.mark.slow
def test_the_whole_cycle_on_a_server(workspace, monkeypatch):
    cohort = simulated(shift=3)
    with tracking_server(workspace) as address:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
        monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "served")
        train(cohort)
        assert "m@challenger" in refusal("predict", "model=m", "dataset=train.csv")
        succeeds("promote", "model=m")
        assert "no earlier champion" in refusal("rollback", "model=m")
        train(cohort, "seed=1")
        printed = succeeds("promote", "model=m")
        assert "Versions tried on this data: 2" in printed
        assert "Version 2 − champion" in printed
        assert champion(workspace) == 2
        assert "challenger,champion" in succeeds("models")
        succeeds("rollback", "model=m")
        assert succeeds("predict", "model=m", "dataset=train.csv").count("\n") == 41
    assert champion(workspace) == 1
    record = [(move["action"], move["from"], move["to"]) for move in moves(workspace, 1)]
    assert record == [("promote", None, "1"), ("promote", "1", "2"), ("rollback", "2", "1")]
    assert all(move["by"] and move["at"] for move in moves(workspace, 2))
    assert "for research use" in workspace.client.get_model_version("m", 1).description


def test_chance_is_refused_and_force_is_recorded(workspace):
    train(simulated(shift=0))
    assert "not above chance (50.0%)" in refusal("promote", "model=m")
    assert "champion" not in workspace.client.get_registered_model("m").aliases
    succeeds("promote", "model=m", "force=true")
    assert moves(workspace, 1)[0]["force"] is True


@pytest.mark.parametrize("seed", [0, 1], ids=["same folds", "other folds"])
def test_a_worse_version_is_refused(workspace, seed):
    cohort = simulated(300, 12, shift=1.3)
    train(cohort)
    succeeds("promote", "model=m")
    train(cohort, f"seed={seed}", "pcc.threshold=1.0", "pcc.max_depth=1", arms="pcc_paper")
    assert "worse than the champion in nested" in refusal("promote", "model=m")


def test_a_wide_interval_does_not_excuse_a_lower_score(released_store):
    outcome = genevote("promote", "model=binary/7")
    assert "in nested cross-validation: -2.8 (-" in outcome.out
    assert " to +" in outcome.out
    assert "nested cross-validation by 2.8 points, and at most 2 are allowed" in outcome.err
    assert outcome.status == 2


def test_a_file_in_another_order_is_shared_data(workspace):
    cohort = simulated(shift=5)
    train(cohort)
    succeeds("promote", "model=m")
    train(Cohort(cohort.X[::-1], cohort.y[::-1]))
    promotion = review(Store(), "m")
    assert (promotion.version, promotion.champion, promotion.objections) == ("2", "1", [])
    assert "in nested cross-validation: +0.0" in promotion.evidence[-1]
    assert champion(workspace) == 1


def test_force_replaces_a_champion_whose_files_are_gone(released_store):
    run_id = Store().client.get_model_version("binary", "1").run_id
    shutil.rmtree(released_store / "mlruns" / "0" / run_id)
    assert "version 1 cannot be read" in refusal("promote", "model=binary/7")
    assert "is now version 7, by force" in succeeds("promote", "model=binary/7", "force=true")


def test_versions_without_shared_data_need_a_validation(workspace):
    train(simulated(shift=3, seed=1))
    succeeds("promote", "model=m")
    train(simulated(shift=3, seed=2))
    assert "shares no data" in refusal("promote", "model=m")
    write_cohort(simulated(shift=3, seed=3), "other.csv")
    for alias in ("champion", "challenger"):
        succeeds("validate", f"model=m@{alias}", "dataset=other.csv", "label=type")
    assert "champion, balanced accuracy in the validation" in succeeds("promote", "model=m")
    assert "No sample is left" in refusal("validate", "model=m", "dataset=train.csv", "label=type")


def test_an_alias_moved_in_the_ui_is_respected(workspace):
    train(simulated(shift=5), arms="[svm_all_genes,pcc_paper,efsm_paper]")
    succeeds("promote", "model=m", "version=1")
    workspace.client.set_registered_model_alias("m", "champion", "2")
    succeeds("promote", "model=m/3")
    succeeds("rollback", "model=m")
    assert champion(workspace) == 2
    assert "version=. Known earlier champions: 1, 3." in refusal("rollback", "model=m")
    succeeds("rollback", "model=m", "version=1")
    assert champion(workspace) == 1
    assert "no model 'x' or 1=1'" in refusal("promote", "model=x' or 1=1")
    assert "no version 9" in refusal("promote", "model=m", "version=9")
    assert "overwrite" in refusal("predict", "model=m", "dataset=train.csv", "output=./train.csv")


def test_golubs_test_set_loses_the_shared_sample(workspace, real_files):
    def files(part):
        return [
            f"{key}={real_files}/all_aml_{part}.{end}"
            for key, end in (("dataset", "gct"), ("sheet", "cls"))
        ]

    succeeds("run", *files("train"), "name=m", "arms=pcc_paper", *QUICK)
    printed = succeeds("validate", "model=m@challenger", *files("test"))
    assert "training data (1): ALL 19769 TA+ Norel." in printed
    (run,) = workspace.runs("tags.model_version = '1'")
    assert run.data.metrics["n_samples"] == 34
    assert run.info.run_id in workspace.client.get_model_version("m", 1).tags.values()
    assert workspace.artifact(run, "report.html").exists()


@pytest.mark.slow
def test_the_entry_points(workspace, monkeypatch):
    world = simulated(70, shift=3)
    train(world.of_samples(np.arange(70) < 40))
    new = write_cohort(world.of_samples(np.arange(70) >= 40), workspace.folder / "new ones.csv")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for entry, keys in {
        "validate": [f"dataset={new}", "label=type"],
        "promote": [],
        "predict": [f"dataset={new}", f"output={workspace.folder}/calls.csv"],
    }.items():
        words = [word for key in ["model=m", *keys] for word in ("-P", key)]
        subprocess.run(
            ["mlflow", "run", ROOT, "-e", entry, "--env-manager", "local", *words], check=True
        )
    assert (workspace.folder / "calls.csv").read_text().count("\n") == 31
    assert champion(workspace) == 1


@pytest.mark.slow
def test_the_ui_serves_on_loopback_and_names_a_taken_port(workspace):
    port = free_port()
    with serving("genevote", "ui", f"port={port}", port=port):
        assert "is taken" in refusal("ui", f"port={port}")
