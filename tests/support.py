"""Cohorts, stores and servers for the tests."""

import io
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.request
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from mlflow import MlflowClient

from genevote import Cohort
from genevote.cli.main import execute
from genevote.config.compose import base_config, compose_run

ROOT = Path(__file__).parents[1]
DEFAULT_ARMS = base_config()["arms"]
ALL_ARMS = [*DEFAULT_ARMS, "random_genes", "adaboost", "gradient_boosting", "random_forest"]
QUICK = ["cv.folds=3", "cv.repeats=1", "cv.inner_folds=2", "search.trials=3", "n_jobs=1"]


def simulated(n_samples=40, n_genes=60, n_classes=2, shift=1.5, seed=0):
    """Gaussian noise, with three genes shifted in each class."""
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.arange(n_samples) % n_classes)
    values = rng.normal(8, 1, (n_samples, n_genes))
    for code in range(n_classes):
        values[codes == code, 3 * code : 3 * code + 3] += shift
    samples = [f"s{i}" for i in range(n_samples)]
    X = pd.DataFrame(values, samples, [f"g{i}" for i in range(n_genes)])
    return Cohort(X, pd.Series([f"class_{code}" for code in codes], samples))


def laboratory(sizes, scale=None, seed=0):
    """Two classes that 20 of 120 genes tell apart. A scale is another platform's."""
    levels, shifts = np.random.default_rng(0).normal([[8], [0]], 2, (2, 120))
    rng = np.random.default_rng([1, seed])
    codes = rng.permutation(np.repeat([0, 1], sizes))
    values = levels + rng.normal(0, 0.7, (len(codes), 120))
    values[:, :20] += np.outer(codes - 0.5, np.tile([2.5, -2.5], 10))
    moved = 0.8 * values + shifts + 2
    values = {
        None: values,
        "logs": moved,
        "ratios": 0.3 * (values - levels),
        "intensities": 50.5 + 2**moved,
        "counts": rng.poisson(2**moved * rng.uniform(0.5, 2, (len(codes), 1))),
    }[scale]
    samples = [f"{scale}{seed}_{i}" for i in range(len(codes))]
    X = pd.DataFrame(values, samples, [f"g{i}" for i in range(120)])
    return Cohort(X, pd.Series(np.array(["neg", "pos"])[codes], samples))


def quick_keys(**keys):
    small = {"cv": {"folds": 3, "repeats": 1, "inner_folds": 3}, "search": {"trials": 4}}
    return {"n_jobs": 1, **small, **keys}


def quick_plan(**keys):
    return compose_run(quick_keys(**keys)).plan()


@dataclass
class Outcome:
    status: int
    out: str
    err: str


def genevote(*words):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = execute([str(word) for word in words])
    return Outcome(status, out.getvalue(), err.getvalue())


def succeeds(*words):
    outcome = genevote(*words)
    assert outcome.status == 0, outcome.err
    return outcome.out


def refusal(*words):
    """The one message of a command that must end with status 2."""
    outcome = genevote(*words)
    assert outcome.status == 2
    assert outcome.err.startswith("Error: ")
    assert outcome.err.count("\n") == 1
    return outcome.err


class Workspace:
    """An empty working folder with a real SQLite store."""

    def __init__(self, folder, empty_database, monkeypatch):
        self.folder = folder
        self.uri = f"sqlite:///{folder}/mlflow.db"
        shutil.copy(empty_database, folder / "mlflow.db")
        with closing(sqlite3.connect(folder / "mlflow.db")) as database, database:
            database.execute("update experiments set artifact_location=?", [f"{folder}/mlruns/0"])
        monkeypatch.chdir(folder)
        monkeypatch.setenv("MLFLOW_TRACKING_URI", self.uri)
        # Set first, so that whatever a command puts there is undone after the test.
        monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "")
        monkeypatch.delenv("MLFLOW_EXPERIMENT_NAME")
        self.client = MlflowClient(self.uri)

    def runs(self, query=""):
        experiments = [experiment.experiment_id for experiment in self.client.search_experiments()]
        return self.client.search_runs(experiments, query)

    def parents(self):
        return [run for run in self.runs("tags.dataset != ''") if "arm" not in run.data.tags]

    def arm_run(self, arm):
        return self.runs(f"tags.arm = '{arm}'")[0]

    def artifact(self, run, name):
        return Path(run.info.artifact_uri.removeprefix("file://")) / name


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return result


@contextmanager
def serving(*arguments, port):
    """`python -m ARGUMENTS` for as long as the block lasts; gives its loopback address."""
    address = f"http://127.0.0.1:{port}"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "PATH": path}
    command = [sys.executable, "-m", *map(str, arguments)]
    process = subprocess.Popen(command, env=environment, start_new_session=True)

    def answers():
        assert process.poll() is None, "the server ended"
        try:
            return urllib.request.urlopen(f"{address}/health", timeout=2).status == 200
        except OSError:
            return False

    try:
        wait_for(answers)
        yield address
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def tracking_server(workspace):
    port = free_port()
    options = ["--backend-store-uri", workspace.uri, "--workers", 1, "--port", port]
    return serving("mlflow", "server", *options, port=port)


def write_cohort(cohort, path, **notes):
    """A CSV file with samples in rows, and the label in `type`."""
    front = pd.DataFrame({"type": cohort.y, **notes}, cohort.X.index)
    pd.concat([front, cohort.X], axis=1).to_csv(path, index_label="sample")
    return path


def findings(cohort):
    return "\n".join(map(str, cohort.findings))
