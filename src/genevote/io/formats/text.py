"""Lines and rows of text files."""

import csv
import gzip
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from statistics import median_high, mode

from genevote.cohort.names import overlap
from genevote.errors import InputError
from genevote.io.limits import check_memory, check_table_size
from genevote.io.numbers import count_numbers

Row = list[str]
ROWS_TO_JUDGE = 40
csv.field_size_limit(2**30)  # a wide row is one field while a wrong separator is tried


def lines(path: Path, encoding: str | None) -> Iterator[str]:
    """The lines that are not blank."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rt", encoding=encoding or "utf-8-sig") as file:
        for line in file:
            if "\0" in line:
                raise UnicodeError
            if line.strip(',; \t\n"\ufeff'):
                yield line.lstrip("\ufeff")


def split_rows(text: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        text = (line.strip() for line in text)
    return csv.reader(text, delimiter=separator, skipinitialspace=True)


def delimited_rows(path: Path, encoding: str | None) -> Iterator[Row]:
    """The rows of a text file, after a quick count has shown that it is not too large."""
    first = list(islice(lines(path, encoding), ROWS_TO_JUDGE))
    separator = _separator(first[len(first) // 2 :]) if first else ","
    check_length(lines(path, encoding), max(map(len, split_rows(first, separator)), default=0))
    return split_rows(lines(path, encoding), separator)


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

    best = max("\t;,|", key=merit)
    return best if merit(best)[0] else " "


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
    """Rows of this width. A shorter one is the sign of a file that was cut off."""
    for row in rows:
        if row[0].startswith("#") and _used(row) < width / 2 + 1 and not count_numbers(row[1:]):
            continue
        if len(row) != width and (_used(row) > width or (len(row) < width and not pad)):
            raise InputError(
                f"The row that starts with '{row[0][:40]}' has {len(row):,} cells, but the header "
                f"has {width:,}. The file may be cut off, or a cell may hold the separator."
            )
        yield row if len(row) == width else (row + [""] * width)[:width]


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _used(row: Row) -> int:
    """The row's length without empty cells at its end."""
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)
