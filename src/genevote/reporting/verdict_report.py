"""The files of a sweep over data sets."""

from pathlib import Path

from genevote.evaluation.verdict import Verdict
from genevote.reporting import verdict_text
from genevote.reporting.page import write_page
from genevote.reporting.verdict_figures import critical_difference_figure, gains_figure
from genevote.spreadsheet import write_csv

SCORES_FILE = "dataset_scores.csv"


def write_verdict(verdict: Verdict, folder: Path) -> None:
    write_csv(verdict.table, folder / "across_datasets.csv")
    write_csv(verdict.scores, folder / SCORES_FILE)
    is_twin = verdict.pairs["is_twin"]
    figures = {}
    if len(verdict.pairs):
        figures["critical_difference"] = critical_difference_figure(verdict)
    if is_twin.any():
        figures["gains"] = gains_figure(verdict)
    write_page(
        "verdict.html.jinja",
        figures,
        folder,
        n_datasets=verdict.n_datasets,
        headline=verdict_text.headline(verdict),
        claims=verdict_text.claims(verdict),
        notes=verdict_text.notes(verdict),
        method=verdict_text.METHOD,
        ranks=verdict_text.readable_ranks(verdict),
        twins=verdict_text.readable_pairs(verdict.pairs[is_twin]),
        others=verdict_text.readable_pairs(verdict.pairs[~is_twin]),
        scores=verdict_text.readable_scores(verdict),
    )
