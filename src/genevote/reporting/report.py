"""The report.html of one data set."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from genevote.evaluation.insight import suspect_labels
from genevote.evaluation.results import ArmResult, Comparison
from genevote.evaluation.search import search_space
from genevote.models.assumptions import describe_probabilities
from genevote.reporting import (
    classes,
    clinical_text,
    console,
    evidence_figures,
    methods,
    report_text,
    tuning,
)
from genevote.reporting.gene_figures import heat_map
from genevote.reporting.numbers import interval, percent_interval
from genevote.reporting.page import write_page
from genevote.reporting.score_figures import confusion_figure, probability_figures
from genevote.reporting.search_figures import search_figures
from genevote.reporting.studies import forest_plots, study_table

MOST_GENES_IN_TABLE = 200  # the others follow it by name
MOST_GENES_DRAWN = 48


def write_report(comparison: Comparison, folder: Path, facts: Mapping[str, str]) -> None:
    """The page, and its figures as images beside it. `facts` say which run it is of."""
    arms, challenger = comparison.arms, comparison.challenger
    name, model, panel = challenger.arm.name, challenger.model, _panel(challenger)
    searches = {arm: found for arm in arms if (found := _search_figures(comparison, arm))}
    figures = _figures(comparison, panel.head(MOST_GENES_DRAWN))
    for found in searches.values():
        figures |= found
    suspects = suspect_labels(challenger.scored, model).round(2)
    suspects.columns = [*suspects.columns[:3], "share of repeats wrong", "probability of its label"]
    write_page(
        "report.html.jinja",
        figures,
        folder,
        comparison=comparison,
        facts={**facts, "Data digest": comparison.cohort.digest},
        summary=console.describe_cohort(comparison.cohort),
        expectation=report_text.expectation(comparison),
        failing=classes.failing_classes(challenger.scored, name),
        clinical=clinical_text.operating_point(comparison) + clinical_text.added_value(comparison),
        permutations=console.describe_permutations(comparison),
        study_sentence=console.describe_studies(comparison),
        studies=study_table(comparison) if "studies" in figures else None,
        pairs=tuning.pairs(comparison),
        papers=methods.papers_of(comparison),
        arms=console.arms_table(comparison),
        differences=console.readable_differences(comparison),
        classes=classes.class_table(challenger.scored),
        suspects=suspects,
        assumption=describe_probabilities(model),
        curve_notes=report_text.curve_notes(model, challenger.scored),
        probabilities=_probabilities(comparison),
        panel_sentence=report_text.panel_sentence(model),
        genes=_readable_genes(panel.head(MOST_GENES_IN_TABLE)),
        other_genes=report_text.gene_titles(model, panel["gene"][MOST_GENES_IN_TABLE:].tolist()),
        references=report_text.gene_titles(model, model.references),
        n_in_heat_map=min(len(panel), MOST_GENES_DRAWN),
        overlaps={arm: _selector_overlap(r) for arm, r in arms.items() if "votes" in r.genes},
        rules={arm: text for arm, r in arms.items() if (text := report_text.tree_rules(r.model))},
        searches={arm: list(found) for arm, found in searches.items()},
        methods=methods.methods_paragraph(comparison),
        settings={arm: tuning.settings(result) for arm, result in arms.items()},
    )


def _panel(result: ArmResult) -> pd.DataFrame:
    """The best genes first, and before those any that a lone tree splits on."""
    panel = result.genes[result.genes["in_final_model"]]
    is_split = panel["gene"].isin(console.split_genes(result.model) or [])
    return pd.concat([panel[is_split], panel[~is_split]], ignore_index=True)


def _figures(comparison: Comparison, genes: pd.DataFrame) -> dict[str, Figure]:
    arms, challenger = comparison.arms, comparison.challenger
    challenger_first = {challenger.arm.name: challenger} | arms
    shown = {
        name: (result.scored, result.model)
        for name, result in challenger_first.items()
        if result is challenger or result.arm.with_covariates
    }
    # In the order of `shown`, so that an arm has one colour in all three figures.
    scored = {name: arms[name].scored for name in shown | arms}
    figures = evidence_figures.arms_figures(comparison) if len(arms) > 1 else {}
    figures |= probability_figures(scored, shown)
    for name, result in challenger_first.items():
        key = "confusion" if result is challenger else f"confusion_{name}"
        figures[key] = confusion_figure(name, result.scored)
    if len(genes):
        figures["heat_map"] = heat_map(comparison.cohort, genes)
    if curves := {name: result for name, result in arms.items() if len(result.panel_curve)}:
        figures["panel_curve"] = evidence_figures.panel_curve_figure(curves)
    if challenger.by_study is not None:
        figures |= forest_plots(comparison)
    if comparison.permutation_test:
        figures["permutations"] = evidence_figures.permutation_figure(comparison.permutation_test)
    return figures


def _search_figures(comparison: Comparison, name: str) -> dict[str, Figure]:
    result = comparison.arms[name]
    spans = search_space(result.arm, comparison.cohort.X.shape[1])
    space = {key: span for key, span in spans.items() if not span.single()}
    if not result.arm.tuned or not space:
        return {}
    return {f"search_{name}{end}": figure for end, figure in search_figures(result, space).items()}


def _probabilities(comparison: Comparison) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "arm": name,
            "calibration slope": interval(result.metrics, "calibration_slope", ".2f"),
            "intercept": interval(result.metrics, "calibration_intercept", "+.2f"),
            "PPV %": percent_interval(result.metrics, "ppv"),
            "NPV %": percent_interval(result.metrics, "npv"),
            "meaning": describe_probabilities(result.model),
        }
        for name, result in comparison.arms.items()
    )
    return table.loc[:, (table != "").any()]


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
