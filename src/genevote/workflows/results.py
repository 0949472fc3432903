"""The page of results on the papers' data sets."""

from pathlib import Path

import pandas as pd

from genevote.errors import InputError
from genevote.reporting.paper_pages import TITLES, results_page
from genevote.tracking.connection import open_store
from genevote.tracking.store import Store
from genevote.workflows.output import OutputFile

PAGE_TITLE = "# Results on the papers' data sets"


def newest_results(tracking_uri: str | None = None) -> str:
    """The page in Markdown, from the newest finished runs."""
    with open_store(tracking_uri) as store:
        sweep = _newest(store, "tags.sweep = 'papers'", "comparison.csv", "run experiment=papers")
        cells = {
            paper: _newest(
                store, f"tags.`reproduces.{paper}` = 'true'", f"{paper}/cells.csv", "reproduce"
            )
            for paper in TITLES
        }
    return results_page(sweep, cells)


def page_file(output: str) -> OutputFile:
    """Checked before the work, so that a refusal costs nothing."""
    file = OutputFile(Path(output).expanduser(), "a page of results", _is_results_page)
    file.check()
    return file


def _is_results_page(path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.readline().rstrip() == PAGE_TITLE


def _newest(store: Store, query: str, artifact: str, command: str) -> pd.DataFrame:
    runs = store.finished_runs(query)
    if not runs:
        raise InputError(f"No finished run has that table yet. Run `genevote {command}` first.")
    with store.downloaded(runs[0].info.run_id, artifact) as path:
        return pd.read_csv(path, dtype={"table": str, "genes": str})
