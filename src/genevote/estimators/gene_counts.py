"""How many genes a setting asks for, and which."""

from numbers import Integral, Real

import numpy as np

from genevote.arrays import Floats, Mask


def gene_count(amount: float, n_genes: int) -> int:
    """A whole number as it is, or a share of the genes; at least one and at most all.

    >>> gene_count(10, 2000), gene_count(0.49, 2000), gene_count(5000, 2000)
    (10, 980, 2000)
    """
    if isinstance(amount, Integral) and amount >= 1:
        return min(int(amount), n_genes)
    if isinstance(amount, Real) and 0 < amount <= 1:
        return max(1, round(amount * n_genes))
    raise ValueError(f"Expected a whole number from 1 up, or a share in (0, 1], not {amount!r}.")


def highest(scores: Floats, amount: float) -> Mask:
    """The genes with the highest scores; of equal ones, the earlier."""
    count = gene_count(amount, len(scores))
    cut = np.partition(scores, -count)[-count]
    kept = scores > cut
    kept[np.flatnonzero(scores == cut)[: count - np.count_nonzero(kept)]] = True
    return kept
