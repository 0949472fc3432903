"""Whether values are read counts, which need normalising, or are on some other scale."""

import re
from collections.abc import Sequence

import numpy as np

from genevote.arrays import Floats
from genevote.cohort.transform import FEWEST_GENES_FOR_A_LIBRARY

HIGHEST_ROUNDED_LOG = 25  # or code
VALUES_TO_JUDGE = 10**6
ARRAY_PROBE = re.compile(r".+_at|ILMN_\d+|A_\d+_P\d+")
# A scanner's background keeps intensities above these. Among many genes, some have hardly a read.
BACKGROUND_OF_A_PANEL, BACKGROUND_OF_A_GENOME, GENES_OF_A_GENOME = 40, 3, 1000
PILED_AT_A_FLOOR = 0.02
# Salmon and RSEM give a whole number for a gene whose reads map nowhere else.
WHOLE_AMONG_ESTIMATES = 0.25
SOME_UNEXPRESSED = 0.001  # the share of zeros, which an array does not have
HIGHEST_INTENSITY = 2**20
SMALLEST_LIBRARY = 3e6  # TPM and CPM add up to a million, and FPKM to about as much


def looks_like_counts(values: Floats, genes: Sequence[str]) -> bool:
    if values.shape[1] < FEWEST_GENES_FOR_A_LIBRARY or not values.size or np.isnan(values).all():
        return False
    lowest, highest = float(np.nanmin(values)), float(np.nanmax(values))
    if lowest < 0 or highest <= HIGHEST_ROUNDED_LOG:
        return False
    if sum(ARRAY_PROBE.fullmatch(gene) is not None for gene in genes) > len(genes) / 2:
        return False
    if highest > HIGHEST_INTENSITY:
        return True
    some = values[:: 1 + values.size // VALUES_TO_JUDGE]
    if _has_a_background(some, lowest):
        return False
    if (some[some > 0] % 1 == 0).mean() >= WHOLE_AMONG_ESTIMATES:
        return True
    return bool(
        (some == 0).mean() > SOME_UNEXPRESSED
        and np.median(np.nansum(some, axis=1)) > SMALLEST_LIBRARY
    )


def _has_a_background(values: Floats, lowest: float) -> bool:
    is_genome = values.shape[1] >= GENES_OF_A_GENOME
    if lowest >= (BACKGROUND_OF_A_GENOME if is_genome else BACKGROUND_OF_A_PANEL):
        return True
    return bool(lowest > 1 and (values == lowest).mean() > PILED_AT_A_FLOOR)
