"""The report.html of one data set."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from genevote.errors import first_few
from genevote.evaluation.insight import suspect_labels
from genevote.evaluation.results import ArmResult, Comparison
from genevote.evaluation.search import search_space
from genevote.evaluation.settings import ArmConfig
from genevote.reporting import console, evidence_figures, report_text
from genevote.reporting.gene_figures import gene_titles, heat_map
from genevote.reporting.page import write_page
from genevote.reporting.score_figures import confusion_figure, roc_figure
from genevote.reporting.search_figures import search_figure
from genevote.reporting.studies import forest_plot, study_table

MOST_GENES_SHOWN = 30


def write_report(comparison: Comparison, folder: Path) -> None:
    """The page, and its figures as images beside it."""
    cohort, arms, challenger = comparison.cohort, comparison.arms, comparison.challenger
    panel = challenger.genes[challenger.genes["in_final_model"]]
    shown = (
        panel.sort_values("rank")
        if "rank" in panel
        else panel.sort_values(["fold_frequency", "effect_size"], key=abs, ascending=False)
    )
    shown = shown.head(MOST_GENES_SHOWN)
    figures = _figures(comparison, shown)
    write_page(
        "report.html.jinja",
        figures,
        folder,
        comparison=comparison,
        summary=console.describe_cohort(cohort),
        expectation=report_text.expectation(comparison),
        permutations=console.describe_permutations(comparison),
        study_sentence=console.describe_studies(comparison),
        studies=study_table(comparison) if "studies" in figures else None,
        tuning=report_text.tuning_verdicts(comparison),
        panel_size=len(panel),
        panel_names=first_few([*gene_titles(shown), *[""] * (len(panel) - len(shown))], 12),
        arms=console.readable_arms(comparison.table),
        differences=console.readable_differences(comparison),
        genes=_readable_genes(shown),
        suspects=suspect_labels(challenger.scored)
        .round(2)
        .rename(
            columns={
                "share_wrong": "share of repeats wrong",
                "p_label": "mean probability of its label",
            }
        ),
        overlaps={name: _selector_overlap(r) for name, r in arms.items() if "votes" in r.genes},
        rules={
            name: rules for name, r in arms.items() if (rules := report_text.tree_rules(r.model))
        },
        searched=[name for name in arms if f"search_{name}" in figures],
        methods=report_text.methods_paragraph(comparison),
        settings={name: _settings(result) for name, result in arms.items()},
    )


def _figures(comparison: Comparison, genes: pd.DataFrame) -> dict[str, Figure]:
    arms, n_genes = comparison.arms, comparison.cohort.X.shape[1]
    scored = {name: result.scored for name, result in arms.items()}
    figures = {
        "arms": evidence_figures.arms_figure(comparison),
        "roc": roc_figure(scored),
        "calibration": evidence_figures.calibration_figure(arms),
        "confusion": confusion_figure(scored),
        "heat_map": heat_map(comparison.cohort, genes),
    }
    if curves := {name: result for name, result in arms.items() if len(result.panel_curve)}:
        figures["panel_curve"] = evidence_figures.panel_curve_figure(curves)
    if comparison.challenger.by_study is not None:
        figures["studies"] = forest_plot(comparison)
    if comparison.permutation_test:
        figures["permutations"] = evidence_figures.permutation_figure(comparison.permutation_test)
    for name, result in arms.items():
        space = {
            key: span
            for key, span in search_space(result.arm, n_genes).items()
            if not span.single()
        }
        if result.arm.tuned and space:
            figures[f"search_{name}"] = search_figure(result, space)
    return figures


def _readable_genes(genes: pd.DataFrame) -> pd.DataFrame:
    names = [column for column in ("gene", "symbol", "description", "direction") if column in genes]
    return genes[names].assign(
        **{
            "effect size": genes["effect_size"].map("{:+.2f}".format),
            "chosen in folds": genes["fold_frequency"].map("{:.0%}".format),
        }
    )


def _selector_overlap(result: ArmResult) -> pd.DataFrame:
    votes = result.genes[result.genes["in_final_model"]].filter(regex="^vote_").astype(int)
    votes = votes.rename(columns=lambda name: name.removeprefix("vote_"))
    return (votes.T @ votes).reset_index(names="selector")


def _settings(result: ArmResult) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "parameter": key,
            "fixed or first value": str(result.arm.params[key].value),
            **({"searched": _span(result.arm, key)} if result.arm.tuned else {}),
            "final model": f"{value:.4g}" if isinstance(value, float) else str(value),
        }
        for key, value in result.params.items()
    )


def _span(arm: ArmConfig, key: str) -> str:
    parameter = arm.params[key]
    if arm.searched is not None and key not in arm.searched:
        return ""
    if parameter.choices:
        return ", ".join(map(str, parameter.choices))
    if parameter.low is None:
        return ""
    high = (
        f"{parameter.high:.0%} of the genes"
        if parameter.genes and isinstance(parameter.high, float)
        else parameter.high
    )
    return f"{parameter.low} to {high}{', log scale' if parameter.log else ''}"
