import errno
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import QUICK, refusal, simulated, succeeds, write_cohort

from genevote import Cohort
from genevote.workflows import predict

pytestmark = pytest.mark.usefixtures("blank_reports")

PREDICT = ["predict", "model=m@challenger", "dataset=t.csv"]


@pytest.fixture(scope="module")
def calls(shared_workspace):
    cohort = simulated()
    labels = cohort.y.map({"class_0": "正常", "class_1": "肿瘤"})
    write_cohort(Cohort(cohort.X, labels), "t.csv")
    succeeds("run", "dataset=t.csv", "label=type", "name=m", "arms=svm_all_genes", *QUICK)
    return succeeds(*PREDICT)


@pytest.mark.parametrize("command", [["predict", "model=absent", "dataset=t.csv"], ["results"]])
def test_another_file_is_refused_before_any_work(calls, shared_workspace, command):
    run = shared_workspace.arm_run("svm_all_genes")
    shutil.copy(shared_workspace.artifact(run, "predictions.csv"), "predictions.csv")
    Path("noted.csv").write_text(calls.replace("warning", "warning,my note"), encoding="utf-8")
    for path in map(Path, ["t.csv", "predictions.csv", "noted.csv", "mlflow.db"]):
        before = path.read_bytes()
        assert "would overwrite" in refusal(*command, f"output={path}")
        assert path.read_bytes() == before
    assert "is a folder" in refusal(*command, "output=mlruns")
    assert "not a folder" in refusal(*command, "output=t.csv/calls.csv")


def test_earlier_calls_are_replaced_whole_or_not_at_all(calls, monkeypatch):
    def fill_the_disk(_, path):
        path.write_text("sample,pre")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path, earlier = Path("out/calls.csv"), "sample,predicted,p_a,p_b,warning\n"
    path.parent.mkdir()
    path.write_text(earlier)
    with monkeypatch.context() as patch:
        patch.setattr(predict, "write_csv", fill_the_disk)
        assert "No space" in refusal(*PREDICT, f"output={path}")
    assert path.read_text() == earlier
    succeeds(*PREDICT, f"output={path}")
    assert path.read_text(encoding="utf-8") == calls
    assert list(path.parent.iterdir()) == [path]


def test_a_pipe_gets_the_calls(calls):
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as thread:
        received = thread.submit(Path("pipe").read_text, encoding="utf-8")
        succeeds(*PREDICT, "output=pipe")
    assert received.result() == calls


@pytest.mark.parametrize("output", [[], ["output=/dev/stdout"]])
@pytest.mark.slow
def test_printed_calls_stay_whole_in_any_locale(calls, output):
    command = [sys.executable, "-m", "genevote", *PREDICT, *output]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "肿瘤" in calls
    assert printed.decode("utf-8") == calls
