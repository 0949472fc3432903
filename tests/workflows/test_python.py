"""The lifecycle from Python, in a store that is named by `tracking_uri=` alone."""

import logging
import os
import pickle
import subprocess
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from types import SimpleNamespace

import mlflow
import pandas as pd
import pytest
from support import genevote, quick_keys, refusal, simulated

import genevote as gv
from genevote.workflows import runner

pytestmark = pytest.mark.usefixtures("blank_reports")

MARKUP = "<b>x</b>"
WORLD = simulated(70, shift=3)
FRAME = WORLD.X.assign(type=WORLD.y.replace({"class_0": MARKUP}))
TRAIN, NEW = FRAME[:40], FRAME[40:]
KEYS = quick_keys(label="type", arms=["svm_all_genes"])


@pytest.fixture(scope="module")
def uri(shared_workspace):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{shared_workspace.folder}/unused.db")
        yield shared_workspace.uri
    assert not (shared_workspace.folder / "unused.db").exists()


@pytest.fixture(scope="module")
def result(uri):
    def state():
        return dict(os.environ), list(sys.path), logging.getLogger("mlflow").level

    unlabelled = TRAIN.assign(type=TRAIN["type"].mask(TRAIN.index == "s0"))
    keys = KEYS | {"arms": ["pcc_paper", "pcc_tuned"], "name": "er", "tracking_uri": uri}
    gv.load_cohort(TRAIN, label="type")  # some libraries set variables as they are imported
    run, before = gv.run, state()
    with redirect_stdout(StringIO()) as printed:
        result = run(unlabelled, **keys)
    assert (printed.getvalue(), state()) == ("", before)
    return result


def test_a_run_returns_what_it_logged(result, shared_workspace):
    assert isinstance(result, gv.Comparison)
    assert (result.model_name, result.versions) == ("er", {"pcc_paper": "1", "pcc_tuned": "2"})
    assert result.run_id in result.link
    for name, arm in result.arms.items():
        query = f"tags.arm = '{name}' and tags.mlflow.parentRunId = '{result.run_id}'"
        assert arm.metrics == shared_workspace.runs(query)[0].data.metrics
    assert "accuracy_gain" in result.arms["pcc_tuned"].metrics
    assert "vs_challenger" in result.arms["pcc_paper"].metrics
    for shown in (result._repr_html_(), repr(result)):
        assert "Warning: Left out, having no label (1): s0" in shown
        assert "er@challenger is pcc_tuned" in shown
    assert MARKUP not in result._repr_html_()


def test_validate_promote_predict_and_roll_back(result, uri, shared_workspace):
    store = {"tracking_uri": uri}
    with pytest.raises(gv.InputError, match="No version of er is 'champion'"):
        gv.load_model("er", **store)
    validation = gv.validate("er", NEW, label="type", **store)
    assert validation.metrics == shared_workspace.client.get_run(validation.run_id).data.metrics
    assert validation.predictions["sample"].tolist() == NEW.index.tolist()
    assert "called &lt;b&gt;x" in validation._repr_html_()
    assert MARKUP not in validation._repr_html_()
    assert "er@champion is now version 2" in gv.promote("er", **store)._repr_html_()

    expected = result.challenger.model.predict(NEW)
    pd.testing.assert_frame_equal(gv.load_model("er", **store).predict(NEW), expected)
    pd.testing.assert_frame_equal(gv.predict("er", NEW, output="calls.csv", **store), expected)
    assert pd.read_csv("calls.csv")["sample"].tolist() == NEW.index.tolist()

    swapped = NEW.assign(type=NEW["type"].map({MARKUP: "class_1", "class_1": MARKUP}))
    assert gv.validate("er", swapped, label="type", version=1, **store).failure
    with pytest.raises(gv.PromotionRefused, match="Version 1 is not promoted: it failed") as error:
        gv.promote("er/1", **store)
    promotion = pickle.loads(pickle.dumps(error.value)).promotion
    assert (promotion.is_promoted, promotion.table["version"].tolist()) == (False, ["1", "2"])
    assert gv.promote("er", version=1, force=True, **store).is_promoted
    assert gv.rollback("er", **store) == gv.Rollback("er", "2", "1")
    assert gv.list_models("er", **store)["aliases"].tolist() == ["", "challenger,champion"]


@pytest.mark.parametrize("index", [range(30), range(40, 70), [n * n for n in range(30)]])
def test_calls_keep_the_index_of_a_frame(result, index):
    model, frame = result.challenger.model, NEW.set_axis(index)
    pd.testing.assert_frame_equal(gv.predict(model, frame), model.predict(frame))


def test_predict_names_what_it_sets_aside_and_needs_no_scikit_learn(result, uri):
    table = NEW.drop(columns="type").T.rename(columns={"s41": "Length"})
    with pytest.warns(UserWarning, match="Not samples: 'Length'"):
        assert len(gv.predict(result.challenger.model, table)) == 29
    table.to_csv("new.csv")
    script = """
import os, sys
sys.modules["sklearn"] = None
import genevote as gv
from genevote.cli.main import execute
before = dict(os.environ)
assert len(gv.predict(gv.load_model("er/2"), "new.csv", ignore=["Length"])) == 29
assert [name for name in os.environ.keys() ^ before.keys() if "MLFLOW" in name] == []
sys.exit(execute(["predict", "model=er/2", "dataset=new.csv"]))
"""
    plain = {name: value for name, value in os.environ.items() if "MLFLOW" not in name}
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=plain | {"MLFLOW_TRACKING_URI": uri},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Note: Not samples: 'Length'" in done.stderr
    assert len(done.stdout.splitlines()) == 30


def test_telemetry_is_off_during_a_call_although_mlflow_was_imported(result, uri, monkeypatch):
    from mlflow.telemetry import track, utils

    recorded = []
    monkeypatch.setattr(track, "_add_telemetry_record", lambda *record: recorded.append(record))
    monkeypatch.setattr(track, "get_telemetry_client", lambda: SimpleNamespace(config=None))
    monkeypatch.setattr(utils, "_IS_IN_CI_ENV_OR_TESTING", False)
    monkeypatch.delenv("MLFLOW_DISABLE_TELEMETRY")
    monkeypatch.delenv("DO_NOT_TRACK", raising=False)
    gv.validate("er", NEW, label="type", tracking_uri=uri, experiment_name="quiet")
    assert not recorded
    mlflow.MlflowClient(uri).create_run("0")
    assert recorded


@pytest.mark.parametrize("how", ["start_run", "mlflow run", "set_experiment"])
def test_the_callers_mlflow_is_followed_and_left_alone(result, uri, monkeypatch, how):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    client = mlflow.MlflowClient()
    experiment = client.create_experiment(how)
    theirs = client.create_run(experiment, run_name="theirs").info.run_id
    if how == "start_run":
        with mlflow.start_run(theirs):
            ours = gv.validate("er", NEW, label="type").run_id
            assert mlflow.active_run().info.run_id == theirs
            assert client.get_run(theirs).info.status == "RUNNING"
    elif how == "mlflow run":
        monkeypatch.setenv("MLFLOW_RUN_ID", theirs)
        ours = gv.validate("er", NEW, label="type").run_id
        assert client.get_run(theirs).info.status == "RUNNING"
    else:
        monkeypatch.setenv("MLFLOW_EXPERIMENT_ID", "0")  # so that both are undone after the test
        monkeypatch.setattr(mlflow.tracking.fluent, "_active_experiment_id", None)
        mlflow.set_experiment(how)
        ours = gv.validate("er", NEW, label="type").run_id
    assert client.get_run(ours).info.experiment_id == experiment
    parent = client.get_run(ours).data.tags.get("mlflow.parentRunId")
    assert parent == (None if how == "set_experiment" else theirs)
    assert client.get_run(theirs).info.run_name == "theirs"


@pytest.mark.slow
def test_a_sweep_of_data_in_memory_resumes_with_them(uri, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    cohort = replace(gv.load_cohort(TRAIN, label="type"), name="colon")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) as error:
        patch.setattr(runner, "log_comparison", interrupt)
        gv.sweep(cohort, sweep={"seed": [0, 1]}, **KEYS)
    run_id = error.value.__notes__[0].split("'")[1]

    assert "Pass them again" in refusal("run", f"resume={run_id}")
    for call, data, keys, message in [
        (gv.run, cohort, {}, r"Use `genevote\.sweep`"),
        (gv.sweep, None, {}, "Pass them again"),
        (gv.sweep, "colon", {}, "config has changed at dataset"),
        (gv.sweep, cohort, {"seed": 5}, "config has changed at seed"),
        (gv.sweep, replace(cohort, X=cohort.X + 1), {}, "data of colon have changed"),
    ]:
        with pytest.raises(gv.InputError, match=message):
            call(data, resume=run_id, **keys)
    done = gv.sweep(cohort, sweep={"seed": [0, 1]}, resume=run_id, **KEYS)
    assert (done.run_id, done.table["seed"].tolist()) == (run_id, ["0", "1"])
    assert [(run.model_name, run.aliased) for run in done.runs] == [("colon-type", None)] * 2
    assert done._repr_html_().count("svm_all_genes") == 2
    assert "colon-type" in genevote("models").out
