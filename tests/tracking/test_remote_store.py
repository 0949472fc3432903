import shutil

import pytest
from mlflow import MlflowClient
from support import QUICK, refusal, simulated, succeeds, tracking_server, write_cohort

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
    assert registered(client, "own") == ["pcc_paper"]
    assert not client.get_registered_model("own").aliases
    run = shared_workspace.arm_run("efsm_paper")
    files = {artifact.path for artifact in client.list_artifacts(run.info.run_id)}
    assert "accuracy" in run.data.metrics
    assert "predictions.csv" in files
    assert "model" not in files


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
