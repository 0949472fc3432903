"""STAR's ReadsPerGene.out.tab: one count for each of three kinds of library.

The unstranded count is valid for all three, so it is taken for every sample, now and later.
"""

from genevote.cohort.cohort import Finding
from genevote.io.formats.one_sample import Columns
from genevote.io.formats.text import Row

STRANDS = ("unstranded", "stranded_first", "stranded_second")  # as the GDC names them
COLUMNS = Columns("STAR", ["gene", *STRANDS], "gene", STRANDS, STRANDS)
STRANDED = 3  # on the wrong strand, this many times as many reads meet no gene


def without_header(rows: list[Row]) -> Columns | None:
    """Unmapped reads have no strand, so three different counts of them are three samples."""
    counters = (row for row in rows[:2] if row[0] in ("N_unmapped", "N_multimapping"))
    is_star = any(len(row) == 4 and len(set(row[1:])) == 1 for row in counters)
    has_header = not any(cell.isdecimal() for cell in rows[0][1:]) and rows[0][0] != "N_unmapped"
    return COLUMNS if is_star and not has_header else None


def strand_findings(rows: list[Row]) -> list[Finding]:
    """From the counters at the top of STAR's own file, or of the GDC's."""
    for row in rows:
        counts = [int(cell) for cell in row if cell.isdecimal()]
        if row[0] == "N_noFeature" and len(counts) == len(STRANDS):
            _, first, second = counts
            if max(first, second) > STRANDED * min(first, second):
                strand = STRANDS[1] if first < second else STRANDS[2]
                return [Finding(f"The library looks stranded; layer={strand} has its own counts.")]
    return []
