"""The genes that a shallow tree will split on, found with NumPy's much faster sort."""

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.estimators.classifier import class_contrasts

SMALLEST_GAP = np.float32(1e-7)  # scikit-learn does not cut between closer values
ROUNDING = 1e-9
GENES_AT_ONCE = 64  # that stay in cache


def is_worth_screening(X: Floats, depth: int) -> bool:
    """Small nodes nearly always hold a tie."""
    return X.shape[1] >= 500 and len(X) >= 100 * 2**depth


def split_genes(X: Floats, codes: Ints, depth: int) -> Ints | None:
    """The genes on which scikit-learn's unweighted Gini tree is the same as on all of them.

    None if two cuts are equally good, as its choice between them depends on every column.
    """
    by_gene = np.ascontiguousarray(X.T, dtype=np.float32)
    genes, nodes = [], [(np.arange(len(X)), depth)]
    while nodes:
        rows, levels = nodes.pop()
        classes, node_codes = np.unique(codes[rows], return_inverse=True)
        if levels == 0 or len(classes) == 1:
            continue
        if (cut := _best_cut(by_gene, rows, class_contrasts(node_codes))) is None:
            return None
        gene, n_below = cut
        genes.append(gene)
        ascending = rows[np.argsort(by_gene[gene, rows])]
        nodes += [(ascending[:n_below], levels - 1), (ascending[n_below:], levels - 1)]
    return np.unique(genes)


def _best_cut(by_gene: Floats, rows: Ints, contrasts: Floats) -> tuple[int, int] | None:
    """Its gene and the number of samples below it, unless another cut is as good."""
    blocks = np.split(by_gene, range(GENES_AT_ONCE, len(by_gene), GENES_AT_ONCE))
    best = np.concatenate([_gains(b.take(rows, axis=1), contrasts).max(axis=1) for b in blocks])
    as_good = best.max() - ROUNDING
    genes = np.flatnonzero(best >= as_good)
    if len(genes) > 1 or as_good <= 0:
        return None
    cuts = np.flatnonzero(_gains(by_gene[np.ix_(genes, rows)], contrasts) >= as_good)
    return (int(genes[0]), int(cuts[0]) + 1) if len(cuts) == 1 else None


def _gains(values: Floats, contrasts: Floats) -> Floats:
    """Genes × cuts. Gini's gain is the contrasts' sum of squares between the two sides."""
    n_samples, order = len(contrasts), np.argsort(values)
    below = np.arange(1, n_samples)
    gains = np.zeros(values.shape)
    for contrast in (contrasts - contrasts.mean(axis=0)).T:
        gains += contrast.take(order).cumsum(axis=1) ** 2
    ascending = np.sort(values)
    is_cut = ascending[:, 1:] > ascending[:, :-1] + SMALLEST_GAP
    return gains[:, :-1] * (n_samples / (below * (n_samples - below))) * is_cut
