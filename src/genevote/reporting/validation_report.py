"""The report.html of a validation."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from genevote.cohort.cohort import caveats_of
from genevote.evaluation.new_samples import Validation
from genevote.models.model import Model
from genevote.reporting import classes, clinical_text, methods, report_text
from genevote.reporting.numbers import Scores, scores_table
from genevote.reporting.page import write_page
from genevote.reporting.score_figures import confusion_figure, probability_figures


def write_validation_report(
    result: Validation,
    model: Model,
    evidence: Sequence[Scores],
    failure: str | None,
    title: str,
    facts: Mapping[str, str],
    folder: Path,
) -> None:
    """The first of the `evidence` is this validation, and the others are shown beside it."""
    scored, name = result.scored, "this model"
    figures = probability_figures({name: scored}, {name: (scored, model)})
    figures["confusion"] = confusion_figure("Samples", scored, with_key=True)
    warnings = [f"The validation failed: {failure}."] if failure else []
    warnings += caveats_of(result.findings)
    warnings += clinical_text.missed_targets(evidence[0].metrics, model)
    write_page(
        "validation.html.jinja",
        figures,
        folder,
        title=title,
        is_adapted=model.adaptation is not None,
        facts=facts,
        answer=validation_answer(result, model, evidence[0].metrics),
        warnings=warnings + classes.failing_classes(scored, "The model"),
        findings=result.findings,
        scores=scores_table(evidence),
        classes=classes.class_table(scored),
        curve_notes=report_text.curve_notes(model, scored),
        panel=report_text.gene_titles(model, model.panel),
        references=report_text.gene_titles(model, model.references),
        covariates=model.covariates,
        methods=methods.validation_paragraph(model, scored, len(np.unique(scored.units))),
    )


def validation_answer(result: Validation, model: Model, metrics: Mapping[str, float]) -> list[str]:
    scored = result.scored
    sentences = [
        f"The model called {(scored.codes == scored.calls).sum():,} of {len(scored.codes):,} "
        f"samples right: {metrics['accuracy']:.0%} (95% interval "
        f"{metrics['accuracy_ci_low']:.0%} to {metrics['accuracy_ci_high']:.0%})."
    ]
    if "balanced_accuracy" in metrics:
        sentences.append(" ".join(report_text.balance(metrics, scored)))
    return sentences + clinical_text.predictive_values(metrics, model)
