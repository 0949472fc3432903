"""Studies with the same labels from different laboratories, and how a method is scored on them.

GENEVOTE_TEST_STUDIES names a folder of TASK/COHORT.csv.gz, with samples in rows: `sample`, `label`,
and then genes by symbol.
"""

import os
from dataclasses import dataclass
from functools import cache, reduce
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd

from genevote import Cohort

# The first recipe was chosen on the first five, and then tried on the other four.
CHOOSING = ["bladder_invasion", "breast_er", "leukaemia_all_aml", "prostate_tumour", "tumour_site"]
CONFIRMING = ["all_lineage", "breast_grade", "breast_pam50", "colorectal_msi"]
TASKS = [*CHOOSING, *CONFIRMING]
# The others have two studies only, or under 100 genes that all of their studies share.
SEVERAL_STUDIES = ["bladder_invasion", "prostate_tumour", "all_lineage", "colorectal_msi"]
FEWEST_GENES, FEWEST_IN_A_CLASS = 100, 8


@dataclass(frozen=True)
class Transfer:
    """A cohort to train on and another laboratory's, with the genes that both have."""

    task: str
    training: Cohort  # with several studies, `folds` names each sample's
    test: Cohort


@cache
def studies(task):
    folder, found = Path(os.environ["GENEVOTE_TEST_STUDIES"], task), []
    for path in sorted(folder.glob("*.csv.gz")):
        table = pd.read_csv(path, index_col="sample")
        labels = table.pop("label")
        values = pd.DataFrame(table.to_numpy(dtype=float), table.index, table.columns)
        found.append(Cohort(values, labels, name=path.name.removesuffix(".csv.gz")))
    return found


def pairs(tasks=TASKS):
    """Each ordered pair of a task's studies that is large enough."""
    for task in tasks:
        for first, second in permutations(studies(task), 2):
            genes = _shared_genes([first, second])
            if len(genes) >= FEWEST_GENES and first.y.value_counts().min() >= FEWEST_IN_A_CLASS:
                yield Transfer(task, _with_genes(first, genes), _with_genes(second, genes))


def left_out_studies(tasks=SEVERAL_STUDIES):
    """Each study of a task, and the rest joined, each on its own scale."""
    for task in tasks:
        genes = _shared_genes(studies(task))
        for test in studies(task):
            rest = [study for study in studies(task) if study is not test]
            X = pd.concat([study.X[genes] for study in rest], ignore_index=True)
            y = pd.concat([study.y for study in rest], ignore_index=True)
            names = pd.Series([study.name for study in rest for _ in study.y])
            joined = Cohort(X, y, name="rest", folds=names, transform="none")
            yield Transfer(task, joined, _with_genes(test, genes))


def balanced_accuracy(labels, calls):
    """In percent. No call is a wrong call. The calls may be of several copies of the samples."""
    labels = np.tile(labels, len(calls) // len(labels))
    return 100 * pd.Series(labels == np.asarray(calls)).groupby(labels).mean().mean()


def scores(transfers, methods):
    """One row a transfer. `methods(transfer)` gives each method's calls, by its name."""
    rows = {}
    for transfer in transfers:
        rows[transfer.task, transfer.training.name, transfer.test.name] = {
            name: balanced_accuracy(transfer.test.y, calls)
            for name, calls in methods(transfer).items()
        }
    return pd.DataFrame(rows).T.rename_axis(["task", "training", "test"])


def averaged(table):
    """The mean of each task's transfers, and then of the tasks."""
    tasks = table.groupby("task", sort=False).mean()
    means = {
        "mean of choosing tasks": tasks[tasks.index.isin(CHOOSING)].mean(),
        "mean of confirming tasks": tasks[tasks.index.isin(CONFIRMING)].mean(),
        "mean of all tasks": tasks.mean(),
    }
    return pd.concat([tasks, pd.DataFrame(means).T.dropna(how="all")])


def _shared_genes(cohorts):
    return reduce(pd.Index.intersection, (cohort.X.columns for cohort in cohorts))


def _with_genes(cohort, genes):
    return Cohort(cohort.X[genes], cohort.y, name=cohort.name)
