"""An adapted version's life, from the refusal that names the command to a rollback."""

import re
import shlex

import mlflow
import pandas as pd
import pytest
from support import QUICK, laboratory, refusal, succeeds, write_cohort

import genevote as gv

pytestmark = pytest.mark.usefixtures("blank_reports")


def test_adapt_validate_promote_and_roll_back(workspace):
    write_cohort(laboratory((20, 20)), "a.csv")
    succeeds("run", "dataset=a.csv", "label=type", "arms=[auto,efsm_paper]", "name=er", *QUICK)
    other = laboratory((30, 20), "counts", seed=1)
    write_cohort(other, "lab b.csv")

    message = refusal("predict", "model=er@challenger", "dataset=lab b.csv")
    assert "arms=[portable]" in message
    assert "genevote predict model=er-portable@portable 'dataset=lab b.csv'" in message
    assert "genevote adapt model=er/1" in refusal(
        "validate", "model=er", "label=type", "dataset=lab b.csv"
    )
    printed = succeeds(*shlex.split(re.search("`genevote (adapt .*?)`", message)[1]))
    assert "er-lab_b version 1 is er/1, adapted on 50 samples, without labels" in printed
    row = gv.list_models("er-lab_b").iloc[0]
    assert (row["arm"], row["balanced %"]) == ("auto, adapted from er/1", "")
    served = mlflow.pyfunc.load_model("models:/er-lab_b@challenger").predict(other.X)
    assert (served["predicted"] == other.y).mean() > 0.9

    assert "no validation of its own" in refusal("promote", "model=er-lab_b")
    printed = succeeds("validate", "model=er-lab_b", "label=type", "dataset=lab b.csv")
    assert "values of 50 of the 50 samples, but not their labels" in printed
    succeeds("promote", "model=er-lab_b")
    evidence = pd.read_excel(gv.export("er-lab_b"), "Evidence")
    assert "were used to adapt the model" in evidence.columns[-1]

    # Ten labels, and a later sample of the first of those patients.
    patients = [f"patient-x{n}y" for n in [*range(49), 0]]
    table = other.X.assign(type=other.y.where(pd.RangeIndex(50) < 10), patient=patients)
    again = gv.adapt("er-lab_b", table[:40], label="type", name="er-lab_b")
    assert (again.version, again.adapted_from) == ("2", "er/1")
    result = gv.validate("er-lab_b", table.assign(type=other.y)[1:], label="type")
    assert list(result.predictions["sample"]) == patients[10:49]
    assert "values of 30 of the 39 samples" in repr(result)
    gv.promote("er-lab_b", force=True)
    gv.rollback("er-lab_b")
    assert not gv.load_model("er-lab_b").adaptation.labelled.any()

    words = ("adapt", "model=er/2", "dataset=lab b.csv", "store_samples=false")
    assert "store_samples=true" in refusal(*words)
    assert "no effect" in refusal(*words, "group=patient")
    succeeds("adapt", "model=er", "dataset=a.csv", "name=same")
    assert "in the training data (40)" in refusal(
        "validate", "model=same", "label=type", "dataset=a.csv"
    )


def test_the_commands_for_a_portable_model_work_and_leave_the_challenger(workspace):
    write_cohort(training := laboratory((20, 20)), "a.csv")
    positive, keys = training.classes[0], ["label=type", "arms=auto", "max_genes=4", "name=er"]
    succeeds("run", "dataset=a.csv", *keys, f"positive={positive}", *QUICK)
    other, panel = laboratory((30, 20), "counts", seed=1), gv.load_model("er@challenger").panel
    kept = other.X.columns.isin(panel) | (pd.RangeIndex(other.X.shape[1]) % 2 == 0)
    other.X.loc[:, kept].to_csv("lab b.csv")

    message = refusal("predict", "model=er@challenger", "dataset=lab b.csv")
    message = message.replace("TRAINING_FILE", "a.csv").replace("LABEL", "type")
    _, train, predict = map(shlex.split, re.findall("`genevote (.*?)`", message))
    succeeds(*train, *QUICK)
    assert "no call" not in succeeds(*predict)
    assert gv.load_model("er-portable@portable").positive == positive
    assert gv.load_model("er@challenger").panel == panel
