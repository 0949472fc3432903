"""Scores of one set of predictions. They equal scikit-learn's, which cost 1 ms each."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from genevote.arrays import Floats, Ints


def score(
    codes: Ints, calls: Ints, probabilities: Floats, positive: int | None
) -> dict[str, float]:
    """Precision, recall and F1 are the positive class's, or else macro averages.

    A score that these samples cannot define is NaN.
    """
    matrix = confusion(codes, calls, probabilities.shape[1])
    hits, actual, called = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    recalls, precisions, f1s = class_scores(matrix)
    present = actual > 0
    counted = present if positive is None else present & (np.arange(len(hits)) == positive)
    scores = {
        "accuracy": hits.sum() / len(codes),
        "balanced_accuracy": recalls[present].mean(),
        "roc_auc": roc_auc(codes, probabilities),
        "f1": mean_defined(f1s[counted]),
        "precision": mean_defined(precisions[counted]),
        "recall": mean_defined(recalls[counted]),
        "mcc": _matthews(hits, actual, called),
        "brier": brier(codes, probabilities),
    }
    if positive is not None:
        scores |= {"sensitivity": recalls[positive], "specificity": recalls[1 - positive]}
    return {name: float(value) for name, value in scores.items()}


def confusion(codes: Ints, calls: Ints, n_classes: int) -> Ints:
    """True classes in rows, called ones in columns."""
    return np.bincount(codes * n_classes + calls, minlength=n_classes**2).reshape(n_classes, -1)


def class_scores(matrix: Ints) -> tuple[Floats, Floats, Floats]:
    """Each class's recall (NaN if it is absent), precision and F1."""
    hits, actual, called = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    recalls = hits / np.where(actual > 0, actual, np.nan)
    return recalls, hits / np.maximum(called, 1), 2 * hits / np.maximum(actual + called, 1)


def roc_auc(codes: Ints, probabilities: Floats) -> float:
    """The mean over classes of the area under the ROC curve against the rest."""
    members = np.eye(probabilities.shape[1])[codes]
    inside = members.sum(axis=0)
    pairs = inside * (len(codes) - inside)
    wins = (rankdata(probabilities, axis=0) * members).sum(axis=0) - inside * (inside + 1) / 2
    return mean_defined(wins[pairs > 0] / pairs[pairs > 0])


def brier(codes: Ints, probabilities: Floats) -> float:
    """From 0 to 1 for two classes and from 0 to 2 for more, as in scikit-learn."""
    n_classes = probabilities.shape[1]
    total = np.square(probabilities - np.eye(n_classes)[codes]).sum(axis=1).mean()
    return float(total / 2 if n_classes == 2 else total)


def stability(gene_sets: Sequence[Ints], n_genes: int) -> float:
    """Nogueira's index: 1 if every fold has the same genes, about 0 if they are drawn at random."""
    frequency = selection_frequency(gene_sets, n_genes)
    share = frequency.mean()
    if share == 1:
        return 1.0
    variance = (frequency * (1 - frequency)).mean() * len(gene_sets) / (len(gene_sets) - 1)
    return float(1 - variance / (share * (1 - share)))


def selection_frequency(gene_sets: Sequence[Ints], n_genes: int) -> Floats:
    return np.bincount(np.concatenate(gene_sets), minlength=n_genes) / len(gene_sets)


def mean_defined(values: Floats) -> float:
    """The mean of the values that are not NaN, or NaN if there are none."""
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else np.nan


def _matthews(hits: Ints, actual: Ints, called: Ints) -> float:
    total = float(actual.sum())
    spread = (total**2 - called @ called) * (total**2 - actual @ actual)
    return (hits.sum() * total - called @ actual) / np.sqrt(spread) if spread else 0.0
