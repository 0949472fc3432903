"""The papers' tables as text. A cell reads: published / paper's protocol / leak-free."""

from collections.abc import Callable, Iterator

import pandas as pd

from genevote.papers.cells import PROTOCOLS
from genevote.papers.voting import ENSEMBLES

Tables = Iterator[tuple[str, pd.DataFrame]]
LEGEND = "A cell reads: published / paper's protocol / leak-free."


def voting_headline(cells: pd.DataFrame) -> pd.DataFrame:
    """The vote on the ensemble that the paper names, and on the best of the three."""
    named = cells.loc[cells["table"] == "Figure 9", ["dataset", "genes"]].drop_duplicates()
    votes = cells[(cells["classifier"] == "vote") & (cells["metric"] == "accuracy")]
    rows = pd.concat([votes.merge(named), votes[votes["genes"] == "best"]]).dropna(subset="paper_n")
    return pd.DataFrame(
        {
            "data set": row["dataset"],
            "ensemble": row["genes"],
            "splits": f"{row['paper_n']:.0f}",
            "published %": f"{100 * row['published']:.2f}",
            "paper's protocol %": _with_range(row, "paper"),
            "reach it": f"{row['paper_reached']:.0%}",
            "leak-free %": _with_range(row, "leak_free"),
            "reach it, leak-free": f"{row['leak_free_reached']:.0%}",
        }
        for _, row in rows.sort_values("dataset", kind="stable").iterrows()
    )


def voting_tables(cells: pd.DataFrame) -> Tables:
    counts = cells[cells["table"] == "3"]
    yield "Table 3: genes, published / mean (range)", _grid(counts, ["genes"], "dataset", _count)
    accuracy = cells[cells["table"].isin(["4", "5"]) & (cells["genes"] != "best")]
    rows = ["dataset", "splits", "genes"]
    yield "Tables 4 and 5: accuracy, %", _grid(accuracy, rows, "classifier", _percent)
    rivals = cells[cells["genes"].isin(ENSEMBLES) & (cells["metric"] != "auc")]
    rivals = rivals[~rivals["classifier"].isin(["any", "svm", "knn", "tree"])]
    rows = ["dataset", "genes", "classifier", "splits"]
    yield "The vote and its rivals, %", _grid(rivals, rows, "metric", _percent)
    auc = cells[cells["table"] == "Figure 9"]
    yield "Figure 9: AUC of the calls, %", _grid(auc, ["dataset", "splits"], "classifier", _percent)


def correlation_headline(cells: pd.DataFrame) -> pd.DataFrame:
    chosen = cells[(cells["table"] == "5") & cells["metric"].isin(["n_genes", "accuracy"])]
    return _grid(chosen, ["dataset", "splits"], "metric", _with_sd).rename(
        columns={"splits": "folds"}
    )


def correlation_tables(cells: pd.DataFrame) -> Tables:
    scores = cells[cells["table"] != "9"]
    for (number, threshold, tree), table in scores.groupby(["table", "genes", "classifier"]):
        title = f"Table {number}: |r| ≥ {threshold}, {tree.replace('_', ' ')}, mean ± SD"
        yield title, _grid(table, ["metric"], "dataset", _with_sd)
    tests = cells[cells["table"] == "9"].dropna(subset="paper_mean")
    if len(tests):
        parts = tests["metric"].str.split("_", n=1)
        tests = tests.assign(score=parts.str[0], test=parts.str[1], threshold=tests["genes"])
        rows = ["score", "classifier", "threshold"]
        yield "Table 9: normality of the data sets' means", _grid(tests, rows, "test", _statistic)


def notes(cells: pd.DataFrame) -> list[str]:
    """Our remarks on the published figures, each once."""
    noted = cells.dropna(subset="note").groupby(["table", "note"], sort=False)
    return [f"Table {table}, {_place(rows)}: {note}" for (table, note), rows in noted]


def _place(rows: pd.DataFrame) -> str:
    shared = [
        rows[key].iloc[0]
        for key in ("dataset", "genes", "classifier", "metric")
        if rows[key].nunique() == 1
    ]
    return ", ".join(shared) if len(rows) == 1 else f"{len(rows)} cells ({', '.join(shared)})"


def _grid(
    cells: pd.DataFrame, rows: list[str], column: str, spell: Callable[[pd.Series], str]
) -> pd.DataFrame:
    grid: dict[tuple[str, ...], dict[str, str]] = {}
    cells = cells.assign(splits=cells["paper_n"].fillna(0).astype(int))
    for _, cell in cells.sort_values("dataset", kind="stable").iterrows():
        keys = {key: str(cell[key]) for key in rows}
        grid.setdefault(tuple(keys.values()), keys)[cell[column]] = spell(cell)
    return pd.DataFrame(grid.values()).fillna("")


def _three(cell: pd.Series, spell: Callable[[float, float], str]) -> str:
    pairs = [("published", "published_sd"), *((f"{p}_mean", f"{p}_sd") for p in PROTOCOLS)]
    return " / ".join("–" if pd.isna(cell[m]) else spell(cell[m], cell[sd]) for m, sd in pairs)


def _percent(cell: pd.Series) -> str:
    return _three(cell, lambda x, sd: f"{100 * x:.1f}" + (f"±{100 * sd:.0f}" if sd >= 0 else ""))


def _with_sd(cell: pd.Series) -> str:
    if cell["metric"] == "n_genes":
        return _three(cell, lambda x, _: f"{x:.0f}")
    return _three(cell, lambda x, sd: f"{x:.2f}" + (f"±{sd:.2f}" if sd >= 0 else ""))


def _statistic(cell: pd.Series) -> str:
    return _three(cell, lambda x, _: f"{x:.3f}")


def _count(cell: pd.Series) -> str:
    measured = "{paper_mean:.0f} ({paper_min:.0f}–{paper_max:.0f})".format(**cell)
    return f"{cell['published']:.0f} / {measured if cell['paper_n'] > 0 else '–'}"


def _with_range(row: pd.Series, protocol: str) -> str:
    mean, low, high = (100 * row[f"{protocol}_{part}"] for part in ("mean", "min", "max"))
    return f"{mean:.1f} ({low:.0f}–{high:.0f})"
