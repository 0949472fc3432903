"""`genevote results`."""

from pathlib import Path

import pandas as pd
from pydantic import Field

from genevote.errors import InputError, writing
from genevote.keys import Strict, Text, checked, key_help
from genevote.reporting.paper_pages import TITLES, results_page
from genevote.tracking.store import Store


class Keys(Strict):
    output: Text = Field("results.md", description="the page to write")


def describe_keys() -> str:
    return key_help(Keys)


def execute(typed: dict[str, str]) -> None:
    keys, store = checked(Keys, typed), Store()
    sweep = _newest(store, "tags.sweep = 'papers'", "comparison.csv", "run experiment=papers")
    cells = {
        paper: _newest(
            store, f"tags.`reproduces.{paper}` = 'true'", f"{paper}/cells.csv", "reproduce"
        )
        for paper in TITLES
    }
    with writing(Path(keys.output or "results.md")) as path:
        path.write_text(results_page(sweep, cells), encoding="utf-8")
    print(f"Wrote {path}")


def _newest(store: Store, query: str, artifact: str, command: str) -> pd.DataFrame:
    runs = store.finished_runs(query)
    if not runs:
        raise InputError(f"No finished run has that table yet. Run `genevote {command}` first.")
    with store.downloaded(runs[0].info.run_id, artifact) as path:
        return pd.read_csv(path, dtype={"table": str, "genes": str})
