"""Scores of one set of predictions. They equal scikit-learn's, which cost 1 ms each."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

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
        if called[positive] == 0:
            scores["precision"] = np.nan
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
    ranks = pd.DataFrame(probabilities).rank().to_numpy()
    wins = (ranks * members).sum(axis=0) - inside * (inside + 1) / 2
    return mean_defined(wins[pairs > 0] / pairs[pairs > 0])


def brier(codes: Ints, probabilities: Floats) -> float:
    """From 0 to 1 for two classes and from 0 to 2 for more, as in scikit-learn."""
    return float(brier_losses(codes, probabilities).mean())


def brier_losses(codes: Ints, probabilities: Floats) -> Floats:
    """Each sample's Brier score."""
    n_classes = probabilities.shape[1]
    losses = np.square(probabilities - np.eye(n_classes)[codes]).sum(axis=1)
    return losses / 2 if n_classes == 2 else losses


def auc_influence(codes: Ints, probabilities: Floats) -> Floats:
    """Each sample's part in the error of the AUC: DeLong's placement values, centred."""
    present, influence = np.unique(codes), np.zeros(len(codes))
    for code in present:
        scores = probabilities[:, code]
        for side, sign in ((codes == code, 1), (codes != code, -1)):
            others = np.sort(scores[~side])
            below = np.searchsorted(others, scores[side], "left")
            not_above = np.searchsorted(others, scores[side], "right")
            placements = (below + not_above) / 2 / len(others)
            influence[side] += sign * (placements - placements.mean()) / side.sum()
    return influence / len(present)


def mcc_slopes(matrix: Floats) -> tuple[float, Floats]:
    """The MCC of a confusion matrix, and its derivative by each cell's count."""
    total, actual, called = matrix.sum(), matrix.sum(axis=1), matrix.sum(axis=0)
    if np.count_nonzero(called) < 2:
        return 0.0, np.zeros(matrix.shape)
    mcc = _matthews(matrix.diagonal(), actual, called)
    actual, called = actual / total, called / total
    actual_spread, called_spread = 1 - actual @ actual, 1 - called @ called
    agreement = np.eye(len(matrix)) - called[:, None] - actual
    slopes = agreement / np.sqrt(actual_spread * called_spread)
    slopes += mcc * (actual[:, None] / actual_spread + called / called_spread)
    return mcc, (slopes - np.average(slopes, weights=matrix)) / total


def stability(gene_sets: Sequence[Ints], n_genes: int) -> float:
    """The share of the smaller of two folds' panels that the other has too, beyond chance.

    It is the mean over all pairs: 1 if each panel lies within the larger ones, and about 0 if
    they are drawn at random. For panels of one size it is Kuncheva's index, and Nogueira's.
    """
    members = np.zeros((len(gene_sets), n_genes), dtype=np.float32)
    for row, genes in zip(members, gene_sets, strict=True):
        row[genes] = 1
    first, second = np.triu_indices(len(members), 1)
    shared, sizes = (members @ members.T)[first, second], members.sum(axis=1, dtype=float)
    by_chance = sizes[first] * sizes[second] / n_genes
    possible = np.minimum(sizes[first], sizes[second]) - by_chance
    indices = np.divide(shared - by_chance, possible, out=np.ones(len(first)), where=possible > 0)
    return float(indices.mean())


def selection_frequency(gene_sets: Sequence[Ints], n_genes: int) -> Floats:
    return np.bincount(np.concatenate(gene_sets), minlength=n_genes) / len(gene_sets)


def bounds(metric: str, n_classes: int) -> tuple[float, float]:
    if metric == "mcc":
        return -1, 1
    return (0, 2) if metric == "brier" and n_classes > 2 else (0, 1)


def mean_defined(values: Floats) -> float:
    """The mean of the values that are not NaN, or NaN if there are none."""
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else np.nan


def _matthews(hits: np.ndarray, actual: np.ndarray, called: np.ndarray) -> float:
    total = float(actual.sum())
    spread = (total**2 - called @ called) * (total**2 - actual @ actual)
    return (hits.sum() * total - called @ actual) / np.sqrt(spread) if spread else 0.0
