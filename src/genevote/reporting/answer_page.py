"""What tuning is worth, as Markdown. Every figure and judgement follows from a sweep's verdict."""

import re
import shlex
import textwrap
from urllib.parse import quote

import pandas as pd

from genevote.evaluation.verdict import BETTER, CANNOT_TELL, TOO_FEW, WORSE, Verdict, score_matrix
from genevote.reporting import verdict_text
from genevote.reporting.paper_pages import markdown_table

TITLE = "# What tuning is worth"
PAPERS = {"efsm_tuned": "The voting paper", "pcc_tuned": "The correlation paper"}
FAMILIES = {
    "efsm_tuned_selectors": "the selectors' thresholds",
    "efsm_tuned_weights": "the vote's weights",
    "efsm_tuned_depth": "the tree's depth",
    "pcc_tuned_threshold": "the filter's threshold",
    "pcc_tuned_tree": "the tree's depth and other settings",
}
JUDGEMENTS = {
    BETTER: "is beyond chance",
    WORSE: "is a loss beyond chance",
    CANNOT_TELL: "could be chance",
    TOO_FEW: "cannot be told from chance on so few data sets",
}
SETTINGS = ("seed", "cv.folds", "cv.repeats", "search.trials")


def answer_page(verdict: Verdict, experiment: str, figure: str | None, papers_page: str) -> str:
    """`figure` and `papers_page` are the names of files beside this page."""
    twins = verdict.pairs[verdict.pairs["is_twin"]]
    parts = [
        TITLE,
        f"Over {verdict.n_datasets} data sets, in balanced accuracy from nested cross-validation:",
        *(_paper_answer(verdict, arm) for arm in PAPERS if arm in set(twins["arm"])),
        *map(_escaped, verdict_text.notes(verdict)),
    ]
    if figure:
        parts.append(f"![Each tuned arm's gain over its fixed twin]({quote(figure)})")
    parts += [
        "## Each tuned arm against its twin",
        _table(verdict_text.readable_pairs(twins)),
        "An arm that is not told from its twin may still differ from it: its interval says by how "
        "much. The families' gains need not add up to the whole. They interact, and `efsm_tuned` "
        "also searches the SVM, the neighbours, the kind of vote and the classes' weights.",
        "## Each data set",
        "Balanced accuracy in %.",
        _table(verdict_text.readable_scores(verdict)),
        "## Method",
        textwrap.indent(_command(verdict, experiment), "    "),
        "The data set is the unit. Intervals are 95% t intervals for each pair alone. The p-values "
        f"are from Wilcoxon's signed-rank test, corrected by Holm's method for all "
        f"{len(verdict.pairs)} pairs of arms. [Sweeps](sweeps.md) explains the test and lists the "
        "data sets behind genevote's own results, and [The two methods](methods.md) explains the "
        f"arms. The papers' published tables stand beside ours on [a page of their own]"
        f"({quote(papers_page)}).",
    ]
    return "\n\n".join(parts) + "\n"


def _paper_answer(verdict: Verdict, arm: str) -> str:
    twins = verdict.pairs[verdict.pairs["is_twin"]].set_index("arm")
    whole = twins.loc[arm]
    both = [whole["against"], arm]
    before, after = score_matrix(verdict.scores)[both].mean()
    genes_before, genes_after = score_matrix(verdict.scores, "n_genes")[both].median()
    low, high = 100 * whole["mean_difference_ci_low"], 100 * whole["mean_difference_ci_high"]
    sentences = [
        f"**{PAPERS[arm]}: tuning {_change(whole)}, which {JUDGEMENTS[whole['verdict']]}** "
        f"(p {verdict_text.readable_p(whole['p_holm'])} after correcting for all comparisons; "
        f"uncorrected 95% interval {low:+.1f} to {high:+.1f}). The mean goes from {before:.1%} to "
        f"{after:.1%}, and the median panel from {genes_before:,.0f} to {genes_after:,.0f} genes."
    ]
    for family, subject in FAMILIES.items():
        if family in twins.index and twins.loc[family, "against"] == whole["against"]:
            sentences.append(f"Tuning only {subject} {_family_answer(twins.loc[family])}.")
    return " ".join(sentences)


def _change(pair: pd.Series) -> str:
    points = 100 * pair["mean_difference"]
    return f"{'gains' if points >= 0 else 'loses'} {abs(points):.1f} points"


def _family_answer(pair: pd.Series) -> str:
    points = round(100 * pair["mean_difference"], 1) + 0.0  # never -0.0
    if points <= 0 and pair["verdict"] == CANNOT_TELL:
        return f"gains nothing ({points:+.1f})"
    return f"{_change(pair)}, which {JUDGEMENTS[pair['verdict']]}"


def _command(verdict: Verdict, experiment: str) -> str:
    datasets = ",".join(verdict.scores["dataset"].unique())
    keys = [f"{key}={','.join(verdict.scores[key].astype(str).unique())}" for key in SETTINGS]
    run = shlex.join(["genevote", "run", f"experiment={experiment}", *keys])
    return f"{run} \\\n  {shlex.quote(f'dataset={datasets}')}\ngenevote results"


def _table(table: pd.DataFrame) -> str:
    return markdown_table(table.map(_escaped).rename(columns=_escaped))


def _escaped(text: str) -> str:
    """Users' names stay text. An underscore inside a word is no markup."""
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))
