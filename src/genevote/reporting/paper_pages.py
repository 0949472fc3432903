"""The reproductions of the papers' tables, as Markdown."""

import pandas as pd

from genevote.reporting import paper_tables as tables

TITLE = "# Results on the papers' data sets"
TITLES = {"efsm": "The voting paper", "pcc": "The correlation paper"}
HEADLINES = {
    "efsm": ("The vote's accuracy over 70:30 splits, mean (range)", tables.voting_headline),
    "pcc": ("The plain tree at |r| ≥ 0.5", tables.correlation_headline),
}
TABLES = {"efsm": tables.voting_tables, "pcc": tables.correlation_tables}


def markdown_table(table: pd.DataFrame) -> str:
    lines = [list(table.columns), ["---"] * table.shape[1], *table.astype(str).to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def paper_section(paper: str, cells: pd.DataFrame) -> str:
    parts = [f"## {TITLES[paper]}", f"{tables.LEGEND} ± is the SD over splits; – marks no figure."]
    measured = cells.groupby("dataset")["paper_n"].count().drop("all", errors="ignore")
    if missing := ", ".join(measured.index[measured == 0]):
        parts.append(f"Missing, because it could not be had: {missing}.")
    title, headline = HEADLINES[paper]
    for heading, table in [(title, headline(cells)), *TABLES[paper](cells)]:
        parts += [f"### {heading}", markdown_table(table)]
    if notes := tables.notes(cells):
        parts += ["### Notes on the published figures", "\n".join(f"- {note}" for note in notes)]
    return "\n\n".join(parts)


def papers_page(cells: dict[str, pd.DataFrame]) -> str:
    introduction = (
        f"{TITLE}\n\n"
        "[The two methods](methods.md) explains the protocols. This page is written by:\n\n"
        "```\ngenevote reproduce\ngenevote results\n```"
    )
    sections = [paper_section(paper, table) for paper, table in cells.items()]
    return "\n\n".join([introduction, *sections]) + "\n"
