"""Writes store_0_1_0.tar.xz: what release 0.1.0 stores, from simulated data.

    PYTHONPATH=RELEASE/src python make_store_0_1_0.py /tmp/study

RELEASE is a checkout of 0.1.0. The archive is a record of that release: never write it with a
later one. It holds everything but the figures, and the reports that embed them.

    mlflow.db, mlruns/          the store, with absolute paths into the folder given
    NAME_train.csv              each model's training cohort, with the label in `type`
    NAME_new.csv                new samples; the odd ones are named after what is odd in them
    calls/NAME/VERSION.csv      what `predict` wrote for them
    NAME_infinite.csv           a sample with infinite values, which only pyfunc takes
    calls/NAME/VERSION_infinite.csv    what pyfunc gave for it
    binary_good.csv             a cohort on which versions 1 and 7 of `binary` were validated
    binary_bad.csv              one with the markers reversed, which version 5 failed

`binary` (two classes) and `three` (three) have the versions 1 to 10 in the order of ARMS, where
efsm_paper is a hard vote, and a soft vote as version 11. The champion of `binary` is version 1,
and was version 7 before. `counts` has two versions, which take raw counts.
"""

import os
import sys
import tarfile
from pathlib import Path

import mlflow
import numpy as np
import pandas as pd
from genevote.commands.main import execute

from genevote import __version__

ARMS = [
    "auto",
    "random_genes",
    "efsm_paper",
    "efsm_tuned",
    "pcc_paper",
    "pcc_tuned",
    "svm_all_genes",
    "adaboost",
    "gradient_boosting",
    "random_forest",
]
QUICK = ["cv.folds=3", "cv.repeats=1", "cv.inner_folds=2", "search.trials=3", "n_jobs=1"]
FEW_TREES = [f"{arm}.rival_n_estimators=10" for arm in ARMS[-3:]]  # for a small archive
GENES = [f"GENE{number}" for number in range(1, 81)]  # enough for a model to keep its sketches
MARKERS = 4  # raised genes in each class
TWO, THREE = ["normal", "tumor"], ["basal", "her2", "luminal"]

rng = np.random.default_rng(0)


def log_values(prefix, n_samples, classes, shift=2.0):
    codes = np.arange(n_samples) % len(classes)
    values = rng.normal(8, 1, (n_samples, len(GENES)))
    for code in range(len(classes)):
        values[codes == code, MARKERS * code : MARKERS * (code + 1)] += shift
    samples = pd.Index([f"{prefix}{number}" for number in range(n_samples)], name="sample")
    table = pd.DataFrame(values.round(3), samples, GENES)
    table.insert(0, "type", np.array(classes)[codes])
    return table


def counts(prefix, n_samples):
    table = log_values(prefix, n_samples, TWO)
    depths = rng.uniform(0.5, 3, (n_samples, 1))
    table[GENES] = rng.poisson(depths * 2 ** table[GENES])
    return table


def with_odd_rows(table):
    samples = table[GENES].astype(float)
    row, place = samples.iloc[0], np.arange(len(GENES))
    odd = {
        "unusual": row * np.where(place % 2, 2, 4),
        "unusual_profile": row * np.where(place % 2, 0.125, 2),
        "few_missing": row.mask(place % 4 == 0),
        "other_few_missing": row.mask(place % 4 == 1),
        "most_missing": row.mask(place < len(GENES) - 5),
        "far_above": row * 100,
        "far_below": (np.log2(row) / 4).round(),
        "negative": -row,
        "many_zeros": row.mask(place % 3 == 0, 0),
        "fractions": row + 0.5,
    }
    return pd.concat([samples, pd.DataFrame(odd).T]).rename_axis("sample")


def genevote(*words):
    if execute(list(words)):
        sys.exit(f"failed: genevote {' '.join(words)}")


def train(name, arms, *keys):
    data = [f"dataset={name}_train.csv", "label=type"]
    genevote("run", *data, f"name={name}", f"arms=[{','.join(arms)}]", *QUICK, *keys)


def write_store():
    for name, classes in (("binary", TWO), ("three", THREE)):
        log_values("train", 36, classes).to_csv(f"{name}_train.csv")
        with_odd_rows(log_values("new", 18, classes, shift=1.0)).to_csv(f"{name}_new.csv")
        train(name, ARMS, *FEW_TREES)
        train(name, ["efsm_paper"], "efsm.voting=soft")
    counts("train", 36).to_csv("counts_train.csv")
    with_odd_rows(counts("new", 18)).to_csv("counts_new.csv")
    train("counts", ["auto", "svm_all_genes"])

    log_values("good", 30, TWO).to_csv("binary_good.csv")
    log_values("bad", 40, TWO, shift=-1).to_csv("binary_bad.csv")
    for version, cohort in ((7, "good"), (1, "good"), (5, "bad")):
        genevote(
            "validate", f"model=binary/{version}", f"dataset=binary_{cohort}.csv", "label=type"
        )
    for version in (7, 1):
        genevote("promote", f"model=binary/{version}")

    for name, n_versions in (("binary", 11), ("three", 11), ("counts", 2)):
        infinite = pd.read_csv(f"{name}_new.csv", index_col="sample").iloc[:1] * np.inf
        infinite.to_csv(f"{name}_infinite.csv")
        for version in range(1, n_versions + 1):
            files = [f"dataset={name}_new.csv", f"output=calls/{name}/{version}.csv"]
            genevote("predict", f"model={name}/{version}", *files)
            model = mlflow.pyfunc.load_model(f"models:/{name}/{version}")
            model.predict(infinite).to_csv(f"calls/{name}/{version}_infinite.csv")


def archived(member):
    if member.name.endswith(("__pycache__", ".lock", ".png", "report.html")):
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    assert __version__ == "0.1.0"
    archive, folder = Path(__file__).resolve().with_name("store_0_1_0.tar.xz"), Path(sys.argv[1])
    folder.mkdir()
    os.chdir(folder)
    os.environ.update(LOGNAME="researcher", MLFLOW_TRACKING_URI="sqlite:///mlflow.db")
    write_store()
    with tarfile.open(archive, "w:xz", preset=9) as tar:
        for path in sorted(Path().iterdir()):
            tar.add(path, filter=archived)
