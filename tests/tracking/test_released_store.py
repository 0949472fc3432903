"""What release 0.1.0 stored opens whole. make_store_0_1_0.py lists what that is."""

import json
import urllib.request
from pathlib import Path

import mlflow
import pandas as pd
import pytest
from support import QUICK, free_port, refusal, serving, succeeds

pytestmark = pytest.mark.usefixtures("blank_reports")


def expected_calls(name, version, suffix=""):
    return tidy(pd.read_csv(f"calls/{name}/{version}{suffix}.csv", index_col=0))


def tidy(calls):
    texts = calls[["predicted", "warning"]].fillna("").astype(str)
    return texts.join(calls.filter(regex="^p_").astype(float)).reset_index(drop=True)


@pytest.mark.parametrize(("name", "n_versions"), [("binary", 11), ("three", 11), ("counts", 2)])
def test_every_version_gives_the_calls_that_it_gave(released_store, name, n_versions):
    for version in range(1, n_versions + 1):
        expected = expected_calls(name, version)
        succeeds("predict", f"model={name}/{version}", f"dataset={name}_new.csv", "output=c.csv")
        pd.testing.assert_frame_equal(tidy(pd.read_csv("c.csv", index_col=0)), expected)
        model = mlflow.pyfunc.load_model(f"models:/{name}/{version}")
        for rows, suffix in (("new", ""), ("infinite", "_infinite")):
            calls = model.predict(pd.read_csv(f"{name}_{rows}.csv", index_col=0))
            pd.testing.assert_frame_equal(tidy(calls), expected_calls(name, version, suffix))


def test_a_version_is_served(released_store):
    succeeds("models")
    port, options = free_port(), ["-m", "models:/three/11", "--env-manager", "local"]
    with serving("mlflow", "models", "serve", *options, "-p", port, port=port) as address:
        body, kind = Path("three_new.csv").read_bytes(), {"Content-Type": "text/csv"}
        answer = urllib.request.urlopen(
            urllib.request.Request(f"{address}/invocations", body, kind)
        )
        calls = pd.DataFrame(json.load(answer)["predictions"])
    pd.testing.assert_frame_equal(tidy(calls), expected_calls("three", 11))


def test_old_and_new_versions_are_validated_promoted_and_rolled_back(released_store):
    assert "version 7 again" in succeeds("rollback", "model=binary")
    assert "failed" in refusal("promote", "model=binary/5")
    trained = ["dataset=binary_train.csv", "label=type"]
    assert "training data" in refusal("validate", "model=binary/3", *trained)
    succeeds("run", *trained, "name=binary", "arms=svm_all_genes", *QUICK)
    for version in (3, 12):
        succeeds("validate", f"model=binary/{version}", "dataset=binary_good.csv", "label=type")
    assert "is now version 12" in succeeds("promote", "model=binary")
    assert "version 7 again" in succeeds("rollback", "model=binary")
    assert "is now version 1" in succeeds("promote", "model=binary/1")


def test_a_logged_config_still_repeats_its_run(released_store):
    succeeds("models")
    client = mlflow.MlflowClient()
    (parent,) = client.search_runs(["0"], "tags.dataset = 'counts_train.csv'")
    succeeds("run", f"experiment={client.download_artifacts(parent.info.run_id, 'config.yaml')}")
    old, new = (client.get_model_version("counts", number).tags for number in (1, 3))
    assert (new["arm"], new["accuracy"]) == (old["arm"], old["accuracy"])
