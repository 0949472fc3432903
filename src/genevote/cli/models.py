"""`genevote models`."""

from genevote.keys import checked, key_help
from genevote.reporting.console import text_table
from genevote.tracking.store import Store
from genevote.workflows.registry import ModelsKeys, list_models


def describe_keys() -> str:
    return key_help(ModelsKeys)


def execute(typed: dict[str, str]) -> None:
    table = list_models(checked(ModelsKeys, typed).model)
    if table.empty:
        print(f"There are no models in {Store().shown_uri} yet. `genevote run` registers them.")
    else:
        print(text_table(table))
        print("Scores are from nested cross-validation, with 95% intervals.")
