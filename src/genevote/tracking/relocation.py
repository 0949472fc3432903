"""Mends an SQLite store whose folder was moved or copied. MLflow stores absolute artifact paths.

A database does not say where it once lay, so the files decide: paths under another `mlruns` follow
the database if the `mlruns` beside it holds one of their runs.
"""

import os
import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

ARTIFACT_FOLDER = "mlruns"
PATH_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)
# A path or a file URI, of any system, up to its last mlruns/<experiment id>.
LOCAL_LOCATION = re.compile(
    rf"(?:file:(?://)?)?(?P<root>(?:/|[A-Za-z]:).*[/\\]{ARTIFACT_FOLDER})[/\\](?P<rest>\d+(?:/.*)?)"
)


@dataclass(frozen=True)
class Location:
    """A stored artifact location, as its `mlruns` folder and the rest."""

    root: Path
    rest: str


@dataclass(frozen=True)
class Change:
    table: str
    column: str
    row: int
    location: str


def stale_paths(database: Path) -> list[Change]:
    """What must change for the database to use the `mlruns` beside it."""
    here = database.parent / ARTIFACT_FOLDER
    changes = []
    with closing(sqlite3.connect(database)) as connection:
        moved = _moved_roots(connection, database)
        for table, column in PATH_COLUMNS if moved else ():
            for row, stored in connection.execute(f"SELECT rowid, {column} FROM {table}"):
                old = _parse(stored)
                if old is None or old.root not in moved:
                    continue
                # Release 0.1.0 went on writing to the old folder after a move. Such runs stay.
                only_there = _exists(old.root / old.rest) and not _exists(here / old.rest)
                if table == "experiments" or not only_there:
                    changes.append(Change(table, column, row, _spelled(here / old.rest)))
    return changes


def mend(database: Path, changes: list[Change]) -> None:
    """All of the changes, or none."""
    with closing(sqlite3.connect(database)) as connection, connection:
        for change in changes:
            connection.execute(
                f"UPDATE {change.table} SET {change.column} = ? WHERE rowid = ?",
                (change.location, change.row),
            )


def _moved_roots(connection: sqlite3.Connection, database: Path) -> set[Path]:
    here = database.parent / ARTIFACT_FOLDER
    moved, in_use = set(), set()
    for stored, status in connection.execute("SELECT artifact_uri, status FROM runs"):
        run = _parse(stored)
        if run is None or run.root == here:
            continue
        if _exists(here / run.rest):
            moved.add(run.root)
        elif status == "FINISHED":
            in_use.add(run.root)
    for (stored,) in connection.execute("SELECT artifact_location FROM experiments"):
        experiment = _parse(stored)
        if experiment is None or experiment.root in in_use:
            continue
        if _was_working_folder(experiment.root.parent, database):
            moved.add(experiment.root)
    return {root for root in moved if not _is_same_folder(root, here)}


def _was_working_folder(folder: Path, database: Path) -> bool:
    """For a store without results, which has no files to go by."""
    if database.parent != Path.cwd():
        return False
    had_a_store = _exists(folder / database.name) or _exists(folder / f"{database.name}.lock")
    return had_a_store or not _exists(folder)


def _exists(path: Path) -> bool:
    return os.access(path, os.F_OK)  # Path.exists raises in another user's folder


def _is_same_folder(first: Path, second: Path) -> bool:
    return first == second or (_exists(first) and _exists(second) and first.samefile(second))


def _parse(stored: str | None) -> Location | None:
    """
    >>> _parse("file:///my%20work/mlruns/0/abc/artifacts").root.parent.name, _parse("s3://mlruns/0")
    ('my work', None)
    """
    match = LOCAL_LOCATION.fullmatch(stored or "")
    if match is None:
        return None
    root = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(match["root"]))  # file:///C:/work
    return Location(Path(root), unquote(match["rest"]))


def _spelled(path: Path) -> str:
    """A plain path as MLflow writes it, unless MLflow would read a part of it as URI syntax."""
    return path.as_uri() if re.search(r"[%#?;\\]", str(path)) else str(path)
