"""A failed validation is not forgotten."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from support import QUICK, refusal, simulated, succeeds, write_cohort

from genevote.tracking.promotion import review
from genevote.tracking.store import Store
from genevote.tracking.versions import model_of

pytestmark = pytest.mark.usefixtures("blank_reports")


def train(file, name, *keys, arm="svm_all_genes"):
    succeeds("run", f"dataset={file}", "label=type", f"name={name}", f"arms={arm}", *QUICK, *keys)


def validate(model, file, *keys):
    return succeeds("validate", f"model={model}", f"dataset={file}", "label=type", *keys)


def failures(model):
    found = review(Store(), model).objections
    return " ".join(text for text in found if "failed" in text or "erased" in text)


def collect_garbage():
    command = [sys.executable, "-m", "mlflow", "gc", "--backend-store-uri", Store().uri]
    subprocess.run(command, check=True)


def validation_run(name, version):
    tags = Store().client.get_model_version(name, version).tags
    (run_id,) = (value for key, value in tags.items() if key.startswith("validation."))
    return run_id


def test_a_failure_outlives_its_run_its_version_and_its_name(workspace):
    write_cohort(simulated(shift=3), "train.csv")
    train("train.csv", "m")
    write_cohort(simulated(shift=-1, seed=1), "bad.csv")
    assert "Failed: " in validate("m", "bad.csv", "--experiment-name", "checks")
    run = workspace.client.get_run(validation_run("m", "1"))
    calls = pd.read_csv(workspace.artifact(run, "predictions.csv"))
    right = calls.loc[calls["label"] == calls["predicted"], "sample"]
    workspace.client.delete_experiment(run.info.experiment_id)
    assert "it failed the validation on bad.csv" in refusal("promote", "model=m")

    pd.read_csv("bad.csv", index_col=0).loc[right].to_csv("subset.csv")
    assert "Failed: " not in validate("m", "subset.csv", "--experiment-name", "Default")
    assert "it failed" in failures("m")

    workspace.client.delete_run(workspace.client.get_model_version("m", "1").run_id)
    workspace.client.delete_model_version("m", "1")
    collect_garbage()
    assert not workspace.artifact(run, "predictions.csv").exists()
    table = pd.read_csv("train.csv", index_col=0)
    renamed = table.sample(frac=1, random_state=0).rename(index=lambda name: f"patient_{name}")
    renamed.iloc[:, ::-1].round(2).to_csv("again.tsv", sep="\t")
    train("again.tsv", "other", "seed=5")
    validate("other", "subset.csv")
    assert "m version 1, the same arm on the same data, failed" in refusal("promote", "model=other")

    table.iloc[:, 1:] += np.random.default_rng(0).normal(0, 0.5, (40, 60))
    table.to_csv("measured_again.csv")
    train("measured_again.csv", "new_data")
    assert not failures("new_data")
    train("train.csv", "new_arm", arm="pcc_paper")
    assert not failures("new_arm")


def test_only_a_validation_on_the_same_cohort_settles_an_inherited_failure(workspace):
    """The first model leans on one gene, which the other laboratory measures wrongly."""
    write_cohort(simulated(shift=3), "train.csv")
    train("train.csv", "m", "max_genes=1", arm="auto")
    (gene,) = model_of(Store(), workspace.client.get_model_version("m", "1")).genes
    other = simulated(shift=3, seed=1)
    write_cohort(other, "lookalike.csv")
    other.X[gene] = np.random.default_rng(0).permutation(other.X[gene])
    write_cohort(other, "other.csv")
    assert "Failed: " in validate("m", "other.csv")
    train("train.csv", "m", arm="auto")
    validate("m", "lookalike.csv")
    assert "validate this version on that whole cohort" in failures("m")
    pd.read_csv("other.csv")[::-1].to_csv("reversed.csv", index=False)
    validate("m", "reversed.csv")
    succeeds("promote", "model=m")
    assert "it failed" in failures("m/1")


def test_small_validations_do_not_block(workspace):
    world = simulated(60, shift=3)
    write_cohort(world.of_samples(np.arange(60) < 40), "train.csv")
    train("train.csv", "m")
    new = pd.read_csv(write_cohort(world.of_samples(np.arange(60) >= 40), "new.csv"))
    six = new.groupby("type").head(3).sort_values("type")
    six[:3].to_csv("one_class.csv", index=False)
    six.iloc[0, 1] = "class_1"
    six.to_csv("five_of_six.csv", index=False)
    validate("m", "one_class.csv")
    validate("m", "five_of_six.csv")
    assert "accuracy in the validation on one_class.csv" in succeeds("promote", "model=m")


@pytest.mark.parametrize("deleted", ["run", "version", "model"])
def test_a_failure_that_0_1_0_logged_counts(released_store, deleted):
    client = Store().client
    client.delete_run(validation_run("binary", "5"))
    if deleted == "version":
        client.delete_model_version("binary", "5")
    elif deleted == "model":
        client.delete_registered_model("binary")
    pd.read_csv("binary_train.csv")[::-1].to_csv("again.csv", index=False)
    train("again.csv", "again", arm="pcc_paper")
    assert "binary version 5, the same arm on the same data, failed" in failures("again")
    if deleted == "version":
        collect_garbage()
        assert "failed the validation on binary_bad.csv" in failures("again")


@pytest.mark.slow
def test_an_erased_validation_of_0_1_0_must_be_repeated(released_store):
    for version in ("5", "7"):
        Store().client.delete_run(validation_run("binary", version))
    collect_garbage()
    assert "was erased" in failures("binary/5")
    assert "was erased" in failures("binary/7")
    validate("binary/5", "binary_bad.csv")
    validate("binary/7", "binary_good.csv")
    assert "it failed" in failures("binary/5")
    assert not failures("binary/7")
