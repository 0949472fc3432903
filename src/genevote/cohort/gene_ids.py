"""Which names are known to be genes."""

import re
from functools import cache
from importlib.resources import files

import pandas as pd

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
def approved_symbols() -> frozenset[str]:
    """In upper case. Aliases are no evidence: many are clinical words too, such as PSA and RFS."""
    with (files("genevote.cohort") / "embedded" / "human_genes.tsv.gz").open("rb") as file:
        table = pd.read_csv(file, sep="\t", compression="gzip", usecols=["symbol"], na_filter=False)
    return frozenset(table["symbol"].str.upper())


def bare_symbol(name: str) -> str:
    """A name as the list of genes would spell it.

    >>> bare_symbol("tp53|7157"), bare_symbol("HLA.A"), bare_symbol("MYC__2")
    ('TP53', 'HLA-A', 'MYC')
    """
    first = re.split(r"\||__\d+$| ?///| \(\d+\)$", name, maxsplit=1)[0]
    return first.upper().replace(".", "-").replace("_", "-")


def is_known_gene(name: str) -> bool:
    """An approved symbol, or an id from one of the usual databases or platforms."""
    return bare_symbol(name) in approved_symbols() or ACCESSION.fullmatch(name) is not None


def series_of(name: str) -> str:
    """What the names of one numbered series share.

    >>> series_of("Hsa.3004"), series_of("GV12A__2")
    ('Hsa.#', 'GV#A')
    """
    return re.sub(r"\d+", "#", re.sub(r"__\d+$", "", name))
