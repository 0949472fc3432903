import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest
from support import QUICK, free_port, refusal, wait_for

from genevote.errors import InputError
from genevote.workflows.checkpoint import Checkpoint


@pytest.mark.slow
def test_a_killed_worker(workspace):
    command = [sys.executable, "-m", "genevote", "run", "search.trials=9999", "n_jobs=2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:

        def worker():
            for child in psutil.Process(process.pid).children():
                with suppress(psutil.Error):
                    if "popen_loky" in " ".join(child.cmdline()):
                        return child
            return None

        wait_for(worker).kill()
        message = process.communicate(timeout=60)[1]
    assert process.returncode == 2
    assert "worker process was killed" in message
    assert "Traceback" not in message


def test_a_database_that_could_not_be_made_is_not_left_broken(tmp_path, monkeypatch):
    from sqlalchemy import Engine, event

    def leave_no_room(connection, _):
        connection.execute("PRAGMA max_page_count = 20")

    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
    event.listen(Engine, "connect", leave_no_room)
    try:
        assert "is full" in refusal("models")
    finally:
        event.remove(Engine, "connect", leave_no_room)
    assert not (tmp_path / "mlflow.db").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
def test_a_full_checkpoint_folder():
    with Checkpoint("full").held() as checkpoint:
        (checkpoint.folder / "partial").symlink_to("/dev/full")
        with pytest.raises(InputError, match=r"Cannot save finished folds.*No space"):
            checkpoint.note("start", {})


def test_a_deleted_default_experiment(workspace):
    with closing(sqlite3.connect("mlflow.db")) as database, database:
        database.execute("update experiments set lifecycle_stage = 'deleted'")
    assert "'Default' was deleted" in refusal("run", *QUICK)


def test_a_missing_database_driver(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    monkeypatch.setenv(
        "MLFLOW_TRACKING_URI", f"mysql+pymysql://me:secret@127.0.0.1:{free_port()}/x"
    )
    message = refusal("models")
    assert "driver pymysql" in message
    assert "secret" not in message


def test_an_old_file_store(tmp_path, monkeypatch):
    (tmp_path / "mlruns/0").mkdir(parents=True)
    (tmp_path / "mlruns/0/meta.yaml").write_text("name: Default\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    assert "migrate-filestore" in refusal("models")


@pytest.mark.parametrize(("sampler", "package"), [("CmaEs", "cmaes"), ("GP", "torch")])
def test_a_sampler_without_its_package(workspace, monkeypatch, sampler, package):
    monkeypatch.setitem(sys.modules, package, None)
    assert f"pip install {package}" in refusal("run", f"search.sampler={sampler}Sampler")
    assert not workspace.runs()
