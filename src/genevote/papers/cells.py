"""The papers' cells three ways: as published, under the paper's protocol, and leak-free."""

from importlib.resources import files
from typing import NamedTuple

import pandas as pd

KEYS = ["dataset", "genes", "classifier", "metric"]
PAPER, LEAK_FREE = PROTOCOLS = ("paper", "leak_free")
PRINTED_PRECISION = 5e-5


class Measurement(NamedTuple):
    """One cell's value on one split."""

    dataset: str
    genes: str  # the selector, the ensemble or the threshold
    classifier: str
    metric: str
    protocol: str
    value: float


def published(paper: str) -> pd.DataFrame:
    with (files("genevote.papers") / "published" / f"{paper}.csv").open("rb") as source:
        return pd.read_csv(source, skiprows=1, dtype={"table": str, "genes": str})


def side_by_side(paper: str, measurements: list[Measurement], datasets: list[str]) -> pd.DataFrame:
    """One row a cell. A data set that was asked for and is missing keeps its published cells."""
    printed, measured = published(paper), pd.DataFrame(measurements, columns=Measurement._fields)
    measured = measured.merge(printed[[*KEYS, "published"]], how="left", on=KEYS)
    reached = measured["value"] >= measured["published"] - PRINTED_PRECISION
    comparable = measured["published"].notna() & (measured["metric"] == "accuracy")
    measured["reached"] = reached.astype(float).where(comparable)
    cells = printed[printed["dataset"].isin(datasets)]
    for protocol in PROTOCOLS:
        grouped = measured[measured["protocol"] == protocol].groupby(KEYS, sort=False)
        summary = grouped["value"].agg(mean="mean", sd="std", min="min", max="max", n="count")
        summary["reached"] = grouped["reached"].mean()
        cells = cells.merge(summary.add_prefix(f"{protocol}_").reset_index(), how="outer", on=KEYS)
    order = pd.concat([printed[KEYS], measured[KEYS]]).drop_duplicates()
    return order.merge(cells, on=KEYS)
