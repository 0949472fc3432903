"""What a column's name says about it, beside the names of the rest of the table."""

import re
from collections import Counter
from enum import IntEnum

import numpy as np

from genevote.arrays import Ints, Mask
from genevote.cohort import vocabulary as words
from genevote.cohort.gene_ids import is_known_gene, series_of

# Clinical data come in short series too (PC1 to PC10), so a series of genes is a long one,
# or much of the table.
LONG_SERIES, MUCH_OF_THE_TABLE = 20, 0.3
# Real tables hold old and new symbols that our list lacks. Where there are many, one is no sign.
MANY_UNLISTED = 20
# More columns in words than this are genes under their descriptions.
MOST_CLINICAL_COLUMNS = 200
PLAIN_WORD = re.compile(r"[A-Za-z][a-z]{5,}")
STYLES = [re.compile(style) for style in (r"[A-Z\d][A-Z\d-]+", r"[A-Z][a-z\d-]+", r"[a-z\d-]+")]


class Name(IntEnum):
    GENE = 0  # a known id, or one of a long series
    LIKELY = 1  # written as many of the table's names are, as an alias such as PSA may be
    ODD = 2  # unlike the others, but a gene could be called that
    WORD = 3  # one plain word, as `control` is in some arrays
    CLINICAL = 4


def judge_names(names: list[str]) -> Ints:
    """A `Name` for each."""
    is_gene = _named_as_genes(names)
    verdicts = np.where(is_gene, Name.GENE, Name.ODD)
    others = np.flatnonzero(~is_gene)
    verdicts[[place for place in others if PLAIN_WORD.fullmatch(names[place])]] = Name.WORD
    for style in STYLES:
        fits = np.array([style.fullmatch(name) is not None for name in names])
        if fits.mean() > 0.5 and (fits & ~is_gene).sum() >= min(MANY_UNLISTED, len(names) / 2):
            verdicts[fits & (verdicts == Name.ODD)] = Name.LIKELY
    phrases = [p for p in others if words.is_phrase(names[p]) and not is_known_gene(names[p])]
    if (verdicts <= Name.LIKELY).any() and len(phrases) <= MOST_CLINICAL_COLUMNS:
        verdicts[phrases] = Name.CLINICAL
    else:  # the genes go by words, or by nothing that we know
        verdicts[others] = Name.LIKELY
    verdicts[[place for place in others if _is_clinical_word(names[place])]] = Name.CLINICAL
    return verdicts


def _named_as_genes(names: list[str]) -> Mask:
    series = [series_of(name) for name in names]
    lengths = Counter(series)
    many = max(3, min(LONG_SERIES, MUCH_OF_THE_TABLE * len(names)))
    in_series = np.array([lengths[kind] >= many for kind in series])
    known = np.array([is_known_gene(name) for name in names])
    # Among probes or clones, a lone symbol such as AFP or CRP is more likely a blood test.
    return in_series | known if known.sum() >= many else in_series


def _is_clinical_word(name: str) -> bool:
    return words.means(words.ENDPOINT, name) or words.means(words.SAMPLE_NOTE, name)
