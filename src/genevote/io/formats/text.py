"""Lines and rows of text files."""

import bz2
import csv
import gzip
import lzma
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, dropwhile, islice, takewhile
from pathlib import Path
from statistics import median_high, mode
from typing import IO, Any

from genevote.cohort.names import overlap
from genevote.errors import InputError
from genevote.io.limits import check_memory, check_table_size
from genevote.io.numbers import count_numbers

Row = list[str]
ROWS_TO_JUDGE = 40
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SEPARATORS = "\t;,|"
GLOSSARY = re.compile(r"#[^\t,;=]+ =\s")
csv.field_size_limit(2**30)  # a wide row is one field while a wrong separator is tried


def opened(path: Path, mode: str, encoding: str | None = None) -> IO[Any]:
    return OPENERS.get(path.suffix.lower(), open)(path, mode, encoding=encoding)


def lines(path: Path, encoding: str | None) -> Iterator[str]:
    """The lines that are not blank."""
    with opened(path, "rt", encoding or "utf-8-sig") as file:
        for line in file:
            if "\0" in line:
                raise UnicodeError
            if line.strip(',; \t\n"\ufeff'):
                yield line.lstrip("\ufeff")


def until(text: Iterator[str], marker: str) -> Iterator[str]:
    for line in text:
        if line[: len(marker) + 1].lstrip('"').lower().startswith(marker):
            return
        yield line
    raise InputError(f"It is cut off before the line {marker}. Download it again.")


def split_rows(text: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        text = (line.strip() for line in text)
    return csv.reader(text, delimiter=separator, skipinitialspace=True)


def delimited_rows(path: Path, encoding: str | None) -> Iterator[Row]:
    """The rows of a text file, after a quick count has shown that it is not too large."""
    first = list(islice(_below_glossary(path, encoding), ROWS_TO_JUDGE))
    separator = _separator(first[len(first) // 2 :]) if first else ","
    check_length(lines(path, encoding), max(map(len, split_rows(first, separator)), default=0))
    return split_rows(_below_glossary(path, encoding), separator)


def first_rows(path: Path, encoding: str | None, count: int) -> list[Row]:
    """Enough to tell what a file is, without going through it."""
    first = list(islice(_below_glossary(path, encoding), count))
    return list(split_rows(first, _separator(first[len(first) // 2 :]))) if first else []


def _below_glossary(path: Path, encoding: str | None) -> Iterator[str]:
    """GEO explains each column in a line above the table, as in `#ID = probe set`."""
    return dropwhile(GLOSSARY.match, lines(path, encoding))


def check_length(text: Iterable[str], width: int) -> None:
    count = 0
    for count, _ in enumerate(text, 1):
        if count % 100 == 1:
            check_table_size(count, width)
    check_memory(count * width)


def _separator(text: list[str]) -> str:
    """The one that yields most numbers and the most regular rows; spaces only as a last resort."""

    def merit(separator: str) -> tuple[bool, int, int]:
        rows = list(split_rows((line[:20_000] for line in text), separator))
        splits = sum(len(row) > 1 for row in rows) > len(rows) / 2
        width = mode(map(len, rows))
        regular = sum(len(row) == width for row in rows)
        return splits, count_numbers(list(chain.from_iterable(rows))), regular

    merits = {separator: merit(separator) for separator in SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best][0] else " "


def header_and_body(
    rows: Iterable[Row], wanted: Collection[str] = (), *, pad: bool = False
) -> tuple[Row, Iterator[Row]]:
    """The header below any title, and the rows at its width. `wanted` names mark the header."""
    filled = (row for row in rows if any(cell.strip() for cell in row))
    first = _without_comment_block(list(islice(filled, ROWS_TO_JUDGE)))
    if not first:
        raise InputError("It is empty.")
    usual = median_high(map(_filled, first[len(first) // 2 :]))
    likely = (
        place
        for place, row in enumerate(first)
        if _filled(row) > usual / 2 or (not row[0].strip() and _filled(row) == usual - 1)
    )
    named = (place for place, row in enumerate(first) if wanted and overlap(row, wanted))
    start = next(chain(named, likely))
    header, body = first[start][: _used(first[start])], first[start + 1 :]
    if body:
        width = max(map(_used, body))
        if mode(map(len, body)) == len(first[start]) + 1 and width == len(header) + 1:
            header = ["", *header]  # R gives the column of row names no header
    return header, fitted(chain(body, filled), len(header), pad=pad)


def _without_comment_block(rows: list[Row]) -> list[Row]:
    """cBioPortal describes its columns in # rows above the header. A lone one is the header."""
    comments = list(takewhile(lambda row: row[0].startswith("#"), rows))
    below = rows[len(comments) :]
    as_wide = [row for row in comments if below and _used(row) == _used(below[0]) > 1]
    return below if len(as_wide) > 1 else rows


def fitted(rows: Iterable[Row], width: int, *, pad: bool = False) -> Iterator[Row]:
    """Rows of this width."""
    remaining = iter(rows)
    for row in remaining:
        if row[0].startswith("#") and _used(row) < width / 2 + 1 and not count_numbers(row[1:]):
            continue
        if len(row) != width and (_used(row) > width or (len(row) < width and not pad)):
            raise ragged(row, width, is_last=next(remaining, None) is None)
        yield row if len(row) == width else (row + [""] * width)[:width]


def ragged(row: Row, width: int, *, is_last: bool) -> InputError:
    if len(row) > width:
        remedy = "Put quotation marks around a cell that holds the separator."
    elif is_last:
        remedy = "It is the last, so the file may be cut off."
    else:
        remedy = "Give it the cells that it lacks, empty if need be, or remove it."
    return InputError(
        f"The row that starts with '{row[0][:40]}' has {len(row):,} cells, but the header has "
        f"{width:,}. {remedy}"
    )


def _filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def _used(row: Row) -> int:
    """The row's length without empty cells at its end."""
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)
