"""`genevote rollback`."""

from pydantic import Field

from genevote.keys import Strict, Text, checked, key_help
from genevote.tracking.champion import roll_back
from genevote.tracking.store import Store
from genevote.tracking.versions import split_reference


class Keys(Strict):
    model: Text = Field(description="the model's name")


def describe_keys() -> str:
    return key_help(Keys)


def execute(typed: dict[str, str]) -> None:
    name, _ = split_reference(checked(Keys, typed).model or "")
    old, new = roll_back(Store(), name)
    print(f"{name}@champion is version {new} again" + (f", in place of {old}." if old else "."))
