"""What a reproduction leaves in MLflow. It registers no model."""

from collections.abc import Iterable

import pandas as pd
from matplotlib.figure import Figure

from genevote.papers.cells import PROTOCOLS
from genevote.reporting.paper_pages import paper_section
from genevote.spreadsheet import write_csv
from genevote.tracking.runs import Run, open_run


def log_paper(
    run: Run, paper: str, cells: pd.DataFrame, figures: Iterable[tuple[str, Figure]]
) -> None:
    """Tables and figures on the parent, and a child for each data set and protocol."""
    with run.artifacts() as root:
        folder = root / paper
        folder.mkdir()
        write_csv(cells, folder / "cells.csv")
        (folder / "tables.md").write_text(paper_section(paper, cells), encoding="utf-8")
        for name, figure in figures:
            figure.savefig(folder / f"{name}.png")
    run.log(tags={f"reproduces.{paper}": "true"})
    for dataset, rows in cells.dropna(subset="paper_mean").groupby("dataset"):
        names = rows["genes"] + "/" + rows["classifier"] + "/" + rows["metric"]
        for protocol in PROTOCOLS:
            with open_run(run.store, f"{paper} {dataset} {protocol}", run) as child:
                child.log(
                    metrics=dict(zip(names, rows[f"{protocol}_mean"], strict=True)),
                    tags={"paper": paper, "dataset": dataset, "protocol": protocol},
                )
