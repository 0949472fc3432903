"""From a sweep's points to one score for each data set and arm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from genevote.evaluation.identity import content_digest
from genevote.evaluation.results import Comparison

# Every other swept key makes a variant of each arm. Seeds are averaged, `arms` only says which
# arms a point holds, and the rest cannot change a score.
NOT_VARIANTS = (
    "dataset",
    "seed",
    "arms",
    "challenger",
    "name",
    "permutations",
    "n_jobs",
    "compute",
    "skip_missing",
    "store_samples",
)


class NoVerdict(Exception):
    """Why a sweep's data sets cannot be set side by side."""


@dataclass(frozen=True, eq=False)
class SweepScores:
    table: pd.DataFrame  # one row for each data set and arm
    repeats: dict[str, str]  # data sets that were left out, and the earlier one that each repeats


def point_scores(comparison: Comparison, point: Mapping[str, str]) -> pd.DataFrame:
    """One row an arm. `point` holds the swept keys, and `dataset` among them."""
    cohort, plan = comparison.cohort, comparison.plan
    varied = [
        f"{key}={value}" for key, value in point.items() if key.split(".")[0] not in NOT_VARIANTS
    ]
    suffix = f" [{', '.join(varied)}]" if varied else ""
    content = content_digest(cohort)
    return pd.DataFrame(
        {
            "dataset": point["dataset"],
            "arm": name + suffix,
            "twin": result.arm.twin + suffix if result.arm.twin else None,
            "balanced_accuracy": result.metrics["balanced_accuracy"],
            "n_genes": result.metrics["n_genes"],
            "independent_samples": len(set(cohort.units)),
            "content": content,
            "seed": plan.seed,
            "cv.folds": plan.cv.folds,
            "cv.repeats": plan.cv.repeats,
            "search.trials": plan.search.trials,
            "caveats": " ".join(cohort.caveats),
        }
        for name, result in comparison.arms.items()
    )


def sweep_scores(points: Sequence[pd.DataFrame]) -> SweepScores:
    """Each content counts once, and its seeds are averaged: they are no new evidence."""
    rows = pd.concat(points, ignore_index=True)
    contents = rows.groupby("dataset", sort=False)["content"]
    for dataset, count in contents.nunique().items():
        if count > 1:
            raise NoVerdict(
                f"a swept key changes the samples, genes or labels of {dataset}, so its scores "
                "answer different questions. Run one sweep for each value of that key."
            )
    first_with: dict[str, str] = {}
    repeats = {}
    for dataset, content in contents.first().items():
        if first_with.setdefault(content, dataset) != dataset:
            repeats[dataset] = first_with[content]
    if len(first_with) < 2:
        raise NoVerdict("all the data sets hold the same values and labels, so they count as one.")

    rows = rows[~rows["dataset"].isin(repeats)].drop_duplicates(["dataset", "arm", "seed"])
    rules = dict.fromkeys(rows.columns.drop(["dataset", "arm", "content"]), "first")
    rules |= {"balanced_accuracy": "mean", "n_genes": "mean"}
    by_arm = rows.groupby(["dataset", "arm"], sort=False)
    table = by_arm.agg(rules)
    if len(table) < len(first_with) * rows["arm"].nunique():
        raise NoVerdict("the data sets were not all run with the same arms and keys.")
    table["seed"] = by_arm["seed"].agg(lambda seeds: ",".join(map(str, seeds)))
    return SweepScores(table.reset_index(), repeats)
