"""A version's description."""

from collections import Counter

from genevote.cohort.cohort import Cohort
from genevote.errors import first_few
from genevote.evaluation.results import ArmResult
from genevote.models.adaptation import Adaptation
from genevote.models.model import Model
from genevote.reporting.numbers import percent_interval


def model_card(cohort: Cohort, result: ArmResult) -> str:
    counts, panel = Counter(cohort.labels), result.model.panel
    scores = [
        f"{name.replace('_', ' ')} {percent_interval(result.metrics, name)}"
        for name in ("accuracy", "balanced_accuracy", "roc_auc")
        if name in result.metrics
    ]
    lines = [
        *(f"Warning: {_code(caveat)}" for caveat in cohort.caveats),
        f"Data: {_code(cohort.name)}, {len(cohort.X):,} samples × {cohort.X.shape[1]:,} genes, "
        f"transform {cohort.transform}",
        f"Classes: {_code(first_few((f'{name} {counts[name]}' for name in cohort.classes), 20))}",
        f"Arm: {_code(result.arm.name)}",
        f"Genes ({len(panel):,}): {_code(first_few(panel, 15))}",
        f"Nested cross-validation, in % with 95% intervals: {', '.join(scores)}",
    ]
    return _card(lines)


def adapted_model_card(model: Model, adaptation: Adaptation, origin: str, cohort: str) -> str:
    lines = [
        *(f"Warning: {_code(text)}" for text in adaptation.warnings(model.classes)),
        f"Adapted from {_code(origin)} to {_code(cohort)}: {adaptation.describe_samples()}",
        f"Genes ({len(model.panel):,}): {_code(first_few(model.panel, 15))}",
        "It was not cross-validated, and inherits no validation",
    ]
    return _card(lines)


def _card(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines) + "\n\nThis model is for research use only."


def _code(text: str) -> str:
    """Users' text in a code span, where the UI reads no Markdown or HTML."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
