import os
import signal
import subprocess
import sys

import pytest
from mlflow import MlflowClient
from support import genevote, refusal, simulated, succeeds, tracking_server, wait_for, write_cohort

from genevote.evaluation import workers
from genevote.workflows import resume
from genevote.workflows import runner as runner
from genevote.workflows.checkpoint import Checkpoint

pytestmark = pytest.mark.usefixtures("blank_reports")

KEYS = [
    "dataset=t.csv",
    "label=type",
    "arms=[pcc_tuned,auto]",
    "cv.repeats=2",
    "search.trials=10",
    "n_jobs=1",
]


@pytest.fixture
def fitted(monkeypatch):
    """The splits that this process has fitted."""
    splits, fit_split = [], workers.fit_split

    def counted(samples, split, plan):
        splits.append(split)
        return fit_split(samples, split, plan)

    monkeypatch.setattr(workers, "fit_split", counted)
    return splits


def started(workspace):
    """A run in its own process, once it has saved three fits."""
    write_cohort(simulated(), "t.csv")
    command = [sys.executable, "-m", "genevote", "run", *KEYS]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    run_id = wait_for(lambda: workspace.runs("tags.dataset = 't.csv'"))[0].info.run_id
    wait_for(lambda: len(Checkpoint(run_id).saved()) >= 3)
    return process, run_id


def versions(workspace):
    return sorted(version.tags["arm"] for version in workspace.client.search_model_versions())


def test_a_killed_run_goes_on_to_the_same_predictions(workspace, fitted, monkeypatch):
    process, run_id = started(workspace)
    process.send_signal(signal.SIGSTOP)
    assert "still going on" in refusal("run", f"resume={run_id}")
    assert workspace.client.get_run(run_id).info.status == "RUNNING"
    process.kill()
    process.communicate()
    saved = len(Checkpoint(run_id).saved())
    assert saved < 11

    assert "config has changed at seed" in refusal("run", f"resume={run_id}", "seed=1")
    write_cohort(simulated(seed=1), "t.csv")
    assert "data of t.csv have changed" in refusal("run", f"resume={run_id}")
    write_cohort(simulated(), "t.csv")
    with monkeypatch.context() as patch:
        patch.setattr(resume, "code_version", lambda: "genevote 9")
        assert "version has changed" in refusal("run", f"resume={run_id}")

    succeeds("run", f"resume={run_id}", *KEYS)
    assert len(fitted) == 11 - saved
    assert versions(workspace) == ["auto", "pcc_tuned"]
    assert workspace.client.get_run(run_id).info.status == "FINISHED"
    assert not Checkpoint(run_id).folder.exists()
    assert "has finished" in refusal("run", f"resume={run_id}")
    succeeds("run", *KEYS)
    runs = workspace.runs("tags.arm = 'pcc_tuned'")
    unbroken, resumed = (workspace.artifact(run, "predictions.csv").read_text() for run in runs)
    assert resumed == unbroken


@pytest.mark.slow
def test_a_run_outlives_its_tracking_server(workspace, fitted, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    with tracking_server(workspace) as address:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
        process, run_id = started(workspace)
    message = process.communicate()[1]
    assert f"resume={run_id}" in message
    assert "Traceback" not in message
    with tracking_server(workspace) as address:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
        succeeds("run", f"resume={run_id}")
    assert not fitted
    assert versions(workspace) == ["auto", "pcc_tuned"]


@pytest.mark.slow
def test_a_sweep_that_died_while_registering_leaves_one_set_of_versions(workspace, monkeypatch):
    write_cohort(simulated(), "t.csv")
    register = runner.registry.register

    def die_in_the_second(store, name, candidates, challenger, undo):
        done = register(store, name, candidates, challenger, undo)
        if done["auto"] != "2":
            undo.pop_all()  # as after kill -9, nothing is taken back
            raise KeyboardInterrupt
        return done

    with monkeypatch.context() as patch:
        patch.setattr(runner.registry, "register", die_in_the_second)
        assert genevote("run", *KEYS, "seed=0,1,2", "search.trials=2").status == 130
    (second,) = workspace.runs("tags.dataset = 't.csv' and attributes.status = 'KILLED'")
    succeeds("run", f"resume={second.info.run_id}")
    assert versions(workspace) == ["auto"] * 3 + ["pcc_tuned"] * 3
    assert [run.info.status for run in workspace.runs()] == ["FINISHED"] * 10


@pytest.mark.slow
def test_two_runs_started_together_in_an_empty_folder_finish(tmp_path):
    environment = {k: v for k, v in os.environ.items() if k != "MLFLOW_TRACKING_URI"}
    command = [sys.executable, "-m", "genevote", "run", "arms=auto", "cv.repeats=1", "n_jobs=1"]
    processes = [subprocess.Popen(command, cwd=tmp_path, env=environment) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(MlflowClient(f"sqlite:///{tmp_path}/mlflow.db").search_model_versions()) == 2
