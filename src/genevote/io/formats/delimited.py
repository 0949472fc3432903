"""Text with commas, tabs, semicolons or spaces."""

from pathlib import Path

from genevote.io.formats.text import delimited_rows, header_and_body
from genevote.io.grid import grid_from_rows
from genevote.io.matrix import Matrix, Request
from genevote.io.table import read_grid


def read(path: Path, request: Request) -> Matrix:
    header, body = header_and_body(delimited_rows(path, request.options.encoding))
    return read_grid(grid_from_rows(header, body, request.options.decimal), request)
