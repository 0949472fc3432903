"""`genevote adapt`."""

from genevote.config.named_data import with_named_data
from genevote.keys import checked, key_help
from genevote.reporting.console import text_table
from genevote.tracking.connection import open_store
from genevote.workflows.adapt import AdaptKeys, adapt_version


def describe_keys() -> str:
    return (
        f"{key_help(AdaptKeys)}\n\nA name alone means its champion, or without one its challenger. "
        "Labels are used only with label= or sheet=."
    )


def execute(typed: dict[str, str]) -> None:
    keys = checked(AdaptKeys, with_named_data(typed, AdaptKeys))
    with open_store(adopts_run=True) as store:
        result = adapt_version(store, keys, str(keys.dataset))
    summary = result.summary()
    print(*result.findings, summary.title, sep="\n")
    for table in summary.tables:
        print(f"\n{text_table(table)}")
    print(f"\nRun: {result.link}")
