"""Writes cells. Only a `Formula` is ever one, so that users' text stays text."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any

from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

HEADER_FILL = PatternFill("solid", start_color="DDE6F0")
HEADER_FONT = Font(name="Calibri", size=11, bold=True)
LINE_POINTS, SHARE_OF_A_LINE = 15, 0.85


class Formula(str):
    """Our own, without its equals sign. It refers to users' text by cell, and never holds any."""


def put_row(sheet: Worksheet, row: int, values: Iterable[Any], *, is_header: bool = False) -> None:
    for column, value in enumerate(values, 1):
        if value is None:
            continue
        cell = sheet.cell(row, column)
        if isinstance(value, Formula):
            cell.value = f"={value}"
        elif isinstance(value, str):
            cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
            cell.data_type, cell.quotePrefix = "s", True
        else:
            cell.value = float(value)
        if is_header:
            cell.font, cell.fill = HEADER_FONT, HEADER_FILL


def put_table(sheet: Worksheet, rows: Sequence[Sequence[Any]], widths: Sequence[float]) -> None:
    """With the first row as its header."""
    for number, row in enumerate(rows, 1):
        put_row(sheet, number, row, is_header=number == 1)
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "A2"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True


def wrap(sheet: Worksheet) -> None:
    """With heights of our own, as not every program fits a row to its text."""
    for row in sheet.iter_rows():
        lines = 1
        for cell in row:
            cell.alignment = Alignment(wrap_text=True, vertical="top", horizontal="left")
            letters = sheet.column_dimensions[cell.column_letter].width * SHARE_OF_A_LINE
            lines = max(lines, ceil(len(str(cell.value or "")) / letters))
        sheet.row_dimensions[row[0].row].height = LINE_POINTS * lines
