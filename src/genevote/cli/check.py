"""`genevote check`."""

from genevote.config.compose import compose_runs
from genevote.config.schema import RunConfig
from genevote.errors import InputError
from genevote.io.options import CohortOptions
from genevote.keys import key_help
from genevote.reporting.console import describe_cohort
from genevote.workflows.check import run_findings
from genevote.workflows.reading import cohort_of


def describe_keys() -> str:
    return (
        f"  {'dataset=':<30} {RunConfig.model_fields['dataset'].description}\n"
        f"{key_help(CohortOptions)}\n\nThe other keys of `run` are accepted too, such as cv.split."
    )


def execute(keys: dict[str, str]) -> None:
    if not keys.keys() & {"dataset", "studies", "experiment"}:
        raise InputError("dataset= is needed: a file's path or a catalogue name.")
    for config in compose_runs(keys):
        cohort = cohort_of(config, {})
        print(describe_cohort(cohort), *cohort.findings, sep="\n")
        for finding in run_findings(cohort, config):
            print(finding)
