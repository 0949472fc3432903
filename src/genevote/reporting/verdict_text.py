"""A verdict across data sets, in sentences and readable tables."""

import pandas as pd

from genevote.evaluation.verdict import BETTER, TOO_FEW, Verdict, score_matrix
from genevote.reporting.console import text_table
from genevote.reporting.numbers import percent_interval

SMALLEST_P_SHOWN = 0.001
METHOD = (
    "Scores are balanced accuracy, and rank 1 is the best. Intervals are 95% for each pair alone. "
    "The verdict rests on Wilcoxon's signed-rank test, with Holm's correction over all pairs."
)


def readable_p(p_value: float) -> str:
    return f"< {SMALLEST_P_SHOWN}" if p_value < SMALLEST_P_SHOWN else f"{p_value:.3f}"


def readable_ranks(verdict: Verdict) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "arm": verdict.arms["arm"],
            "mean balanced %": (100 * verdict.arms["mean_score"]).map("{:.1f}".format),
            "mean rank": verdict.arms["mean_rank"].map("{:.2f}".format),
        }
    )


def readable_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "arm": pair["arm"],
            "against": pair["against"],
            "verdict": pair["verdict"],
            "difference, points": percent_interval(pair, "mean_difference", "+"),
            "wins, ties, losses": f"{pair['wins']}, {pair['ties']}, {pair['losses']}",
            "corrected p": readable_p(pair["p_holm"]),
        }
        for _, pair in pairs.iterrows()
    )


def readable_scores(verdict: Verdict) -> pd.DataFrame:
    percent = (100 * score_matrix(verdict.scores)).map("{:.1f}".format)
    return percent.reset_index(names="data set", allow_duplicates=True)


def headline(verdict: Verdict) -> str:
    pairs, n_datasets = verdict.pairs, verdict.n_datasets
    if pairs.empty:
        return f"One arm ran on {n_datasets} data sets, so there is nothing to compare it with."
    if (pairs["verdict"] == TOO_FEW).all():
        return (
            f"{n_datasets} data sets are too few for the test to show any difference, however "
            f"large. With these arms it takes {pairs['datasets_needed'].min()} or more."
        )
    if verdict.differences.empty:
        return f"Over {n_datasets} data sets, no arm is shown to be better than another."
    return (
        f"Over {n_datasets} data sets, the test finds a difference in {len(verdict.differences)} "
        f"of {len(pairs)} pair{'s' if len(pairs) > 1 else ''} of arms."
    )


def claims(verdict: Verdict) -> list[str]:
    """One sentence for each arm that beats another."""
    ranked = list(verdict.arms["arm"])
    beaten: dict[str, list[str]] = {arm: [] for arm in ranked}
    for arm, against, word in verdict.differences[["arm", "against", "verdict"]].to_numpy():
        winner, loser = (arm, against) if word == BETTER else (against, arm)
        beaten[winner].append(loser)
    return [
        f"{arm} is better than {', '.join(sorted(losers, key=ranked.index))}."
        for arm, losers in beaten.items()
        if losers
    ]


def notes(verdict: Verdict) -> list[str]:
    lines = [
        f"{repeat} holds the same values and labels as {first}, so only {first} counts."
        for repeat, first in verdict.repeats.items()
    ]
    too_few = verdict.pairs[verdict.pairs["verdict"] == TOO_FEW]
    if 0 < len(too_few) < len(verdict.pairs):
        lines.append(
            f"For the {len(too_few)} pairs that are not twins, {verdict.n_datasets} data sets are "
            f"too few to show any difference. It takes {too_few['datasets_needed'].min()} or more."
        )
    caveats = verdict.scores[["dataset", "caveats"]].dropna().drop_duplicates().to_numpy()
    return lines + [f"{dataset}: {caveat}" for dataset, caveat in caveats if caveat]


def conclusions(verdict: Verdict) -> list[str]:
    return [headline(verdict), *claims(verdict), *notes(verdict)]


def describe_verdict(verdict: Verdict) -> str:
    tables = [readable_ranks(verdict)]
    if len(verdict.pairs):
        tables.append(readable_pairs(verdict.pairs))
    ending = [METHOD, *conclusions(verdict)]
    return "\n\n".join([*map(text_table, tables), "\n".join(ending)])
