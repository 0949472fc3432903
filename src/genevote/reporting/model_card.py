"""The descriptions that MLflow's UI shows on a run's page and a version's."""

from collections import Counter
from collections.abc import Mapping

from genevote.cohort.cohort import Cohort
from genevote.errors import first_few
from genevote.evaluation.results import ArmResult, Comparison
from genevote.models.adaptation import Adaptation
from genevote.models.assumptions import describe_cut_off, describe_probabilities
from genevote.models.model import Model
from genevote.reporting import console, markdown, report_text, tuning
from genevote.reporting.notebook import Summary
from genevote.reporting.numbers import auc_interval, percent_interval

Links = Mapping[str, str]  # each label with its page in the UI
LONGEST_DESCRIPTION = 5000  # a version's limit in MLflow, and below a tag's
VALIDATIONS = "Validations, oldest first:"
ROOM_FOR_VALIDATIONS = 2500


def run_description(comparison: Comparison, links: Links) -> str:
    verdict = [" ".join(report_text.expectation(comparison))]
    verdict += [pair.verdict for pair in tuning.pairs(comparison)]
    parts = [
        _links(links),
        *map(markdown.text, verdict),
        markdown.table(console.arms_table(comparison)),
        *map(markdown.text, console.comparison_notes(comparison)),
    ]
    return _as_many_as_fit(parts, LONGEST_DESCRIPTION)


def model_card(cohort: Cohort, result: ArmResult, links: Links) -> str:
    """A list of versions shows only the start, and as plain text."""
    counts, metrics = Counter(cohort.labels), result.metrics
    headline = (
        f"{result.arm.name}: accuracy {percent_interval(metrics, 'accuracy')} %, balanced "
        f"{percent_interval(metrics, 'balanced_accuracy')} %, AUC {auc_interval(metrics)}, in "
        "nested cross-validation with 95% intervals."
    )
    classes = first_few((f"{name} {counts[name]}" for name in cohort.classes), 20)
    lines = [
        *(f"Warning: {caveat}" for caveat in cohort.caveats),
        f"Data: {cohort.name}, {len(cohort.X):,} samples × {cohort.X.shape[1]:,} genes, "
        f"transform {cohort.transform}. Classes: {classes}.",
        report_text.panel_sentence(result.model),
    ]
    return _card(headline, lines, result.model, links)


def adapted_model_card(
    arm: str, model: Model, adaptation: Adaptation, origin: str, cohort: str
) -> str:
    headline = f"{arm}, adapted: it was not cross-validated, and inherits no validation."
    lines = [
        *(f"Warning: {text}" for text in adaptation.warnings(model.classes)),
        f"Adapted from {origin} to {cohort}: {adaptation.describe_samples()}.",
        f"Genes ({len(model.panel):,}): {first_few(model.panel, 15)}.",
    ]
    return _card(headline, lines, model, {})


def summary_description(summary: Summary, links: Links) -> str:
    """Of a sweep or a validation."""
    lines = map(markdown.text, [summary.title, *summary.lines])
    parts = [_links(links), *lines, *map(markdown.table, summary.tables)]
    return _as_many_as_fit(parts, LONGEST_DESCRIPTION)


def with_validation(
    description: str,
    cohort: str,
    metrics: Mapping[str, float],
    *,
    has_failed: bool,
    page: str,
    remark: str = "",
) -> str:
    """A version's description with one more validation. What a user wrote there stays.

    Once it is full, the oldest that passed make room. A failed one is never dropped for that.
    """
    name = "balanced_accuracy" if "balanced_accuracy" in metrics else "accuracy"
    entry = (
        f"- {'**FAILED**' if has_failed else 'Not failed'} on {markdown.link(cohort, page)}: "
        f"{name.replace('_', ' ')} {percent_interval(metrics, name)} % on "
        f"{metrics['n_samples']:,.0f} samples. {remark}"
    ).rstrip()
    lines = description.rstrip().splitlines()
    lines += [entry] if VALIDATIONS in lines else ["", VALIDATIONS, "", entry]
    for passed in [line for line in lines[:-1] if line.startswith("- Not failed on [")]:
        if len("\n".join(lines)) > LONGEST_DESCRIPTION:
            lines.remove(passed)
    longer = "\n".join(lines)
    return longer if len(longer) <= LONGEST_DESCRIPTION else description


def _card(headline: str, lines: list[str], model: Model, links: Links) -> str:
    meaning = f"{describe_cut_off(model)} {describe_probabilities(model)}"
    lines = [*lines, meaning, "This model is for research use only."]
    parts = [markdown.text(headline), _links(links), *map(markdown.text, lines)]
    return _as_many_as_fit(parts, LONGEST_DESCRIPTION - ROOM_FOR_VALIDATIONS)


def _links(links: Links) -> str:
    return " · ".join(markdown.link(label, page) for label, page in links.items())


def _as_many_as_fit(paragraphs: list[str], limit: int) -> str:
    kept: list[str] = []
    for paragraph in filter(None, paragraphs):
        if len("\n\n".join([*kept, paragraph])) <= limit:
            kept.append(paragraph)
    return "\n\n".join(kept)
