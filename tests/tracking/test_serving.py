import json
import os
import subprocess
import sys
import sysconfig
import urllib.request
from dataclasses import replace

import mlflow
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import (
    ALL_ARMS,
    QUICK,
    free_port,
    quick_keys,
    serving,
    simulated,
    succeeds,
    write_cohort,
)

from genevote import compare, load_model
from genevote.spreadsheet import read_csv

pytestmark = pytest.mark.usefixtures("blank_reports")

SERVED_SLOWLY = [
    pytest.param(arm, marks=pytest.mark.slow) for arm in ("portable", "efsm_tuned", "random_forest")
]
WORLD = simulated(52, shift=2.5)
WORLD = replace(WORLD, X=WORLD.X.round(3).rename(columns={"g0": "=1+1", "g1": 'a "b"/${x}'}))
TRAIN = WORLD.of_samples(np.arange(52) < 40)
NEW = WORLD.X[40:].round().astype(int).rename({"s40": "=2+2"})


@pytest.fixture(scope="module")
def space(shared_workspace):
    write_cohort(TRAIN, "it's ${x}, new.csv")
    succeeds(
        "run", "dataset=it's ${x}, new.csv", "label=type", f"arms=[{','.join(ALL_ARMS)}]", *QUICK
    )
    return shared_workspace


def post(address, body, kind):
    request = urllib.request.Request(
        f"{address}/invocations", body.encode(), {"Content-Type": kind}
    )
    return pd.DataFrame(
        json.load(urllib.request.urlopen(request), parse_constant=pytest.fail)["predictions"]
    )


def uri_of(arm):
    return f"models:/it_s_x_new-type/{ALL_ARMS.index(arm) + 1}"


def check(calls, expected):
    columns = ["p_class_0", "p_class_1"]
    assert calls["predicted"].tolist() == expected["predicted"].tolist()
    assert_allclose(calls[columns].astype(float), expected[columns], atol=1e-9)


@pytest.mark.parametrize("arm", ALL_ARMS)
def test_every_interface_gives_the_same_calls(space, arm):
    keys = quick_keys(cv={"folds": 3, "repeats": 1, "inner_folds": 2}, search={"trials": 3})
    estimator = compare(TRAIN, arms=[arm], **keys).arms[arm].model
    expected = estimator.predict(NEW)
    model = mlflow.pyfunc.load_model(uri_of(arm))
    genes = model.metadata.get_input_schema().input_names()
    assert genes == estimator.genes
    check(model.predict(NEW), expected)
    for rows in (slice(None), slice(0, 1)):
        samples = NEW[genes[::-1]][rows]
        check(model.predict(samples), expected[rows])
        for table in (samples, samples.T):
            table.to_csv("new.csv")
            succeeds("predict", f"model={uri_of(arm)}", "dataset=new.csv", "output=calls.csv")
            check(read_csv(space.folder / "calls.csv"), expected[rows])


@pytest.mark.parametrize("arm", ["auto", *SERVED_SLOWLY])
def test_a_server_gives_them_too(space, arm):
    model = load_model(uri_of(arm))
    expected, genes, port = model.predict(NEW), model.genes, free_port()
    command = ["mlflow", "models", "serve", "-m", uri_of(arm), "--env-manager", "local"]
    with serving(*command, "-p", port, port=port) as address:
        for rows in (slice(None), slice(0, 1)):
            samples = NEW[genes[::-1]][rows]
            check(post(address, samples.to_csv(index=False), "text/csv"), expected[rows])
            split = f'{{"dataframe_split": {samples.to_json(orient="split")}}}'
            check(post(address, split, "application/json"), expected[rows])
        raw = post(address, (2.0 ** NEW[genes][:1] * 9).to_csv(index=False), "text/csv")
    if arm == "portable":
        check(raw, expected[:1])
    else:
        assert raw["predicted"].isna().all()
        assert "scale" in raw["warning"][0]


def test_formulas_stay_text_and_the_example_is_no_patient(space):
    run = space.arm_run("svm_all_genes")
    assert "\n'=1+1," in space.artifact(run, "genes.csv").read_text()
    NEW.to_csv("new.csv")
    printed = succeeds("predict", "model=it_s_x_new-type@challenger", "dataset=new.csv")
    assert printed.startswith("sample,predicted,p_class_0,p_class_1,warning\n'=2+2,")
    example = json.loads(space.artifact(run, "model/input_example.json").read_text())
    assert_allclose(example["data"][0], TRAIN.X.mean())


def test_a_missing_gene_is_a_short_error(space):
    model = mlflow.pyfunc.load_model(str(space.artifact(space.arm_run("svm_all_genes"), "model")))
    with pytest.raises(
        mlflow.MlflowException, match=r"lack 10 of the model's 60 genes: g50, .* and 5 more"
    ):
        model.predict(NEW.iloc[:, :50])


def test_the_artifact_brings_its_own_code(space):
    folder = space.artifact(space.arm_run("efsm_tuned"), "model")
    script = (
        "import sys, mlflow; model = mlflow.pyfunc.load_model(sys.argv[1]);"
        "print(model.predict(model.input_example).predicted[0]);"
        "print(*{m.__file__ for n, m in sys.modules.items() if n.startswith('genevote')}, "
        "sep='\\n')"
    )
    # -S skips the .pth files, through which this checkout is installed.
    libraries = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}
    command = [sys.executable, "-S", "-c", script, folder]
    call, *sources = subprocess.check_output(command, env=libraries, text=True).splitlines()
    assert call in TRAIN.classes
    assert all(source.startswith(str(folder)) for source in sources)
    assert "genevote" not in (folder / "requirements.txt").read_text()


def test_the_working_folders_project_stays_out_of_a_model(workspace):
    for name in ("pyproject.toml", "uv.lock", ".python-version"):
        (workspace.folder / name).write_text("# a private project\n")
    succeeds("run", "dataset=colon", "arms=auto", *QUICK)
    folder = workspace.artifact(workspace.arm_run("auto"), "model")
    assert (folder / "requirements.txt").exists()
    assert not [
        file for file in folder.iterdir() if file.is_file() and b"private" in file.read_bytes()
    ]
