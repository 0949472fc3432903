import json
import shutil
from dataclasses import replace

import pytest
from mlflow import MlflowClient
from support import (
    QUICK,
    laboratory,
    quick_keys,
    refusal,
    simulated,
    succeeds,
    tracking_server,
    write_cohort,
)

import genevote as gv

pytestmark = pytest.mark.usefixtures("blank_reports")

OWN = ["run", "dataset=t.csv", "label=type", *QUICK]


@pytest.fixture(scope="module")
def server(shared_workspace):
    write_cohort(simulated(), "t.csv")
    with tracking_server(shared_workspace) as address:
        yield address


@pytest.fixture
def client(server, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server)
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "served")
    return MlflowClient(server)


def registered(client, name):
    return [version.tags["arm"] for version in client.search_model_versions(f"name = '{name}'")]


def test_a_voting_arm_is_scored_but_not_uploaded(client, shared_workspace):
    printed = succeeds(*OWN, "name=own", "arms=[efsm_paper,pcc_paper]")
    assert printed.index("own@challenger will not move") < printed.index("accuracy")
    assert f"{client.tracking_uri}/#/experiments/" in printed
    assert registered(client, "own") == ["pcc_paper"]
    assert not client.get_registered_model("own").aliases
    run = shared_workspace.arm_run("efsm_paper")
    files = {artifact.path for artifact in client.list_artifacts(run.info.run_id)}
    assert "accuracy" in run.data.metrics
    assert "predictions.csv" in files
    assert "model" not in files


@pytest.mark.slow
def test_consent_or_public_data_upload_it(client):
    succeeds(*OWN, "name=allowed", "arms=efsm_paper", "store_samples=true")
    succeeds("run", "dataset=colon", "arms=efsm_paper", *QUICK)
    assert registered(client, "allowed") == registered(client, "colon") == ["efsm_paper"]


def test_remote_artifacts_make_an_sqlite_store_remote(server, workspace):
    write_cohort(simulated(), "t.csv")
    workspace.client.create_experiment("far", f"{server}/api/2.0/mlflow-artifacts/artifacts/far")
    assert "store_samples=true" in succeeds(*OWN, "arms=efsm_paper", "--experiment-name", "far")
    assert not workspace.client.search_registered_models()


def test_a_registry_that_cannot_reach_the_files_is_refused(server, workspace, monkeypatch):
    monkeypatch.setenv("MLFLOW_REGISTRY_URI", server)
    assert "Unset MLFLOW_REGISTRY_URI" in refusal("run", *QUICK)


def test_files_that_the_client_cannot_reach(client, shared_workspace):
    root = shared_workspace.folder / "root"
    client.create_experiment("direct", str(root))
    run = [*OWN, "name=direct", "arms=pcc_paper", "--experiment-name", "direct"]
    succeeds(*run)
    shutil.rmtree(root)
    root.touch()
    assert f"Cannot read {root}" in refusal("predict", "model=direct/1", "dataset=t.csv")
    assert f"Cannot write to {root}" in refusal(*run)


NAME = "[a](http://b.c) | <i>*d*"


@pytest.fixture(scope="module")
def life(server):
    """A run, a failed and a passed validation, an adapted version, two champions and a rollback."""
    there = {"tracking_uri": server}
    keys = quick_keys(arms=["auto", "pcc_tuned"], seed=3, name="m", **there)
    result = gv.run(replace(laboratory([20, 20]), name=NAME), **keys)
    other = replace(laboratory([15, 15], seed=1), name="other")
    swapped = replace(other, y=other.y.map({"neg": "pos", "pos": "neg"}), name=NAME)
    validations = [gv.validate("m/2", swapped, **there), gv.validate("m/2", other, **there)]
    gv.promote("m", **there)
    far = laboratory([15, 15], "logs")
    gv.adapt("m", far.X, name="m", **there)
    gv.validate("m", far, **there)
    gv.promote("m", force=True, **there)
    assert (gv.predict("m", far.X, **there)["predicted"] == far.y).all()
    assert gv.export("m", **there).name == "m-3.xlsx"
    assert gv.rollback("m", **there).version == "1"
    return MlflowClient(server), result, validations


def test_the_printed_link_leads_to_the_verdict_the_table_and_both_links(life):
    client, result, _ = life
    parent = client.get_run(result.run_id)
    text = parent.data.tags["mlflow.note.content"]
    assert parent.info.run_name == f"{NAME} · seed 3 · m"
    assert "expect auto to call 100% right" in text and "\n| pcc_tuned | " in text
    assert f"runs/{result.run_id}/artifacts/report.html" in text
    assert "(#/models/m/versions/1)" in text


def test_an_arm_is_named_tagged_timed_and_has_its_searchs_progress(life):
    client, result, _ = life
    run, arm = client.get_run(client.get_model_version("m", "2").run_id), result.arms["pcc_tuned"]
    tags = run.data.tags
    assert run.info.run_name == f"pcc_tuned · {NAME} · seed 3 · m"
    assert (tags["dataset"], tags["seed"], tags["model"]) == (NAME, "3", "m")
    assert f"{result.run_id}/artifacts/report.html" in tags["mlflow.note.content"]
    assert json.loads(tags["mlflow.log-model.history"])[0]["artifact_path"] == "model"
    assert run.info.end_time - run.info.start_time == round(1000 * arm.seconds)
    assert run.data.metrics == pytest.approx(arm.metrics)
    history = client.get_metric_history(run.info.run_id, "search_progress")
    steps = sorted((metric.step, metric.value) for metric in history)
    assert [step for step, _ in steps] == [1, 2, 3, 4] and steps[0][1] == 0
    assert run.data.params["threshold"] == f"{arm.params['threshold']:.4g}"


def test_the_newest_run_of_a_data_set_is_still_its_parent(life):
    client, result, _ = life
    experiment = client.get_run(result.run_id).info.experiment_id
    assert client.search_runs([experiment], "tags.seed = '3'")[0].info.run_id == result.run_id


def test_a_version_lists_each_validation_also_the_failed_one(life):
    client, _, (failed, passed) = life
    version = client.get_model_version("m", "2")
    assert version.description.startswith("pcc_tuned: accuracy ")
    first, second = version.description.splitlines()[-2:]
    assert first.startswith("- **FAILED** on [&#91;a&#93;") and failed.run_id in first
    assert second.startswith("- Not failed on [other]") and "balanced accuracy" in second
    assert client.get_run(passed.run_id).info.run_name == "validate on other · m version 2"
    assert "report.html" in {file.path for file in client.list_artifacts(passed.run_id)}
    assert len([key for key in version.tags if "." not in key]) == 7
