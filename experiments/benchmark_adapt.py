"""What adapting is worth in another laboratory, and how well another platform is noticed.

python experiments/benchmark_adapt.py [TASK ...]
"""

import sys
import warnings

import numpy as np
import pandas as pd
from laboratories import TASKS, balanced_accuracy, pairs, studies
from sklearn.model_selection import StratifiedShuffleSplit

from genevote import AutoClassifier, Cohort, InputError, PortableClassifier
from genevote.models.whole_file import call_file

# The method's settings were chosen on these, and then tried on the other four.
CHOOSING = ["all_lineage", "bladder_invasion", "breast_er", "breast_pam50", "prostate_tumour"]
ARMS = {"auto": AutoClassifier, "portable": PortableClassifier}
RIGHTLY, SPLIT, WRONG = 80, 65, 35  # percent of one class's samples that are called rightly
DRAWS = 5  # of the samples or genes that are used, as one refusal weighs much
HELD_OUT, MOST_SINGLES = 0.3, 30
FEWEST, FEW = 10, 30  # samples of one class


def adapted(model, X, labels=None):
    try:
        return model.adapt(X, labels)
    except InputError:
        return None


def calls(model, X):
    """As `genevote predict` gives them: none, if there is no model or it refuses the file."""
    if model is None:
        return np.full(len(X), None)
    try:
        return call_file(model, Cohort(X))["predicted"].to_numpy()
    except InputError:
        return np.full(len(X), None)


def accuracies(model, test):
    """One row a draw."""
    X, y = test.X, test.y
    settings = {
        "unadapted": (model, X),
        "adapted": (adapted(model, X), X),
        "the panel alone": (adapted(model, X[model.panel]), X[model.panel]),
    }
    fixed, rng = scored(settings, y), np.random.default_rng(0)
    return [fixed | scored(drawn_settings(model, test, rng), y) for _ in range(DRAWS)]


def drawn_settings(model, test, rng):
    """With 20 samples, or with labels, the score is that of the other samples."""
    X, y = test.X, test.y
    twenty, half = (rng.permutation(len(X)) < size for size in (20, len(X) / 2))
    kept = X.drop(columns=rng.choice(model.panel, len(model.panel) // 5, replace=False))
    return {
        "on 20 samples": (adapted(model, X[twenty]), X[~twenty]),
        "on half": (adapted(model, X[half]), X[~half]),
        "on half, labelled": (adapted(model, X[half], y[half]), X[~half]),
        "a fifth lacking": (adapted(model, kept), kept),
    }


def scored(settings, y):
    return {
        name: balanced_accuracy(y[samples.index], calls(fitted, samples))
        for name, (fitted, samples) in settings.items()
    }


def one_class_outcomes(model, X, y, rng):
    """Adapted on each class by itself, and on 10 to 30 of its samples."""
    at_best = pd.Series(calls(adapted(model, X, y), X) == y)
    for name, whole in X.groupby(y):
        if len(whole) < FEWEST:
            continue
        few = whole.sample(rng.integers(FEWEST, min(len(whole), FEW) + 1), random_state=rng)
        for size, samples in (("all", whole), (f"{FEWEST} to {FEW}", few)):
            fitted = adapted(model, samples)
            right = 100 * np.mean(calls(fitted, samples) == name)
            yield size, outcome_of(fitted, right), 100 * at_best[samples.index].mean() < SPLIT


def outcome_of(fitted, right):
    if fitted is None:
        return "refused"
    if right >= SPLIT:
        return "rightly" if right >= RIGHTLY else "between"
    if right <= WRONG:
        return "wrong"
    return "split, with a warning" if fitted.adaptation.may_split_one_class else "split"


def show_one_class(title, outcomes):
    table = pd.DataFrame(outcomes, columns=["arm", "samples", "outcome", "hopeless"])
    for heading, part in (
        (title, table),
        (f"Those under {SPLIT}% even with the whole cohort's labels", table[table["hopeless"]]),
    ):
        counts = part.groupby(["samples", "arm", "outcome"]).size().unstack(fill_value=0)
        print(f"\n{heading}", counts.to_string(), sep="\n")


def noticed(model, test, after):
    """Whether a file gets no calls, or calls that are within 10 points of the adapted ones."""
    files = {"all genes": test.X, "the panel alone": test.X[model.genes]}
    found = {name: calls(model, X) for name, X in files.items()}
    found["one at a time"] = np.concatenate([calls(model, test.X[n : n + 1]) for n in range(10)])
    row = {f"no calls: {name}": pd.isna(called).mean() for name, called in found.items()}
    for name in files:
        is_close = balanced_accuracy(test.y, found[name]) >= after - 10
        row[f"no calls, or close: {name}"] = pd.isna(found[name]).all() or is_close
    return row


def own_refusals(model, held_out, y):
    """For each kind of file of held-out samples, whether each sample got no call."""
    for genes, X in (("all genes", held_out), ("the panel alone", held_out[model.genes])):
        kinds = {
            "a file of many": [X],
            "one class": [part for _, part in X.groupby(y)],
            "one at a time": [X[n : n + 1] for n in range(min(len(X), MOST_SINGLES))],
        }
        for kind, files in kinds.items():
            for file in files:
                yield from ((genes, kind, refused) for refused in pd.isna(calls(model, file)))


def by_task(table):
    tasks = table.groupby("task", sort=False).mean()
    chosen = tasks.index.isin(CHOOSING)
    means = {"choosing": tasks[chosen], "confirming": tasks[~chosen], "all": tasks}
    return pd.concat([tasks, pd.DataFrame({name: part.mean() for name, part in means.items()}).T])


def report(fitted_pairs):
    scores, outcomes, notices = {arm: [] for arm in ARMS}, [], []
    doubts, rng = dict.fromkeys(ARMS, 0), np.random.default_rng(0)
    for pair, models in fitted_pairs:
        for arm, model in models.items():
            scores[arm] += [{"task": pair.task, **row} for row in accuracies(model, pair.test)]
            whole = adapted(model, pair.test.X)
            doubts[arm] += whole is not None and whole.adaptation.may_split_one_class
            found = one_class_outcomes(model, pair.test.X, pair.test.y, rng)
            outcomes += [(arm, *outcome) for outcome in found]
        notices.append(noticed(models["auto"], pair.test, scores["auto"][-1]["adapted"]))
    for arm, rows in scores.items():
        table = pd.DataFrame(rows)
        print(f"\n{arm}: balanced accuracy on {len(table) // DRAWS} pairs")
        print(by_task(table).round(1).to_string())
        print("Pairs without calls:", ((table.drop(columns="task") == 0).sum() / DRAWS).to_dict())
        print("Whole cohorts with a warning that they may be split wrongly:", doubts[arm])
    show_one_class("Adapted on one class", outcomes)
    print("\nUnadapted auto in another laboratory, % of pairs")
    print((100 * pd.DataFrame(notices).mean()).round(1).to_string())


def report_own(tasks):
    rows, outcomes, rng = [], [], np.random.default_rng(0)
    splitter = StratifiedShuffleSplit(1, test_size=HELD_OUT, random_state=0)
    for study in (study for task in tasks for study in studies(task)):
        train, test = next(splitter.split(study.X, study.y))
        models = fitted(study.X.iloc[train], study.y.iloc[train])
        X, y = study.X.iloc[test], study.y.iloc[test]
        rows += own_refusals(models["auto"], X, y)
        for arm, model in models.items():
            outcomes += [(arm, *outcome) for outcome in one_class_outcomes(model, X, y, rng)]
    show_one_class("Adapted on one class of the training cohort's held-out samples", outcomes)
    table = pd.DataFrame(rows, columns=["genes", "file", "refused"])
    print("\nHeld-out samples of the training cohort that get no call")
    print(table.groupby(["genes", "file"])["refused"].agg(["sum", "size"]).to_string())


def fitted(X, y):
    return {name: arm().fit(X, y).model_ for name, arm in ARMS.items()}


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "The samples", UserWarning)
    tasks = sys.argv[1:] or TASKS
    report((pair, fitted(pair.training.X, pair.training.y)) for pair in pairs(tasks))
    report_own(tasks)
