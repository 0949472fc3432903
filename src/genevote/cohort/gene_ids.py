"""Which names are known to be genes."""

import re
from functools import cache
from importlib.resources import files

import pandas as pd

from genevote.cohort.gene_names import bare_symbol

ACCESSION = re.compile(
    "|".join(
        [
            r"ENS[A-Z]*[GT]\d+.*",  # Ensembl
            r".+_[as]t|AFFX-.+|TC\d{8,}.*",  # Affymetrix
            r"ILMN_\d+|A_\d+_P\d+|cg\d{8}",  # Illumina and Agilent
            r"[NX][MR]_\d+(\.\d+)?|[A-Z]{1,2}\d{5,}(\.\d+)?",  # RefSeq and GenBank
            r"LOC\d+|C[\dXY]+orf\d+|(RP\d+|CT[A-D])-\w+\.\d+|MT-\w+",  # not, or not yet, named
            r"([a-z]{3}-)?(mir|let)-\d.*|ERCC-\d+",  # microRNAs and spike-ins
            r"(gene|probe)[ _]?\d+",
        ]
    ),
    re.IGNORECASE,
)


@cache
def human_genes() -> pd.DataFrame:
    """`symbol`, `entrez`, `ensembl` and `aliases`; the last two are joined by |."""
    with (files("genevote.cohort") / "embedded" / "human_genes.tsv.gz").open("rb") as file:
        return pd.read_csv(file, sep="\t", compression="gzip", dtype=str, na_filter=False)


@cache
def approved_symbols() -> frozenset[str]:
    """In upper case. Aliases are no evidence: many are clinical words too, such as PSA and RFS."""
    return frozenset(human_genes()["symbol"].str.upper())


def is_known_gene(name: str) -> bool:
    """An approved symbol, or an id from one of the usual databases or platforms."""
    return bare_symbol(name) in approved_symbols() or ACCESSION.fullmatch(name) is not None


def series_of(name: str) -> str:
    """What the names of one numbered series share.

    >>> series_of("Hsa.3004"), series_of("GV12A__2")
    ('Hsa.#', 'GV#A')
    """
    return re.sub(r"\d+", "#", re.sub(r"__\d+$", "", name))
