"""The reproductions and the comparison across data sets, as Markdown."""

import pandas as pd

from genevote.reporting import paper_tables as tables
from genevote.reporting.console import percent_interval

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


def tuning_section(sweep: pd.DataFrame) -> str:
    parts = [
        "## Tuned against fixed",
        "Accuracy in % from nested cross-validation at the default settings, with 95% intervals. "
        "An interval of the difference that holds 0 means that the data cannot tell the two apart.",
    ]
    for arm, tuned in sweep.dropna(subset="twin").groupby("arm"):
        fixed = sweep[sweep["arm"] == tuned["twin"].iloc[0]]
        rows = [
            {
                "data set": new["dataset"],
                "fixed": percent_interval(old, "accuracy"),
                "tuned": percent_interval(new, "accuracy"),
                "tuned − fixed": percent_interval(new, "accuracy_gain", "+"),
                "genes, fixed": f"{old['n_genes']:,.0f}",
                "genes, tuned": f"{new['n_genes']:,.0f}",
            }
            for (_, old), (_, new) in zip(fixed.iterrows(), tuned.iterrows(), strict=True)
        ]
        two_classes = tuned["sensitivity"].notna().to_numpy()
        before, after = fixed[two_classes], tuned[two_classes]
        parts += [
            f"### {arm} against {fixed['arm'].iloc[0]}",
            markdown_table(pd.DataFrame(rows)),
            f"Over the {len(after)} data sets with two classes, mean accuracy goes from "
            f"{before['accuracy'].mean():.1%} to {after['accuracy'].mean():.1%}, and the median "
            f"panel from {before['n_genes'].median():,.0f} "
            f"to {after['n_genes'].median():,.0f} genes.",
        ]
    return "\n\n".join(parts)


def results_page(sweep: pd.DataFrame, cells: dict[str, pd.DataFrame]) -> str:
    introduction = (
        "# Results on the papers' data sets\n\n"
        "[The two methods](methods.md) explains the protocols. This page is written by:\n\n"
        "```\ngenevote run experiment=papers\ngenevote reproduce\n"
        "genevote results output=docs/results.md\n```"
    )
    sections = [paper_section(paper, table) for paper, table in cells.items()]
    return "\n\n".join([introduction, tuning_section(sweep), *sections]) + "\n"
