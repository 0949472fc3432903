"""HTSeq's counts, and other tables of two columns: a gene and one sample's value."""

import re

from genevote.cohort import vocabulary as words
from genevote.cohort.gene_ids import is_known_gene, series_of
from genevote.io.formats.one_sample import UNKNOWN, Columns
from genevote.io.formats.text import Row

NUMBER = re.compile(r"[+−-]?\d[\d.,' \u00a0\u202f]*(e[+-]?\d+)?|na|nan", re.IGNORECASE)
FRACTION = re.compile(r"-?\d*[.,]\d+(e[+-]?\d+)?", re.IGNORECASE)
NEARLY_ALL = 0.8  # of the first rows. The others are errors, which reading the file will name
PLAIN = Columns(UNKNOWN, ["gene", "second column"], "gene", ["second column"])
# With --additional-attr, a gene's name stands between its id and its count.
NAMED = Columns(
    UNKNOWN, ["gene", "symbol", "third column"], "gene", ["third column"], symbol="symbol"
)


def without_header(rows: list[Row]) -> Columns | None:
    first = rows[0]
    headings = (words.GENE_NOTE, words.SAMPLE, words.PATIENT)
    if not first[0] or any(words.means(kind, first[0]) for kind in headings):
        return None
    columns = _columns(rows)
    if columns and not NUMBER.fullmatch(first[-1]) and not is_one_of_the_genes(first[0], rows[1:]):
        return None
    return columns if columns and len(first) <= len(columns.header) else None


def below_header(header: Row, rows: list[Row]) -> Columns | None:
    """A sheet with one column of numbers has the same form, but says that its rows are samples."""
    is_sheet = any(words.means(kind, header[0]) for kind in (words.SAMPLE, words.PATIENT))
    if is_sheet or header[0] == "Status":  # featureCounts' summary
        return None
    columns = _columns(rows)
    return columns if columns and len(header) <= len(columns.header) else None


def is_one_of_the_genes(name: str, rows: list[Row]) -> bool:
    """Whether a first row without a number is a gene that lacks its value, and no header."""
    series = series_of(name)
    return is_known_gene(name) or ("#" in series and series == series_of(rows[0][0]))


def _columns(rows: list[Row]) -> Columns | None:
    valued = [row for row in rows if row[0] and NUMBER.fullmatch(row[-1])]
    plain = sum(len(row) == 2 and not FRACTION.fullmatch(row[0]) for row in valued)
    named = sum(len(row) == 3 and not NUMBER.fullmatch(row[1]) for row in valued)
    if max(plain, named) < max(NEARLY_ALL * len(rows), 2):
        return None
    return PLAIN if plain > named else NAMED
