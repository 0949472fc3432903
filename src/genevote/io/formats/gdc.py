"""The GDC's sample sheet, which says whose each downloaded file is. Their own names do not."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from genevote.cohort.cohort import Finding, Notes
from genevote.cohort.names import without_endings
from genevote.errors import InputError, first_few
from genevote.io.matrix import Matrix

FILE, SAMPLE = "File Name", "Sample ID"


def sheet_among(paths: Iterable[Path]) -> Path | None:
    """The latest, as its name ends in its date."""
    return max((p for p in paths if p.name.startswith("gdc_sample_sheet")), default=None)


def with_barcodes(matrix: Matrix, sheet: Notes) -> Matrix:
    """The samples under their barcodes, by which a clinical table can find them."""
    if not {FILE, SAMPLE} <= sheet.keys():
        raise InputError(f"It lacks the column '{FILE}' or '{SAMPLE}'. Download it again.")
    row_of = {without_endings(name): row for row, name in enumerate(sheet[FILE])}
    files = matrix.sample_notes["file"]
    if lacking := [name for name in files if without_endings(name) not in row_of]:
        raise InputError(f"It lacks {first_few(lacking, 3)}. Download it for all the files.")
    rows = [row_of[without_endings(name)] for name in files]
    notes = {name: [cells[row] for row in rows] for name, cells in sheet.items()}
    finding = Finding("The samples are named and described by the GDC's sample sheet.")
    return replace(
        matrix,
        samples=notes[SAMPLE],
        sample_notes=notes | matrix.sample_notes,
        findings=(*matrix.findings, finding),
    )
