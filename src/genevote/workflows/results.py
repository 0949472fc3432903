"""The pages of results: what tuning is worth, and the papers' tables."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from genevote.errors import InputError
from genevote.evaluation.sweep_scores import NoVerdict
from genevote.evaluation.verdict import Verdict
from genevote.reporting import answer_page, paper_pages
from genevote.reporting.page import is_our_png, png
from genevote.reporting.verdict_figures import gains_figure
from genevote.tracking.connection import open_store
from genevote.tracking.store import Store
from genevote.workflows.output import OutputFile
from genevote.workflows.verdict import stored_scores

EXPERIMENTS = ("ablation", "papers")  # that can give the answer; the first gives all of it


def newest_results(page: OutputFile, tracking_uri: str | None = None) -> dict[OutputFile, bytes]:
    """The page and the files beside it, each from its own newest finished run, if there is one."""
    with open_store(tracking_uri) as store:
        sweep, cells = _newest_verdict(store), _newest_cells(store)
    if not sweep and not cells:
        raise InputError(
            "No finished run has results yet. Run `genevote run experiment=papers`, or "
            "experiment=ablation over several data sets, or `genevote reproduce`."
        )
    path = page.path
    papers_path, figure_path = (path.with_name(path.stem + end) for end in ("-papers.md", ".png"))
    tables = paper_pages.papers_page(cells) if cells else ""
    if page.is_standard_output or (path.exists() and not path.is_file()):  # nothing lies beside it
        answer = answer_page.answer_page(*sweep, None, papers_path.name) if sweep else ""
        return {page: "\n".join(filter(None, [answer, tables])).encode()}

    files = {}
    if sweep:
        files[page] = answer_page.answer_page(*sweep, figure_path.name, papers_path.name).encode()
        files[OutputFile(figure_path, "a figure", is_our_png)] = png(gains_figure(sweep[0]))
    if cells:  # with no answer to write, they take the page, but never the place of an answer
        is_free = not sweep and _title(path) != answer_page.TITLE
        files[page if is_free else page_file(str(papers_path))] = tables.encode()
    for file in files:
        file.check()
    return files


def page_file(output: str) -> OutputFile:
    """Checked before the work, so that a refusal costs nothing."""
    file = OutputFile(Path(output).expanduser(), "a page of results", _is_results_page)
    file.check()
    return file


def _is_results_page(path: Path) -> bool:
    return _title(path) in (answer_page.TITLE, paper_pages.TITLE)


def _title(path: Path) -> str:
    if not path.exists():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.readline().rstrip()


def _newest_verdict(store: Store) -> tuple[Verdict, str] | None:
    """Of a sweep that sets a paper's tuned arm against its twin, with its experiment's name."""
    for experiment in EXPERIMENTS:
        for run in store.finished_runs(f"tags.sweep = '{experiment}'"):
            with suppress(NoVerdict):
                verdict = Verdict.of(stored_scores(store, run.info.run_id))
                if verdict.pairs.query("is_twin")["arm"].isin(answer_page.PAPERS).any():
                    return verdict, experiment
    return None


def _newest_cells(store: Store) -> dict[str, pd.DataFrame]:
    cells = {}
    for paper in paper_pages.TITLES:
        if runs := store.finished_runs(f"tags.`reproduces.{paper}` = 'true'"):
            with store.downloaded(runs[0].info.run_id, f"{paper}/cells.csv") as path:
                cells[paper] = pd.read_csv(path, dtype={"table": str, "genes": str})
    return cells
