"""`genevote results`."""

from pathlib import Path

import pandas as pd
from pydantic import Field

from genevote.cli.output import OutputFile, data_stdout
from genevote.errors import InputError
from genevote.keys import Strict, Text, checked, key_help
from genevote.reporting.paper_pages import TITLES, results_page
from genevote.tracking.store import Store

PAGE_TITLE = "# Results on the papers' data sets"


class Keys(Strict):
    output: Text = Field("results.md", description="the page to write")


def describe_keys() -> str:
    return key_help(Keys)


def execute(typed: dict[str, str]) -> None:
    path = Path(checked(Keys, typed).output or "results.md").expanduser()
    output = OutputFile(path, "a page of results", _is_results_page)
    output.check()
    store = Store()
    sweep = _newest(store, "tags.sweep = 'papers'", "comparison.csv", "run experiment=papers")
    cells = {
        paper: _newest(
            store, f"tags.`reproduces.{paper}` = 'true'", f"{paper}/cells.csv", "reproduce"
        )
        for paper in TITLES
    }
    page = results_page(sweep, cells)
    if output.is_standard_output:
        data_stdout().write(page)
        return
    with output.writing() as draft:
        draft.write_text(page, encoding="utf-8")
    print(f"Wrote {path}")


def _is_results_page(path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.readline().rstrip() == PAGE_TITLE


def _newest(store: Store, query: str, artifact: str, command: str) -> pd.DataFrame:
    runs = store.finished_runs(query)
    if not runs:
        raise InputError(f"No finished run has that table yet. Run `genevote {command}` first.")
    with store.downloaded(runs[0].info.run_id, artifact) as path:
        return pd.read_csv(path, dtype={"table": str, "genes": str})
