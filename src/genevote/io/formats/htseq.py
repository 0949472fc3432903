"""HTSeq's counts, and other tables of two columns: a gene and one sample's value."""

import re

from genevote.cohort import vocabulary as words
from genevote.io.formats.one_sample import UNKNOWN, Columns
from genevote.io.formats.text import Row

NUMBER = re.compile(r"[+−-]?\d[\d.,' \u00a0\u202f]*(e[+-]?\d+)?|na|nan", re.IGNORECASE)
PLAIN = Columns(UNKNOWN, ["gene", "second column"], "gene", ["second column"])
# With --additional-attr, a gene's name stands between its id and its count.
NAMED = Columns(
    UNKNOWN, ["gene", "symbol", "third column"], "gene", ["third column"], symbol="symbol"
)


def without_header(rows: list[Row]) -> Columns | None:
    if len(rows) < 2 or any(
        words.means(kind, rows[0][0]) for kind in (words.GENE_NOTE, words.SAMPLE)
    ):
        return None
    return _columns(rows)


def below_header(header: Row, rows: list[Row]) -> Columns | None:
    """A sheet with one column of numbers has the same form, but says that its rows are samples."""
    is_sheet = any(words.means(kind, header[0]) for kind in (words.SAMPLE, words.PATIENT))
    if is_sheet or header[0] == "Status" or len(rows) < 2:  # featureCounts' summary
        return None
    columns = _columns(rows)
    return columns if columns and len(header) <= len(columns.header) else None


def _columns(rows: list[Row]) -> Columns | None:
    if not all(row[0] and NUMBER.fullmatch(row[-1]) for row in rows):
        return None
    if all(len(row) == 2 and not re.fullmatch(r"-?\d*[.,]\d+", row[0]) for row in rows):
        return PLAIN
    return NAMED if all(len(row) == 3 and not NUMBER.fullmatch(row[1]) for row in rows) else None
