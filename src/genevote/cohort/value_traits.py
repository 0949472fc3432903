"""What a column's values say about it, beside those of the table's genes."""

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints, Mask
from genevote.cohort.transform import HIGHEST_LOG

FEWEST_SAMPLES = FEWEST_GENES = 8  # with fewer, any trait may be chance
SAMPLES_TO_JUDGE, GENES_TO_JUDGE = 100, 5000
FEW_LEVELS = 5  # a stage, a grade, a yes or no
MOST_DECIMALS = 3


class ValueTraits:
    """Compares columns with those that are surely genes."""

    def __init__(self, values: Floats, genes: Ints) -> None:
        self._values = values[:: 1 + len(values) // SAMPLES_TO_JUDGE]
        self._gene_columns = genes
        self._genes = self._values[:, genes[:: 1 + len(genes) // GENES_TO_JUDGE]]
        self._can_judge = len(values) >= FEWEST_SAMPLES and len(genes) >= FEWEST_GENES

    def unlike_genes(self, columns: Ints, rarer_than: float) -> Mask:
        """Whether each has a trait that at most this share of the genes has, or another range."""
        if not self._can_judge or not len(columns):
            return np.zeros(len(columns), dtype=bool)
        values = self._values[:, columns]
        is_rare = _traits(self._genes).mean(axis=1) <= rarer_than
        return _traits(values)[is_rare].any(axis=0) | self._out_of_range(values)

    def impossible(self) -> Mask:
        """The columns that no gene of this table could be, however it is named."""
        if not self._can_judge:
            return np.zeros(self._values.shape[1], dtype=bool)
        found = np.zeros(self._values.shape[1], dtype=bool)
        if self._are_logs():
            found |= (np.abs(self._values) > HIGHEST_LOG).mean(axis=0) > 0.25
        if _is_rare(_is_whole(self._genes)) and not self._has_faint_genes():
            whole = np.flatnonzero(_is_whole(self._values))
            values = self._values[:, whole]
            found[whole] |= _is_informative(values) & (_levels(values) <= FEW_LEVELS)
        return found

    def yes_or_no(self) -> Mask:
        """The columns of 0 and 1. Among counts, a faint gene can be one."""
        is_code = np.isin(self._values, (0, 1)) | np.isnan(self._values)
        return is_code.all(axis=0) & _is_informative(self._values) & self._can_judge

    def rounded_otherwise(self) -> Mask:
        """The few columns, if any, that are whole among fractions or the like."""
        decimals = _decimals(self._genes)[_is_informative(self._genes)]
        if not self._can_judge or not len(decimals):
            return np.zeros(self._values.shape[1], dtype=bool)
        usual, own = np.median(decimals), _decimals(self._values)
        differs = (np.abs(own - usual) >= 2) | ((own == 0) != (usual == 0))
        differs &= _is_informative(self._values)
        if self._has_faint_genes():
            differs &= _levels(self._values) > FEW_LEVELS
        return differs & _is_rare(differs[self._gene_columns])

    def _has_faint_genes(self) -> bool:
        """Those of a few reads have a few levels, and their logs can be 0, 1 and 2."""
        levels = _levels(self._genes)
        return not _is_rare((levels > 1) & (levels <= FEW_LEVELS))

    def _are_logs(self) -> bool:
        """Logs have a range that a column can leave. Raw values have none."""
        highest = np.quantile(np.nan_to_num(np.abs(self._genes)).max(axis=0), 0.95)
        has_no_tail = np.nanquantile(np.abs(self._genes), 0.9) > highest / 4
        return bool(has_no_tail and highest <= HIGHEST_LOG)

    def _out_of_range(self, values: Floats) -> Mask:
        if not self._are_logs():
            return np.zeros(values.shape[1], dtype=bool)
        genes, columns = pd.DataFrame(self._genes), pd.DataFrame(values)
        levels, spreads = genes.mean(), genes.std()
        margin = 2 * spreads.median()
        is_outside = ~columns.mean().between(levels.min() - margin, levels.max() + margin)
        is_wider = columns.std() > 3 * spreads.max()
        return ((is_outside | is_wider) & columns.notna().any()).to_numpy()


def _traits(values: Floats) -> Mask:
    """One row a trait: the number of decimals, a negative value, and a few levels only."""
    decimals = _decimals(values)
    traits = [decimals == count for count in range(MOST_DECIMALS + 2)]
    traits += [(values < 0).any(axis=0), _levels(values) <= FEW_LEVELS]
    return np.array(traits) & _is_informative(values)


def _decimals(values: Floats) -> Ints:
    return np.sum([~_is_whole(values * 10**power) for power in range(MOST_DECIMALS + 1)], axis=0)


def _is_rare(has_trait: Mask) -> bool:
    """Allows for the few columns under suspicion, which are among the genes by their names."""
    return bool(has_trait.sum() <= min(5, len(has_trait) / 10))


def _is_whole(values: Floats) -> Mask:
    return np.count_nonzero(np.abs(values - values.round()) > 1e-12 * np.abs(values), axis=0) == 0


def _levels(values: Floats) -> Ints:
    return 1 + (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(axis=0)


def _is_informative(values: Floats) -> Mask:
    """A gene that is at its floor in nearly every sample can look like anything."""
    above_floor = (values > np.fmin.reduce(values)).sum(axis=0)
    return above_floor >= max(3, len(values) / 10)
