"""One sample's table from the programs that name their columns. They differ only in those names."""

import re
from dataclasses import replace

from genevote.io.formats.one_sample import Columns
from genevote.io.formats.star import STRANDS
from genevote.io.formats.text import Row

RSEM = ("expected_count", "TPM", "FPKM")
GDC_SCALED = ("tpm_unstranded", "fpkm_unstranded", "fpkm_uq_unstranded")
POSITIONS = ("Geneid", "Chr", "Start", "End", "Strand", "Length")

# A table is a program's if it has all that stands for `header` here.
# fmt: off
PROGRAMS = [
    Columns("STAR", ["gene_id", *STRANDS], "gene_id", [*STRANDS, *GDC_SCALED], STRANDS,
            symbol="gene_name"),
    Columns("STAR", ["#gene", *STRANDS], "#gene", STRANDS, STRANDS),
    Columns("Salmon", ["Name", "TPM", "NumReads"], "Name", ["NumReads", "TPM"], ["NumReads"]),
    Columns("RSEM", ["transcript_id", *RSEM], "transcript_id", RSEM, RSEM[:1], of_transcripts=True),
    Columns("RSEM", ["gene_id", *RSEM], "gene_id", RSEM, RSEM[:1]),
    Columns("RSEM", ["gene_id", "raw_count", "scaled_estimate"], "gene_id",
            ["raw_count", "scaled_estimate"], ["raw_count"]),  # in TCGA's first release
    Columns("kallisto", ["target_id", "est_counts", "tpm"], "target_id", ["est_counts", "tpm"],
            ["est_counts"], of_transcripts=True),
    Columns("StringTie", ["Gene ID", "Coverage", "FPKM", "TPM"], "Gene ID", ["TPM", "FPKM"],
            symbol="Gene Name"),
    Columns("Cufflinks", ["tracking_id", "FPKM", "FPKM_status"], "tracking_id", ["FPKM"],
            symbol="gene_short_name"),
    Columns("the GDC", ["miRNA_ID", "read_count", "cross-mapped"], "miRNA_ID",
            ["read_count", "reads_per_million_miRNA_mapped"], ["read_count"]),
]
# fmt: on
WIDEST_HEADER = 100  # of one sample's file, with whatever a user has added


def by_header(header: Row) -> Columns | None:
    """The columns under the program's own spelling, as a user may have changed their case."""
    if len(header) > WIDEST_HEADER:
        return None
    offered = list(map(_letters, header))
    for known in PROGRAMS:
        if all(_letters(name) in offered for name in known.header):
            spellings = {_letters(n): n for n in (known.id, *known.values, known.symbol or "")}
            names = [spellings.get(name, f"other {place}") for place, name in enumerate(offered)]
            values = [name for name in known.values if name in names]
            symbol = known.symbol if known.symbol in names else None
            return replace(known, header=names, values=values, symbol=symbol)
    return None


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def feature_counts(header: Row) -> Columns | None:
    """With several samples, its table is a cohort like any other."""
    if tuple(header[:-1]) != POSITIONS:
        return None
    return Columns("featureCounts", [*POSITIONS, "count"], "Geneid", ["count"], ["count"])
