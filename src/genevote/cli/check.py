"""`genevote check`."""

from genevote.config.compose import compose_runs
from genevote.config.schema import RunConfig
from genevote.errors import InputError
from genevote.evaluation.splits import outer_splits, split_findings
from genevote.io.load import read_cohort
from genevote.io.options import CohortOptions
from genevote.keys import key_help
from genevote.reporting.console import describe_cohort


def describe_keys() -> str:
    return (
        f"  {'dataset=':<30} {RunConfig.model_fields['dataset'].description}\n"
        f"{key_help(CohortOptions)}\n\nThe other keys of `run` are accepted too, such as cv.split."
    )


def execute(keys: dict[str, str]) -> None:
    if not keys.keys() & {"dataset", "experiment"}:
        raise InputError("dataset= is needed: a file's path or a catalogue name.")
    for config in compose_runs(keys):
        cohort = read_cohort(str(config.dataset), config, config.cv.split)
        print(describe_cohort(cohort), *cohort.findings, sep="\n")
        if cohort.y is None:
            continue
        try:
            splits = outer_splits(cohort, config.cv, config.seed)
        except InputError as error:
            if len(cohort.classes) < 2:  # one class is a mistake, not a finding
                raise
            print(f"Warning: A run would be refused. {error}")
        else:
            for finding in split_findings(cohort, config.cv, splits):
                print(finding)
            if any(finding.stops_a_run for finding in cohort.findings):
                print("Warning: A run would be refused, for what is confounded with the label.")
