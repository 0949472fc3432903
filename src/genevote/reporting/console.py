"""What a run prints."""

from collections import Counter

import pandas as pd

from genevote.cohort.cohort import Cohort
from genevote.evaluation.by_study import ScoredByStudy
from genevote.evaluation.metrics import confusion
from genevote.evaluation.results import Comparison
from genevote.models.model import Model
from genevote.models.tree import Tree
from genevote.reporting import clinical_text
from genevote.reporting.classes import failing_classes
from genevote.reporting.numbers import auc_interval, percent_interval

CANNOT_TELL = "the data cannot tell the difference"
FEW_FOLDS = 5  # below this, a difference must exceed three standard errors


def describe_cohort(cohort: Cohort) -> str:
    n_samples, n_genes = cohort.X.shape
    counts = Counter(cohort.labels)
    classes = ", ".join(f"{name} {counts[name]}" for name in cohort.classes) or "no labels"
    parts = [f"{cohort.name}: {n_samples:,} samples × {n_genes:,} genes", classes]
    if cohort.positive_class:
        parts.append(f"positive class: {cohort.positive_class}")
    if cohort.groups is not None:
        parts.append(f"{cohort.groups.nunique():,} groups")
    if cohort.caveats:
        parts.append("confounded, as was accepted")
    return "; ".join(parts)


def readable_arms(table: pd.DataFrame) -> pd.DataFrame:
    """The main columns of comparison.csv, as text."""
    readable = pd.DataFrame(
        {
            "arm": row["arm"],
            "accuracy %": percent_interval(row, "accuracy"),
            "balanced %": percent_interval(row, "balanced_accuracy"),
            "AUC": auc_interval(row),
            "genes": f"{row['panel_size']:,.0f}",
            "stability": f"{row['stability']:.2f}" if row["panel_size"] else "",
            "tuned − fixed": percent_interval(row, "accuracy_gain", "+"),
        }
        for _, row in table.iterrows()
    )
    return readable.loc[:, (readable != "").any()]


def arms_table(comparison: Comparison) -> pd.DataFrame:
    """The same for one run, where a tree says how many of its genes it splits on."""
    table = readable_arms(comparison.table)
    for row, result in enumerate(comparison.arms.values()):
        if (genes := split_genes(result.model)) is not None:
            table.loc[row, "genes"] += f" (tree: {len(genes)})"
    return table


def split_genes(model: Model) -> list[str] | None:
    """Those that its calls rest on, if it is a lone tree."""
    if not isinstance(model.scorer, Tree):
        return None
    panel = model.panel
    return [panel[gene] for gene in model.scorer.split_genes]


def readable_differences(comparison: Comparison) -> pd.DataFrame:
    """Every other arm against the challenger, with the verdict in plain words."""
    name, rows = comparison.plan.challenger, []
    for _, row in comparison.table[comparison.table["arm"] != name].iterrows():
        verdict = CANNOT_TELL
        if row["vs_challenger_ci_high"] < 0 or row["vs_challenger_ci_low"] > 0:
            verdict = f"{'more' if row['vs_challenger'] > 0 else 'less'} accurate"
        gap = percent_interval(row, "vs_challenger", "+")
        rows.append({"arm": row["arm"], f"arm − {name}": gap, "verdict": verdict})
    return pd.DataFrame(rows)


def text_table(table: pd.DataFrame) -> str:
    """Left-aligned columns."""
    lines = [list(table.columns), *table.astype(str).to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def describe_permutations(comparison: Comparison) -> str:
    test = comparison.permutation_test
    if test is None:
        return ""
    count = len(test.permuted)
    floor = f", the smallest that {count} can give" if test.as_good == 0 else ""
    return (
        f"Under {count} label permutations, {comparison.plan.challenger} reached its score "
        f"{test.as_good} times: p = {test.p_value:.3g}{floor}."
    )


def describe_studies(comparison: Comparison) -> str:
    """Empty unless the folds are studies."""
    scored = comparison.challenger.scored
    if not isinstance(scored, ScoredByStudy):
        return ""
    name, score = scored.worst
    return (
        f"Scores are means over {len(scored.studies)} studies, each left out in turn. The worst "
        f"for {comparison.plan.challenger} is {name}, at {score:.1%} "
        f"({called_right(scored, name)})."
    )


def called_right(scored: ScoredByStudy, name: str) -> str:
    study = scored.studies[name]
    matrix = confusion(study.codes, study.calls, len(scored.classes))
    counts = zip(scored.classes, matrix.diagonal(), matrix.sum(axis=1), strict=True)
    return ", ".join(f"{right} of {total} {label}" for label, right, total in counts if total)


def describe_comparison(comparison: Comparison) -> str:
    return "\n".join([text_table(arms_table(comparison)), *comparison_notes(comparison)])


def comparison_notes(comparison: Comparison) -> list[str]:
    lines = ["Scores are from outer test folds, with 95% intervals. Genes are the final model's."]
    if comparison.table["twin"].notna().any():
        lines[-1] += " Differences are in accuracy."
    if studies := describe_studies(comparison):
        lines.append(studies)
    if len(differences := readable_differences(comparison)):
        for verdict, arms in differences.groupby("verdict")["arm"]:
            lines.append(f"Against {comparison.plan.challenger}, {verdict}: {', '.join(arms)}.")
        n_folds = len(comparison.challenger.gene_sets)
        if n_folds < FEW_FOLDS and not studies and CANNOT_TELL in set(differences["verdict"]):
            lines.append(
                f"Note: {n_folds} folds tell only very large differences. Raise cv.repeats."
            )
    lines += [*clinical_text.operating_point(comparison), *clinical_text.added_value(comparison)]
    failing = failing_classes(comparison.challenger.scored, comparison.plan.challenger)
    lines += [f"Warning: {text}" for text in [*comparison.cohort.caveats, *failing]]
    if comparison.permutation_test:
        lines.append(describe_permutations(comparison))
    for name, result in comparison.arms.items():
        lines += [f"Note: {name}: {remark}." for remark in result.remarks]
    return lines
