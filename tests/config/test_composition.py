"""What Hydra composes: experiments, and a user's own conf/."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import quick_keys, simulated, succeeds, write_cohort

from genevote import InputError, load_cohort, predict, run, validate
from genevote.config.compose import compose_run, compose_runs, compose_sweep
from genevote.config.search_path import shipped_folder

pytestmark = pytest.mark.usefixtures("blank_reports")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


def test_an_experiment_has_defaults_and_interpolation():
    write("plans/base.yaml", "seed: 7\ncv: {folds: 4}\nsweep: {permutations: [0, 1]}")
    text = """
        defaults: [quick, base, {override /compute: dask}]
        name: run-${seed}-${cv.folds}
        cv.inner_folds: ${cv.folds}
        search: {trials: 9}
    """
    first, second = compose_runs({"experiment": write("plans/mine.yaml", text), "cv.folds": "3"})
    assert (first.cv.repeats, first.search.trials, first.compute.dask) == (1, 9, True)
    assert (first.name, first.cv.inner_folds, second.permutations) == ("run-7-3", 3, 1)


@pytest.mark.parametrize("folder", ["experiments", "conf/experiment"])
def test_an_own_experiment_is_found_by_name(folder):
    write(f"{folder}/mine.yaml", "# @package _global_\nseed: 5\ncompute: dask")
    config = compose_run({"experiment": "mine", "compute": "local"})
    assert (config.seed, config.compute.dask) == (5, False)


def test_an_experiment_is_read_as_hydra_reads_it():
    write_cohort(simulated(), "t.csv", cured=["yes", "no"] * 20)
    text = "label: cured\npositive: yes\nclasses: [yes, no]\nsvm_all_genes: {svm_c: 1e-3}"
    config = compose_run({"experiment": write("e.yaml", text)})
    assert config.load_arm("svm_all_genes").fixed_values == {"svm_c": 0.001}
    keys = config.model_dump(include={"label", "positive", "classes"})
    assert load_cohort("t.csv", **keys).positive_class == "yes"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("defaults: [nowhere]", "e.yaml cannot be read.*nowhere"),
        ("name: ${nothing}", "e.yaml cannot be read.*nothing"),
        ("seed: [", "e.yaml cannot be read"),
        ("- 1", "must hold lines of `key: value`"),
        ("sweep: {seed: []}", "sweep over seed is empty"),
        ("sweep: {seed: [1, 2]}", "sweep of 2 runs"),
        ("efsm: 3", "efsm is a group of keys"),
    ],
)
def test_a_faulty_experiment_gets_one_message(text, message):
    with pytest.raises(InputError, match=message):
        compose_run({"experiment": write("e.yaml", text)})


@pytest.mark.parametrize("text", ["${seed}", "a\\${b}", "${oc.env:HOME} ${", "???"])
def test_a_users_text_is_not_interpolated(text):
    assert compose_run({"label": text}).label == text
    (config,) = compose_runs({"label": text, "experiment": "quick"})
    assert config.label == text
    assert compose_run({"experiment": write("e.yaml", config.as_experiment())}).label == text


def test_a_named_data_set_brings_its_keys():
    write(
        "conf/dataset/liver.yaml",
        "dataset: data/l.csv\nlabel: type\ngroup: who\npcc: {threshold: 0.6}",
    )
    write("e.yaml", "group: person\nsweep: {dataset: [liver, colon]}")
    liver, colon = compose_runs({"experiment": "e.yaml"})
    assert (liver.dataset, liver.label, liver.group) == ("data/l.csv", "type", "person")
    assert liver.name == "liver"
    assert liver.load_arm("pcc_paper").fixed_values["threshold"] == 0.6
    assert (colon.dataset, colon.label) == ("colon", None)
    assert compose_run({"dataset": "liver", "label": "stage"}).label == "stage"


@pytest.mark.parametrize("file", ["conf/dataset/colon.yaml", "conf/arm/efsm.yaml"])
def test_a_file_that_a_shipped_one_would_hide_is_refused(file):
    write(file, "seed: 1")
    with pytest.raises(InputError, match="has the name of a file that genevote ships"):
        compose_run({})


def test_an_installed_copy_runs_inside_its_clone():
    expected = compose_run({"arms": ["efsm_tuned", "forest"]})
    shutil.copytree(shipped_folder("conf"), "conf")
    found = compose_run({"arms": ["efsm_tuned", "forest"]})
    assert (found.dataset, found.parameters) == (expected.dataset, expected.parameters)


def test_a_glob_is_a_sweep_whose_namesakes_get_models_of_their_own():
    paths = [write(name, "") for name in ("er/a.csv", "er/b.csv", "grade/a.csv")]
    for configs in (
        compose_runs({"dataset": "*/*.csv"}),
        compose_runs({"dataset": "er/*,grade/a.csv"}),
        compose_sweep({"sweep": {"dataset": "**/*.csv"}}),
        compose_runs({"experiment": write("e.yaml", "dataset: '*/?.csv'")}),
    ):
        assert [config.dataset for config in configs] == paths
        assert [config.name for config in configs] == ["er-a", None, "grade-a"]
    with pytest.raises(InputError, match="No file matches"):
        compose_runs({"dataset": "*.tsv"})


@pytest.mark.slow
def test_inside_a_users_hydra_application():
    write("conf/config.yaml", "arms: [svm_all_genes]\ncv: {repeats: 1, folds: '${n}'}\nn: 3")
    script = """
import hydra, genevote

@hydra.main(config_path="conf", config_name="config", version_base="1.2")
def main(config):
    result = genevote.compare("colon", arms=config.arms, cv=config.cv, n_jobs=1)
    folds = result.challenger.predictions["fold"].nunique()
    print(folds, hydra.compose("config").n, hydra.version.getbase())

main()
"""
    if sys.version_info >= (3, 14):
        pytest.skip("hydra.main does not run on this Python")
    printed = subprocess.check_output([sys.executable, write("app.py", script)], text=True)
    assert printed.split() == ["3", "3", "1.2"]


def test_a_named_data_set_serves_every_step(workspace):
    world = simulated(70, shift=3)
    write_cohort(world.of_samples(np.arange(70) >= 40), "b.csv")
    Path("conf/dataset").mkdir(parents=True)
    Path("conf/dataset/lab_b.yaml").write_text("dataset: b.csv\nlabel: type\nseed: 3\n")
    run(world.of_samples(np.arange(70) < 40), name="m", **quick_keys(arms=["auto"]))
    assert load_cohort("lab_b").labels == world.labels[40:]
    assert len(predict("m@challenger", "lab_b")) == 30
    assert validate("m", "lab_b").metrics["accuracy"] > 0.9
    assert succeeds("predict", "model=m@challenger", "dataset=lab_b").count("\n") == 31
