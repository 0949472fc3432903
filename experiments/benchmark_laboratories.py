"""Balanced accuracy in another laboratory, for docs/laboratories.md.

GENEVOTE_TEST_STUDIES=FOLDER python experiments/benchmark_laboratories.py [PART ...]

The parts are pairs and studies.
"""

import sys

import laboratories
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from genevote import PortableClassifier
from genevote.estimators.moderated_t import in_turns
from genevote.models.steps import call

DRAWS = 200  # of the genes that go missing; ten leave the mean uncertain by half a point
GENES_A_CLASS, PAIRS_A_CLASS, GENES_TO_PAIR = 16, 15, 100


def top_scoring_pairs(training, X):
    """Each class against the rest: the share of its disjoint pairs that stand in its order."""
    ranks, votes = training.X.rank(axis=1, pct=True), {}
    for name in training.classes:
        inside = (training.y == name).to_numpy()
        gaps = (ranks[inside].mean() - ranks[~inside].mean()).dropna().sort_values()
        higher, lower = gaps.index[-GENES_TO_PAIR:], gaps.index[:GENES_TO_PAIR]
        above = ranks[higher].to_numpy()[:, :, None] > ranks[lower].to_numpy()[:, None]
        scores = above[inside].mean(axis=0) - above[~inside].mean(axis=0)
        scores += 1e-6 * np.subtract.outer(gaps[higher].to_numpy(), gaps[lower].to_numpy())  # ties
        signs = []
        for _ in range(PAIRS_A_CLASS):
            row, column = np.unravel_index(scores.argmax(), scores.shape)
            pair = [higher[row], lower[column]]
            signs.append(np.sign(X[pair[0]] - X[pair[1]]).fillna(0))
            scores[higher.isin(pair)] = scores[:, lower.isin(pair)] = -np.inf
        votes[name] = sum(signs)
    return pd.DataFrame(votes).idxmax(axis=1)


def per_gene_matching(training, X):
    """Each cohort's genes standardised by themselves, and a regression on the best markers."""
    values, size = standardised_logs(training.X), GENES_A_CLASS * len(training.classes)
    by_class = values.groupby(training.codes)
    spreads = (values - by_class.transform("mean")).std()
    t = ((by_class.mean() - by_class.mean().mean()) / spreads).fillna(0)
    genes = values.columns[in_turns(t.to_numpy())[:size]]
    fitted = LogisticRegression(C=0.1, class_weight="balanced").fit(values[genes], training.y)
    return fitted.predict(standardised_logs(X)[genes])


def standardised_logs(X):
    if X.max(axis=None) > 100:  # counts or intensities, which may be negative
        X = np.arcsinh(X.div(X.abs().mean(axis=1), axis=0) * 10)
    return ((X - X.mean()) / X.std()).fillna(0)


def portable_calls(transfer):
    """With the whole panel, and without parts of it, on top of any gaps that the study has."""
    training, test = transfer.training, transfer.test
    model = PortableClassifier().fit(training.X, training.y, studies=training.folds).model_
    panel, size = test.X[model.panel], len(model.panel)
    rng = np.random.default_rng(list(f"{transfer.task} {training.name} {test.name}".encode()))
    tables = {
        "portable": panel,
        "a fifth missing": with_gaps(panel, size // 5, rng),
        "at the limit": with_gaps(panel, int(size * model.checks.most_gaps), rng),
    }
    calls = {}
    for name, table in tables.items():
        calls[name] = model.predict(table)["predicted"]
        codes, _ = call(model.steps, model.values(table))
        calls[f"{name}, no refusals"] = np.array(model.classes)[codes]
    return calls


def with_gaps(panel, count, rng):
    """Copies of the samples, one below the other. Each copy lacks other genes."""
    size = panel.shape[1]
    copies = [np.where(rng.permutation(size) < count, np.nan, panel) for _ in range(DRAWS)]
    return pd.DataFrame(np.vstack(copies), columns=panel.columns)


def pair_methods(transfer):
    training, X = transfer.training, transfer.test.X
    return portable_calls(transfer) | {
        "top-scoring pairs": top_scoring_pairs(training, X),
        "per-gene matching": per_gene_matching(training, X),
    }


def study_methods(transfer):
    training, X = transfer.training, transfer.test.X
    pooled = PortableClassifier().fit(training.X, training.y).model_
    return portable_calls(transfer) | {
        "portable, pooled": pooled.predict(X)["predicted"],
        "top-scoring pairs, pooled": top_scoring_pairs(training, X),
    }


def show(transfers, methods):
    table = laboratories.scores(transfers, methods)
    print(laboratories.averaged(table).round(1).to_string())
    print(f"{len(table)} transfers. Under 60%: {(table < 60).sum().to_dict()}\n", flush=True)


def main(words):
    parts = {
        "pairs": (laboratories.pairs, pair_methods),
        "studies": (laboratories.left_out_studies, study_methods),
    }
    for word in words or parts:
        transfers, methods = parts[word]
        show(transfers(), methods)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:])
