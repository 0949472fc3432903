"""What a run would make of a cohort, without fitting."""

from genevote.cohort.cohort import Cohort, Finding
from genevote.config.schema import RunConfig
from genevote.errors import InputError
from genevote.evaluation.splits import outer_splits, split_findings


def run_findings(cohort: Cohort, config: RunConfig) -> list[Finding]:
    """What a run would say of its folds, or why it would be refused."""
    if cohort.y is None:
        return []
    try:
        splits = outer_splits(cohort, config.cv, config.seed)
    except InputError as error:
        if len(cohort.classes) < 2:  # one class is a mistake, not a finding
            raise
        return [Finding(f"A run would be refused. {error}", warning=True)]
    findings = list(split_findings(cohort, config.cv, splits))
    if any(finding.stops_a_run for finding in cohort.findings):
        text = "A run would be refused, for what is confounded with the label."
        findings.append(Finding(text, warning=True))
    return findings
