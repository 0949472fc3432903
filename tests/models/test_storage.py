"""Stored models: plain data that outlives the code that wrote it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ALL_ARMS, ROOT, quick_keys, simulated

from genevote import InputError, compare, read_model
from genevote.models.storage import write_model
from genevote.tracking import packaging

# Written from simulated samples by release 0.1.0. Never write these files again.
FORMAT_1 = Path(__file__).with_name("format_1")
OLD_ARMS = ["auto", "efsm_tuned", "pcc_tuned", "svm_all_genes"]
RIVALS = ["adaboost", "gradient_boosting", "random_forest"]
WORLD = simulated(66, n_classes=3, shift=2)
NEW = WORLD.X[45:] + np.linspace(0, 3, 21)[:, None]  # the later rows are unusual
PREDICT = """
import sys, pandas as pd, genevote
for folder in sys.argv[2:]:
    calls = genevote.read_model(folder).predict(pd.read_csv(sys.argv[1], index_col=0))
    calls.to_pickle(folder + ".calls")
"""


@pytest.fixture(scope="module")
def models():
    keys = quick_keys(arms=ALL_ARMS, efsm={"voting": {"choices": ["soft"]}}, search={"trials": 2})
    result = compare(WORLD.of_samples(np.arange(66) < 45), **keys)
    return {name: arm.model for name, arm in result.arms.items()}


@pytest.fixture
def stored(models, tmp_path):
    for name, model in models.items():
        write_model(model, tmp_path / name)
    NEW.to_csv(tmp_path / "new.csv")
    return tmp_path


def assert_same_calls_elsewhere(models, stored, arms, prelude="", **environment):
    command = [sys.executable, "-c", prelude + PREDICT, "new.csv", *arms]
    subprocess.run(command, cwd=stored, env=os.environ | environment, check=True)
    for arm in arms:
        found = pd.read_pickle(stored / f"{arm}.calls")
        pd.testing.assert_frame_equal(found, models[arm].predict(NEW))


def test_a_model_is_json_and_arrays_that_name_no_class(stored):
    for arm in set(ALL_ARMS) - set(RIVALS):
        assert {path.name for path in (stored / arm).iterdir()} == {"model.json", "arrays.npz"}
        text = (stored / arm / "model.json").read_text()
        assert not re.search(r"genevote\.|sklearn", text)
        assert all(step["kind"] and step["version"] for step in json.loads(text)["steps"])
    packages = json.loads((stored / "adaboost" / "model.json").read_text())["packages"]
    assert set(packages) == {"scikit-learn", "skops"}


def test_other_constants_and_module_names_change_no_call(models, stored):
    package = shutil.copytree(ROOT / "src" / "genevote", stored / "copy" / "genevote")
    modules = [p.stem for p in (package / "models").glob("*.py") if p.stem != "__init__"]
    changed = 0
    for path in package.rglob("*.py"):
        text = re.sub(rf"models\.({'|'.join(modules)})\b", r"models.moved_\1", path.read_text())
        text = re.sub(
            r"^from genevote.models import ([\w, ]+\w)",
            lambda found: re.sub(r"(?<=import |\w\w\w\w\w, )(\w+)", r"moved_\1 as \1", found[0]),
            text,
            flags=re.MULTILINE,
        )
        text = re.sub(r"\b(Scaling|Linear|Tree|Vote)\b", r"Other\1", text)
        constants = r"^(MARGIN_SLOPE|UNUSUAL|MOST_GAPS|HIGHEST_LOG|MANY_VALUES) = [\d.]+"
        text, count = re.subn(constants, r"\1 = 0.01", text, flags=re.MULTILINE)
        changed += count
        path.write_text(text)
    for name in modules:
        (package / "models" / f"{name}.py").rename(package / "models" / f"moved_{name}.py")
    assert changed >= 5
    prelude = "import genevote.models.moved_scaling\n"
    assert_same_calls_elsewhere(models, stored, ALL_ARMS, prelude, PYTHONPATH=str(package.parent))


def test_a_built_in_model_predicts_without_scikit_learn(models, stored):
    prelude = "import sys; sys.modules.update(sklearn=None, skops=None)\n"
    arms = [arm for arm in ALL_ARMS if arm not in RIVALS]
    assert_same_calls_elsewhere(models, stored, arms, prelude)


def test_a_model_that_no_longer_gives_its_calls_is_refused(stored):
    header = stored / "svm_all_genes" / "model.json"
    header.write_text(header.read_text().replace('"slope": 3.0', '"slope": 2.0'))
    with pytest.raises(InputError, match="no longer gives the calls"):
        read_model(header.parent)
    (stored / "auto" / "arrays.npz").write_bytes(b"PK")
    with pytest.raises(InputError, match="may be damaged"):
        read_model(stored / "auto")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"format_version": 2', '"format_version": 9'),
        ('"linear", "version": 1', '"linear", "version": 9'),
    ],
)
def test_a_later_format_or_step_asks_for_an_upgrade(stored, old, new):
    header = stored / "auto" / "model.json"
    header.write_text(header.read_text().replace(old, new))
    with pytest.raises(InputError, match="Upgrade genevote"):
        read_model(header.parent)


def test_a_model_that_reads_back_otherwise_is_not_saved(models, tmp_path, monkeypatch):
    monkeypatch.setattr(packaging.storage, "read_model", lambda _: models["random_genes"])
    with pytest.raises(InputError, match="other calls once it is stored"):
        packaging.save_model(models["auto"], tmp_path / "model", NEW)


@pytest.mark.parametrize("arm", OLD_ARMS)
def test_a_model_in_format_1_gives_the_calls_that_it_gave(arm, tmp_path):
    samples = pd.read_csv(FORMAT_1 / "samples.csv", index_col=0)
    expected = pd.read_csv(FORMAT_1 / arm / "calls.csv", index_col=0, keep_default_na=False)
    model = read_model(FORMAT_1 / arm)
    write_model(model, tmp_path / "again")
    for calls in (model.predict(samples), read_model(tmp_path / "again").predict(samples)):
        pd.testing.assert_frame_equal(calls, expected, check_dtype=False)
