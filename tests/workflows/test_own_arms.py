"""A user's arms and classes, from an empty folder to a call."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pandas as pd
import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier
from support import QUICK, genevote, quick_keys, refusal, simulated, succeeds, write_cohort

import genevote as gv
from genevote.workflows import runner

ARM = """
estimator:
  _target_: imblearn.pipeline.make_pipeline
  _args_:
    - {_target_: lab_steps.Squash, width: 2}
    - {_target_: imblearn.over_sampling.SMOTE, k_neighbors: 2}
    - _target_: sklearn.feature_selection.SelectKBest
    - {_target_: sklearn.svm.SVC, kernel: linear}
space:
  selectkbest__k: {value: 10, low: 2, high: 20}
  svc__C: {value: 1e-1, low: 1e-2, high: 10, log: true}
"""
STEPS = """
from sklearn.base import BaseEstimator, TransformerMixin
from lab_maths import squashed

class Squash(TransformerMixin, BaseEstimator):
    def __init__(self, width=1):
        self.width = width

    def fit(self, X, y=None):
        self.centre_ = X.mean(axis=0)
        return self

    def transform(self, X):
        return squashed((X - self.centre_) / self.width)
"""
MATHS = "import numpy\n\ndef squashed(X):\n    return numpy.tanh(X)\n"
WORDS = ["dataset=t.csv", "label=type", "name=m", "arms=[mine,mine_fixed]", *QUICK]


@pytest.fixture
def folder(workspace, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write_cohort(simulated(shift=2), "t.csv")
    simulated(9, seed=1, shift=2).X.to_csv("new.csv")
    Path("conf/arm").mkdir(parents=True)
    Path("conf/arm/mine.yaml").write_text(ARM)
    Path("lab_steps.py").write_text(STEPS)
    Path("lab_maths.py").write_text(MATHS)
    yield workspace
    for name in ("lab_steps", "lab_maths"):
        sys.modules.pop(name, None)


@pytest.mark.slow
def test_a_users_class_travels_to_the_workers_and_with_the_model(folder):
    printed = succeeds("run", *WORDS, "n_jobs=2", "mine.selectkbest__k.high=12")
    assert "tuned − fixed" in printed
    twin = folder.arm_run("mine_fixed")
    assert (twin.data.metrics["n_genes"], twin.data.params["svc__C"]) == (10, "0.1")
    trials = pd.read_csv(folder.artifact(folder.arm_run("mine"), "trials.csv"))
    assert trials["selectkbest__k"].between(2, 12).all()
    calls = gv.predict("m/2", "new.csv")
    assert calls["predicted"].notna().all()

    Path("lab_steps.py").unlink()
    Path("lab_maths.py").write_text(MATHS.replace("tanh", "cos"))  # the model has its own copy
    script = (
        "import sys, mlflow, pandas; model = mlflow.pyfunc.load_model(sys.argv[1]);"
        "print(*model.predict(pandas.read_csv('new.csv'))['p_class_1'])"
    )
    libraries = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}  # without genevote
    command = [sys.executable, "-S", "-c", script, folder.artifact(twin, "model")]
    served = subprocess.check_output(command, env=libraries, text=True).split()
    assert list(map(float, served)) == pytest.approx(calls["p_class_1"].tolist())
    assert "imbalanced" not in folder.artifact(twin, "model/requirements.txt").read_text()


def test_a_run_with_a_users_arm_resumes_unless_its_code_has_changed(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(runner, "log_comparison", interrupt)
        assert genevote("run", *WORDS).status == 130
    resume = f"resume={folder.runs()[0].info.run_id}"
    Path("lab_maths.py").write_text(MATHS + "\n# changed")
    assert "code of one of your arms has changed" in refusal("run", resume)
    Path("lab_maths.py").write_text(MATHS)
    assert "m@challenger is mine" in succeeds("run", resume)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("svm.SVC", "svm.SVX", "estimator._args_3"),
        ("kernel:", "kernal:", "kernal"),
        ("svc__C", "svc__c", "Did you mean 'svc__C'"),
        ("space:", "spaces:", "Did you mean 'space'"),
        ("low: 2", "lo: 2", "space.selectkbest__k 'lo'. Did you mean"),
        ("kernel: linear", "kernel: lineal", "'kernel' parameter"),
        ("svm.SVC", "svm.SVR", "is a regressor"),
        ("imblearn.pipeline", "sklearn.pipeline", "must be imblearn.pipeline's"),
        ("estimator:", "estimator: [", "cannot be read"),
    ],
)
def test_a_misspelling_gets_one_message_with_the_file_and_key(folder, old, new, message):
    Path("conf/arm/mine.yaml").write_text(ARM.replace(old, new))
    text = refusal("run", *WORDS)
    assert "conf/arm/mine.yaml" in text
    assert message in text.replace("[", "").replace("]", "")
    assert not folder.runs()


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (make_pipeline(FunctionTransformer(lambda X: X), GaussianNB()), "is a lambda"),
        (BaggingClassifier(gv.WeightedVoteClassifier(), 2), "inside another estimator"),
    ],
)
def test_what_cannot_be_stored_is_refused_before_fitting(workspace, estimator, message):
    keys = quick_keys(arms=[gv.Arm("mine", estimator)])
    with pytest.raises(gv.InputError, match=message):
        gv.run(simulated(), **keys)
    assert not workspace.runs()
    assert gv.compare(simulated(), **keys).table["accuracy"][0] > 0.7


def test_whole_ends_make_a_whole_range_where_the_default_is_none():
    arm = gv.Arm("trees", DecisionTreeClassifier(), {"max_depth": {"low": 1, "high": 3}})
    trials = gv.compare(simulated(), **quick_keys(arms=[arm])).arms["trees"].trials
    assert set(trials["max_depth"]) <= {1, 2, 3}


AUTOLOGGED = """
import mlflow, genevote as gv
from sklearn.naive_bayes import GaussianNB
from support import quick_keys, simulated

mlflow.sklearn.autolog(log_models=False)
cohort, keys = simulated(), quick_keys(arms=[gv.Arm("mine", GaussianNB())])
gv.compare(cohort, **keys)
gv.run(cohort, **keys)
GaussianNB().fit(cohort.X, cohort.y)
print(mlflow.search_runs()["tags.estimator_name"].count())
"""


@pytest.mark.slow
def test_autologging_sees_the_users_fits_and_none_of_ours(workspace):
    tests = str(Path(__file__).parents[1])
    script = f"import sys; sys.path.append({tests!r})\n{AUTOLOGGED}"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split()[-1:] == ["1"], done.stderr
