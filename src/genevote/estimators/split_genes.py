"""The genes that a shallow tree will split on, found with NumPy's much faster sort."""

import numpy as np

from genevote.arrays import Floats, Ints

SMALLEST_GAP = np.float32(1e-7)  # scikit-learn does not cut between closer values
ROUNDING = 1e-9
FREE_BITS = 2**29 - 1
GENES_AT_ONCE = 64  # that stay in cache


def is_worth_screening(X: Floats, depth: int) -> bool:
    """Small nodes nearly always hold a tie."""
    return X.shape[1] >= 500 and len(X) >= 50 * 2**depth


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
        if (cut := _best_cut(by_gene, rows, node_codes)) is None:
            return None
        gene, n_below = cut
        genes.append(gene)
        ascending = rows[np.argsort(by_gene[gene, rows])]
        nodes += [(ascending[:n_below], levels - 1), (ascending[n_below:], levels - 1)]
    return np.unique(genes)


def _best_cut(by_gene: Floats, rows: Ints, codes: Ints) -> tuple[int, int] | None:
    """Its gene and the number of samples below it, unless another cut is as good."""
    blocks = np.split(by_gene, range(GENES_AT_ONCE, len(by_gene), GENES_AT_ONCE))
    best = np.concatenate([_gains(b.take(rows, axis=1), codes).max(axis=1) for b in blocks])
    as_good = best.max() - ROUNDING
    genes = np.flatnonzero(best >= as_good)
    if len(genes) > 1 or as_good <= 0:
        return None
    cuts = np.flatnonzero(_gains(by_gene[np.ix_(genes, rows)], codes) >= as_good)
    return (int(genes[0]), int(cuts[0]) + 1) if len(cuts) == 1 else None


def _gains(values: Floats, codes: Ints) -> Floats:
    """Genes × cuts. Gini's gain is the classes' sum of squares between the two sides."""
    ascending, their_codes = _sorted_with_codes(values, codes)
    shares, below = np.bincount(codes) / len(codes), np.arange(1, len(codes))
    gains = np.zeros((len(values), len(below)))
    for code in range(1 if len(shares) == 2 else len(shares)):  # two mirror each other
        surplus = (their_codes[:, :-1] == code).cumsum(axis=1) - shares[code] * below
        gains += surplus * surplus
    gains *= len(codes) / (below * (len(codes) - below))
    gains *= ascending[:, 1:] > ascending[:, :-1] + SMALLEST_GAP
    return gains


def _sorted_with_codes(values: Floats, codes: Ints) -> tuple[Floats, Ints]:
    """The codes travel in the bits that single precision leaves free, as `argsort` is slower."""
    keys = values.astype(np.float64)
    bits = keys.view(np.int64)
    bits |= codes
    keys.sort()
    their_codes = bits & FREE_BITS
    bits ^= their_codes
    return keys.astype(np.float32), their_codes
