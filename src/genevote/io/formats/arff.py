"""Weka's ARFF. SciPy's reader and liac-arff both refuse the repeated names that real files have."""

import csv
import re
from pathlib import Path

from genevote.errors import InputError
from genevote.io.formats.text import check_length, fitted, lines
from genevote.io.grid import grid_from_rows
from genevote.io.matrix import Matrix, Request
from genevote.io.table import read_declared

ATTRIBUTE = re.compile(
    r"""@attribute\s+(?:'((?:\\.|[^'])*)'|"([^"]*)"|([^\s{]+))\s*(.*)""", re.IGNORECASE
)
QUOTED_OR_COMMENT = re.compile(r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|%.*""")


def read(path: Path, request: Request) -> Matrix:
    encoding = request.options.encoding
    text = filter(None, map(_without_comment, lines(path, encoding)))
    names, nominal = [], []
    for line in text:
        if line.lower().startswith("@data"):
            break
        if match := ATTRIBUTE.match(line):
            names.append(re.sub(r"\\(.)", r"\1", match[1] or match[2] or match[3] or ""))
            if match[4].startswith("{"):
                nominal.append(names[-1])
    if not names:
        raise InputError("It declares no @attribute, so it is not an ARFF file.")
    check_length((line for line in lines(path, encoding) if not line.startswith("@")), len(names))
    grid = grid_from_rows(names, fitted(map(_cells, text), len(names)), "point")
    return read_declared(grid, request, nominal, nominal[-1] if nominal else None)


def _without_comment(line: str) -> str:
    """A % outside quotes starts a comment, anywhere in a line."""
    if "%" in line:
        line = QUOTED_OR_COMMENT.sub(lambda match: match[1] or "", line)
    return line.strip()


def _cells(line: str) -> list[str]:
    if line.startswith("{"):
        raise InputError("It is a sparse ARFF file. Save it in dense form, or as CSV.")
    quote = "'" if "'" in line else '"'
    separator = ","
    if "," not in QUOTED_OR_COMMENT.sub("", line):  # Weka takes any white space for a comma
        line, separator = line.replace("\t", " "), " "
    reader = csv.reader(
        [line], delimiter=separator, quotechar=quote, escapechar="\\", skipinitialspace=True
    )
    return next(reader)
