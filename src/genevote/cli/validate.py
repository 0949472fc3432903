"""`genevote validate`."""

from genevote.config.named_data import with_named_data
from genevote.keys import checked, key_help
from genevote.reporting.console import text_table
from genevote.tracking.connection import open_store
from genevote.workflows.validate import ValidateKeys, validate_version


def describe_keys() -> str:
    return f"{key_help(ValidateKeys)}\n\nA name alone means its challenger."


def execute(typed: dict[str, str]) -> None:
    keys = checked(ValidateKeys, with_named_data(typed, ValidateKeys))
    with open_store(adopts_run=True) as store:
        result = validate_version(store, keys, str(keys.dataset))
    summary = result.summary()
    print(*result.findings, summary.title, sep="\n")
    for table in summary.tables:
        print(f"\n{text_table(table)}")
    print("", *result.notes(), sep="\n")
    if result.failure:
        print(f"\n{result.describe_failure()}")
    print(f"\nReport: {result.report}\nRun: {result.link}")
