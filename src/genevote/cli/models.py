"""`genevote models`."""

from pydantic import Field

from genevote.keys import Strict, Text, checked, key_help
from genevote.reporting.console import text_table
from genevote.tracking.store import Store
from genevote.tracking.versions import version_table


class Keys(Strict):
    model: Text = Field(default=None, description="one model's name; else all")


def describe_keys() -> str:
    return key_help(Keys)


def execute(typed: dict[str, str]) -> None:
    keys, store = checked(Keys, typed), Store()
    table = version_table(store, keys.model)
    if table.empty:
        print(f"There are no models in {store.shown_uri} yet. `genevote run` registers them.")
    else:
        print(text_table(table))
        print("Scores are from nested cross-validation, with 95% intervals.")
