import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from mlflow import MlflowClient
from support import QUICK, ROOT, free_port, genevote, refusal, succeeds

pytestmark = pytest.mark.usefixtures("blank_reports")

CHEAP = ["arms=[pcc_paper,svm_all_genes]", *QUICK]


def test_a_sweep_has_a_parent_each_and_moves_no_shared_alias(workspace):
    succeeds("run", "dataset=colon,srbct", "seed=0,1", "arms=pcc_paper", *QUICK)
    parents = workspace.parents()
    points = {(run.data.tags["dataset"], run.data.params["seed"]) for run in parents}
    assert points == {("colon", "0"), ("colon", "1"), ("srbct", "0"), ("srbct", "1")}
    assert not workspace.client.get_registered_model("colon").aliases


def test_other_classes_under_one_name_are_refused(workspace):
    succeeds("run", "name=mine", "challenger=svm_all_genes", *CHEAP, "--experiment-name", "study")
    assert int(workspace.client.get_registered_model("mine").aliases["challenger"]) == 2
    assert "name=" in refusal("run", "dataset=srbct", "name=mine", *CHEAP)
    assert "name=" in refusal("run", "dataset=colon,srbct", "name=new", *CHEAP)
    study = workspace.client.get_experiment_by_name("study").experiment_id
    assert [run.info.experiment_id for run in workspace.runs()] == [study] * 3


def test_a_failure_while_registering_takes_the_versions_back(workspace, monkeypatch):
    def full_disk(*_):
        raise RuntimeError("disk full")

    monkeypatch.setattr(MlflowClient, "set_registered_model_alias", full_disk)
    with pytest.raises(RuntimeError, match="disk full"):
        genevote("run", *CHEAP)
    assert workspace.runs("tags.dataset = 'colon'")[0].info.status == "FAILED"
    assert not workspace.client.search_registered_models()


def test_an_interrupt_while_the_run_is_made_still_marks_it(workspace, monkeypatch):
    create_run = MlflowClient.create_run

    def interrupted(*arguments, **keys):
        run = create_run(*arguments, **keys)
        signal.raise_signal(signal.SIGTERM)
        return run

    monkeypatch.setattr(MlflowClient, "create_run", interrupted)
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        genevote("run", *CHEAP)
    finally:
        signal.signal(signal.SIGTERM, earlier)
    assert [run.info.status for run in workspace.runs()] == ["KILLED"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_an_interrupted_run_is_killed_and_registers_nothing(workspace, stop):
    command = [sys.executable, "-m", "genevote", "run", "search.trials=9999", "n_jobs=1"]
    heed = partial(signal.signal, stop, signal.SIG_DFL)  # a shell's background jobs ignore SIGINT
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        assert any("resume=" in line for line in process.stderr)  # the fits begin
        process.send_signal(stop)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert [run.info.status for run in workspace.runs()] == ["KILLED"]
    assert not workspace.client.search_registered_models()


def test_mlflow_run_makes_its_own_run_the_parent(workspace, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    keys = [word for key in ["dataset=colon", *CHEAP] for word in ("-P", key)]
    command = ["mlflow", "run", ROOT, "--env-manager", "local", "--experiment-name", "mine", *keys]
    subprocess.run(command, check=True)
    (parent,) = workspace.parents()
    assert parent.data.tags["mlflow.project.entryPoint"] == "main"
    assert parent.info.status == "FINISHED"
    assert len(workspace.runs()) == 3


def test_a_server_that_is_away_gets_one_message(workspace, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@127.0.0.1:{free_port()}")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    message = refusal("run", *CHEAP)
    assert "MLFLOW_TRACKING_URI" in message
    assert "secret" not in message
