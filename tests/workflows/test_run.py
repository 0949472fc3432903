import json
import subprocess
import sys

import pandas as pd
import pytest
import yaml
from support import DEFAULT_ARMS, QUICK, succeeds

METRICS = "accuracy balanced_accuracy roc_auc f1 precision recall mcc brier sensitivity specificity"


@pytest.fixture(scope="module")
def printed(shared_workspace):
    return succeeds("run", "dataset=colon", *QUICK)


@pytest.fixture
def space(printed, shared_workspace):
    return shared_workspace


def test_the_parent_holds_the_config_and_the_table(space, printed):
    (parent,) = space.parents()
    assert parent.info.status == "FINISHED"
    assert parent.data.params["seed"] == "0"
    assert parent.info.run_id in printed
    assert "positive class: tumor" in printed
    config = yaml.safe_load(space.artifact(parent, "config.yaml").read_text())
    assert config["efsm"]["pca_components"]["value"] == 24
    table = pd.read_csv(space.artifact(parent, "comparison.csv"), index_col="arm")
    assert table.index.tolist() == DEFAULT_ARMS
    assert table["twin"].dropna().to_dict() == {
        "efsm_tuned": "efsm_paper",
        "pcc_tuned": "pcc_paper",
    }
    assert f"{100 * table.loc['efsm_tuned', 'accuracy']:.1f} (" in printed


@pytest.mark.parametrize("arm", DEFAULT_ARMS)
def test_each_arm_logs_its_evidence(space, arm):
    run = space.arm_run(arm)
    metrics = run.data.metrics
    for name in METRICS.split():
        assert metrics[f"{name}_ci_low"] <= metrics[name] <= metrics[f"{name}_ci_high"]
    calls = pd.read_csv(space.artifact(run, "predictions.csv"))
    assert " ".join(calls) == "sample repeat fold label predicted p_normal p_tumor"
    assert metrics["accuracy"] == pytest.approx((calls["label"] == calls["predicted"]).mean())
    sets = json.loads(space.artifact(run, "gene_sets.json").read_text())
    assert metrics["n_genes"] == sorted(len(fold["genes"]) for fold in sets)[1]
    genes = pd.read_csv(space.artifact(run, "genes.csv"))
    assert list(genes)[:3] == ["gene", "in_final_model", "fold_frequency"]
    assert genes["fold_frequency"].sum() * 3 == pytest.approx(sum(len(s["genes"]) for s in sets))
    if arm.endswith("_tuned"):
        assert len(pd.read_csv(space.artifact(run, "trials.csv"))) == 4 * 3
        assert run.data.params.keys() == space.arm_run(arm[:-5] + "paper").data.params.keys()


@pytest.mark.slow
def test_the_challenger_predicts_in_a_new_process(space):
    assert space.client.get_model_version_by_alias("colon", "challenger").tags["arm"] == "auto"
    assert set(space.client.get_registered_model("colon").aliases) == {"challenger", "portable"}
    script = (
        "import mlflow; model = mlflow.pyfunc.load_model('models:/colon@challenger');"
        # Imported second: the model's own copy of the code must not hide the installed package.
        "import genevote; cohort = genevote.load_cohort('colon'); calls = model.predict(cohort.X);"
        "print(*calls, (calls.predicted == cohort.y).mean())"
    )
    *columns, accuracy = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert columns == ["predicted", "p_normal", "p_tumor", "warning"]
    assert float(accuracy) > 0.8
