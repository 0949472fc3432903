"""Orange's tables, whose header gives each column a type and a role."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from genevote.io.formats.text import ROWS_TO_JUDGE, Row, delimited_rows, fitted
from genevote.io.grid import grid_from_rows
from genevote.io.matrix import Matrix, Request
from genevote.io.numbers import count_numbers
from genevote.io.table import read_declared

NUMERIC = ("continuous", "c")
TYPES = (*NUMERIC, "discrete", "d", "string", "s", "text", "time", "t", "basket")
ROLES = {"class": "c", "meta": "m", "ignore": "i", "weight": "w"}
PREFIXED = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(.+)")  # the header of one row: cD#type
NEARLY_ALL = 0.9
UNKNOWN = "~"  # besides ?, which is missing in any table


@dataclass(frozen=True)
class Column:
    name: str
    is_numeric: bool
    role: str  # one of the letters in ROLES, or nothing for a plain feature


def is_orange(rows: list[Row]) -> bool:
    """For the first rows of a table."""
    rows = rows[_below_title(rows) :]
    if len(rows) < 3:
        return False
    prefixes = (PREFIXED.fullmatch(name) for name in rows[0])
    has_class = any("c" in match[1] for match in prefixes if match)
    return has_class or _are_roles(rows[1]) or _declares_types(rows[1], rows[2])


def _are_roles(row: Row) -> bool:
    return "class" in row and {cell.strip() for cell in row} <= {"", *ROLES, *ROLES.values()}


def _declares_types(second: Row, third: Row) -> bool:
    """A plain table's second row may be labels, such as c and d for control and disease."""
    numeric = sum(cell.strip() in NUMERIC for cell in second)
    has_class = any("class" in cell.split() for cell in third) and not count_numbers(third)
    return _are_types(second) and (has_class or numeric > NEARLY_ALL * len(second))


def read(path: Path, request: Request) -> Matrix:
    columns, body = _header_and_body(delimited_rows(path, request.options.encoding))
    names = [column.name for column in columns]
    rows = (["" if cell == UNKNOWN else cell for cell in row] for row in body)
    grid = grid_from_rows(names, fitted(rows, len(names)), request.options.decimal)
    features = [column for column in columns if not column.role]
    # Where most features are discrete, they are genes that were put into bins.
    is_binned = sum(column.is_numeric for column in features) < len(features) / 2
    notes = [c.name for c in columns if c.role or not (c.is_numeric or is_binned)]
    classes = [column.name for column in columns if column.role == ROLES["class"]]
    return read_declared(grid, request, notes, classes[0] if len(classes) == 1 else None)


def _header_and_body(rows: Iterator[Row]) -> tuple[list[Column], Iterator[Row]]:
    """An empty row of types or flags has gone with the blank lines, so their words tell."""
    first = list(islice(rows, ROWS_TO_JUDGE))
    names, *below = first[_below_title(first) :]
    types = below.pop(0) if _are_types(below[0]) else []
    flags = below.pop(0) if _are_flags(below[0]) else []
    while not names[-1].strip():
        names.pop()
    types, flags = (row + [""] * (len(names) - len(row)) for row in (types, flags))
    return list(map(_column, names, types, flags)), chain(below, rows)


def _column(name: str, kind: str, flags: str) -> Column:
    if match := PREFIXED.fullmatch(name):
        return Column(match[2], not set(match[1]) & set("DST"), match[1].strip("CDST"))
    letters = (ROLES.get(flag, flag) for flag in flags.lower().split())
    role = next((letter for letter in letters if letter in ROLES.values()), "")
    return Column(name.strip(), kind.strip().lower() in (*NUMERIC, ""), role)


def _below_title(rows: list[Row]) -> int:
    widths = [sum(map(bool, row)) for row in rows]
    return next((place for place, width in enumerate(widths) if width > max(widths) / 2), 0)


def _are_types(row: Row) -> bool:
    """Most of them, as a discrete column may list its values in place of a type."""
    cells = [cell.strip().lower() for cell in row if cell.strip()]
    return sum(cell in TYPES for cell in cells) > len(cells) / 2


def _are_flags(row: Row) -> bool:
    """A row of data has numbers, unless all its values are missing."""
    cells = [cell.strip() for cell in row]
    return not count_numbers(cells) and "?" not in cells
