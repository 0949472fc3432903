"""Spreadsheets."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from genevote.cohort.cohort import Finding
from genevote.cohort.names import as_typed, find_name
from genevote.errors import unknown
from genevote.io import unread
from genevote.io.formats.text import Row, header_and_body
from genevote.io.grid import grid_from_rows
from genevote.io.limits import check_table_size
from genevote.io.matrix import Matrix, Request
from genevote.io.table import read_grid

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def read(path: Path, request: Request) -> Matrix:
    wanted = request.options.worksheet
    sheets = worksheets(path, hidden_too=bool(wanted))
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if wanted:
        names = [sheet.name for sheet in sheets]
        if (place := find_name(wanted, names)) is None:
            raise unknown("worksheet", wanted, names)
        sheet = sheets[place]
    check_table_size(sheet.height, sheet.width)
    unread.refuse_by_first_rows(islice(rows(sheet), unread.FIRST_ROWS))
    grid = grid_from_rows(*header_and_body(rows(sheet)), request.options.decimal or "point")
    matrix = read_grid(grid, request)
    if len(sheets) == 1 or wanted:
        return matrix
    choice = Finding(f"Read the largest worksheet, '{sheet.name}'; worksheet= names another.")
    return replace(matrix, findings=(choice, *matrix.findings))


def worksheets(path: Path, *, hidden_too: bool = False) -> list[CalamineSheet]:
    """The worksheets that the user sees. A hidden one is usually an old or a raw copy."""
    with CalamineWorkbook.from_path(path) as workbook:
        return [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if hidden_too or sheet.visible == SheetVisibleEnum.Visible
        ]


def rows(sheet: CalamineSheet) -> Iterator[Row]:
    return ([as_typed(cell) for cell in row] for row in sheet.to_python())
