import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import mlflow
import pytest
from mlflow import MlflowClient
from support import QUICK, refusal, simulated, succeeds, write_cohort

from genevote.tracking import store
from genevote.tracking.relocation import Change, mend

pytestmark = pytest.mark.usefixtures("blank_reports")

RUN = ["run", "dataset=cohort.csv", "label=type", "name=m", "arms=svm_all_genes", *QUICK]
PREDICT = ["predict", "model=m@challenger", "dataset=cohort.csv"]


@pytest.fixture(scope="module")
def trained(shared_workspace):
    write_cohort(simulated(), "cohort.csv")
    succeeds(*RUN)
    shared_workspace.client.create_logged_model("0")
    return shared_workspace.folder, succeeds(*PREDICT)


def enter(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def dump(folder):
    with closing(sqlite3.connect(folder / "mlflow.db")) as database:
        return "\n".join(database.iterdump())


@pytest.mark.parametrize("name", ["Größe 2 肿瘤", "100%25 #1"])
def test_a_copy_uses_only_its_own_files(trained, tmp_path, monkeypatch, name):
    original, calls = trained
    before = contents(original)
    copy = enter(shutil.copytree(original, tmp_path / name), monkeypatch)
    assert succeeds(*PREDICT) == calls
    succeeds(*RUN)
    assert str(original) not in dump(copy)
    assert contents(original) == before

    enter(copy.rename(tmp_path / "moved on"), monkeypatch)
    succeeds("promote", "model=m")
    assert len(mlflow.pyfunc.load_model("models:/m@champion").predict(simulated().X)) == 40
    assert not copy.exists()


def test_a_run_made_before_the_mending_follows(trained, tmp_path, monkeypatch):
    """As under `mlflow run`."""
    copy = enter(shutil.copytree(trained[0], tmp_path / "copy"), monkeypatch)
    run = MlflowClient().create_run("0").info
    assert run.artifact_uri.startswith(str(trained[0]))
    monkeypatch.setenv("MLFLOW_RUN_ID", run.run_id)
    succeeds(*RUN)
    assert (copy / "mlruns/0" / run.run_id / "artifacts/report.html").exists()
    assert not Path(run.artifact_uri).exists()


def test_a_store_without_runs_follows(workspace, tmp_path_factory, monkeypatch):
    copy = shutil.copytree(workspace.folder, tmp_path_factory.mktemp("else") / "copy")
    enter(copy, monkeypatch)
    succeeds("models")
    assert MlflowClient().get_experiment("0").artifact_location == f"{copy}/mlruns/0"


def test_a_database_apart_from_its_artifacts_keeps_its_paths(trained, tmp_path, monkeypatch):
    shutil.copy(trained[0] / "mlflow.db", tmp_path)
    shutil.copy(trained[0] / "cohort.csv", tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
    for working_folder in (trained[0], tmp_path):
        monkeypatch.chdir(working_folder)
        assert succeeds(*PREDICT) == trained[1]
    assert dump(tmp_path) == dump(trained[0])


def test_a_chosen_artifact_location_stays(trained, tmp_path, monkeypatch):
    enter(shutil.copytree(trained[0], tmp_path / "copy"), monkeypatch)
    chosen = [f"{tmp_path}/mlruns/7", "s3://bucket/mlruns/8", f"{tmp_path}/large disk"]
    numbers = [MlflowClient().create_experiment(place, place) for place in chosen]
    succeeds("models")
    assert [MlflowClient().get_experiment(n).artifact_location for n in numbers] == chosen


def test_runs_that_only_the_old_folder_has_stay(trained, tmp_path, monkeypatch):
    copy = enter(shutil.copytree(trained[0], tmp_path / "copy"), monkeypatch)
    shutil.rmtree(copy / "mlruns/0" / MlflowClient().get_model_version("m", "1").run_id)
    assert succeeds(*PREDICT) == trained[1]


def test_a_read_only_copy_is_read_and_not_changed(trained, tmp_path, monkeypatch):
    first = enter(shutil.copytree(trained[0], tmp_path / "first"), monkeypatch)
    succeeds("models")
    copy = enter(first.rename(tmp_path / "archive"), monkeypatch)
    before = contents(copy)
    monkeypatch.setattr(store, "_is_read_only", lambda _: True)  # file modes do not bind root
    assert succeeds(*PREDICT) == trained[1]
    assert "read-only" in refusal(*RUN)
    assert "read-only" in refusal("promote", "model=m")
    assert contents(copy) == before


def test_mending_is_one_transaction(trained, tmp_path):
    shutil.copy(trained[0] / "mlflow.db", tmp_path)
    changes = [Change("runs", "artifact_uri", 1, "/new"), Change("absent", "column", 1, "/new")]
    with pytest.raises(sqlite3.Error):
        mend(tmp_path / "mlflow.db", changes)
    assert dump(tmp_path) == dump(trained[0])


def test_a_store_of_0_1_0_follows(released_store):
    succeeds("predict", "model=binary", "dataset=binary_new.csv")
    for version in MlflowClient().search_model_versions():
        assert version.source.startswith(str(released_store))
        assert Path(version.source, "MLmodel").exists()
