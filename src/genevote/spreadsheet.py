"""CSV files in which users' text stays text when a spreadsheet opens them."""

import re
from pathlib import Path
from typing import TextIO

import pandas as pd

FORMULA = re.compile(r"'*(?![+-]?[\d.]+\Z)[=+\-@\t\r]")


def escaped(cell: object) -> object:
    """An apostrophe before what a spreadsheet would run.

    >>> escaped("=1+1"), escaped("-1"), unescaped("'=1+1")
    ("'=1+1", '-1', '=1+1')
    """
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def write_csv(table: pd.DataFrame, path: Path | TextIO) -> None:
    safe = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        safe[name] = table[name].map(escaped)
    safe.rename(columns=escaped).to_csv(path, index=False)


def read_csv(path: Path) -> pd.DataFrame:
    """Every cell of one of our own files, as the text that was written."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    return table.map(unescaped).rename(columns=unescaped)
